// Reads HTTP/1 messages from bytes, on llhttp. The caller pulls events, so no callback is ever on
// llhttp's stack, and the caller may stop, or free the parser, between any two.
//
//   for (auto event = parser.next(input); event != Event::kNeedMore; event = parser.next(input)) ...
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "http/fields.h"
#include "http/llhttp.h"

namespace eddy::http {

// Header or trailer lines as one block. Each line is its `fieldId` in one byte, then "Name:value\n".
struct Fields {
  struct Line {
    uint8_t id;
    std::string_view name;
    std::string_view value;
  };

  bool has(uint8_t id) const { return (present >> id & 1) != 0; }
  void forEach(auto&& visit) const {
    for (std::string_view rest = block; !rest.empty();) {
      const size_t colon = rest.find(':', 1);
      const size_t end = rest.find('\n', colon);
      visit(Line{static_cast<uint8_t>(rest[0]), rest.substr(1, colon - 1), rest.substr(colon + 1, end - colon - 1)});
      rest.remove_prefix(end + 1);
    }
  }

  std::string_view block;
  uint64_t present = 0;  // A bit for each id.
};

struct Head {
  std::string_view target;  // Of a request; a response has its reason phrase here.
  Fields fields;
  uint16_t status = 0;
  uint8_t method = 0;  // For `methodName`.
  uint8_t major = 0;
  uint8_t minor = 0;
  bool keepAlive = false;
  bool upgrade = false;  // What follows this message may be another protocol.
};

struct ParseError {
  const char* code = nullptr;  // "HPE_INVALID_METHOD"
  const char* reason = nullptr;
};

inline constexpr uint8_t kMethodCount = 47;
inline std::string_view methodName(uint8_t method) { return llhttp_method_name(method); }

class Parser : private llhttp_t {
 public:
  enum class Kind : uint8_t { kRequests, kResponses, kCount };
  enum class Validation : uint8_t { kStrict, kRelaxed, kInsecure, kCount };
  // The request that a response answers decides whether it has a body.
  enum class Asked : uint8_t { kOther, kHead, kConnect, kCount };
  enum class Event : uint8_t { kNeedMore, kHead, kBody, kComplete, kError };

  struct Limits {
    uint32_t headSize = 16 * 1024;  // Of the target, names and values; and again of the trailers.
    uint32_t fieldCount = 0;        // Zero sets none.
  };

  Parser(Kind kind, Limits limits, Validation validation = Validation::kStrict);
  ~Parser() { returnText(); }
  Parser(Parser&&) = delete;

  void expectResponseTo(Asked asked) { asked_ = asked; }

  // Takes bytes from the front of `input`. After kError, `input` begins at the fault, and the error stays.
  // After the kComplete of an upgrade, `input` begins with the other protocol; to decline it, go on.
  Event next(std::string_view& input);
  // The input has ended. Gives kComplete if that ends a body, kError if it cuts a message, else kNeedMore.
  Event finish();

  // Each holds from its event until the next call. The head's numbers and flags hold until the next head.
  const Head& head() const { return head_; }
  std::string_view body() const { return body_; }
  const Fields& trailers() const { return trailers_; }
  const ParseError& error() const { return error_; }

  // Just after kHead: kComplete comes next, with no body and no trailers.
  bool isEmptyMessage() const { return hasComplete_ && !hasBody_ && text_.size() == headEnd_; }
  bool isBetweenMessages() const { return stage_ == Stage::kBetween && !hasComplete_; }

 private:
  enum class Stage : uint8_t { kBetween, kHead, kBody };
  static const llhttp_settings_t kSettings;

  void execute(std::string_view& input);
  void relaxLine(const char* from);
  Event takeEvent();
  int fail(const char* code, const char* reason);
  int keep(std::string_view text);
  void endLine();
  void borrowText();
  void returnText();

  int onBegin();
  int onTarget(std::string_view text);
  int onName(std::string_view text);
  int onNameEnd();
  int onValue(std::string_view text);
  int onHeadEnd();
  int onChunk();
  int onExtension(std::string_view text);
  int onBody(std::string_view text);
  int onComplete();

  std::string text_;  // The target, then the header lines, then the trailer lines.
  Head head_;
  Fields trailers_;
  std::string_view body_;
  const char* inputEnd_ = nullptr;
  ParseError error_;
  Limits limits_;
  uint64_t present_ = 0;
  uint32_t targetSize_ = 0;
  uint32_t headEnd_ = 0;
  uint32_t lineStart_ = 0;
  uint32_t keptSize_ = 0;
  uint32_t skippedSize_ = 0;
  uint32_t lineCount_ = 0;
  uint32_t extensionSize_ = 0;
  Stage stage_ = Stage::kBetween;
  Asked asked_ = Asked::kOther;
  bool isRelaxed_ = false;
  bool isPaused_ = false;
  bool isInName_ = false;
  bool isInValue_ = false;
  bool hasHead_ = false;
  bool hasBody_ = false;
  bool hasComplete_ = false;
};

}  // namespace eddy::http
