// WebSocket framing (RFC 6455).
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace eddy::websocket {

enum class Opcode : uint8_t { kContinuation = 0, kText = 1, kBinary = 2, kClose = 8, kPing = 9, kPong = 10, kCount };

using Mask = std::array<uint8_t, 4>;

inline constexpr size_t kLongestHeader = 14;
inline constexpr uint16_t kProtocolError = 1002;
inline constexpr uint16_t kMessageTooBig = 1009;

// `output` is as long as `input`, and may be the same memory.
void applyMask(std::span<const uint8_t> input, Mask mask, std::span<uint8_t> output);

// `frame` is kLongestHeader spare bytes and then a payload. Writes the header just before the payload,
// and returns where it starts. A client must give a mask, and a server must not.
size_t sealFrame(std::span<uint8_t> frame, Opcode opcode, std::optional<Mask> mask);

// Joins the peer's frames into messages. The caller pulls them, as from http::Parser.
class MessageReader {
 public:
  enum class Role : uint8_t { kClient, kServer };
  enum class Event : uint8_t { kNeedMore, kMessage, kError };

  struct Message {
    Opcode opcode = Opcode::kContinuation;
    bool isCompressed = false;
    std::string_view payload;
  };

  struct Fault {
    uint16_t closeCode = 0;
    const char* reason = nullptr;
  };

  MessageReader(Role role, size_t maxMessageSize, bool allowsCompression)
      : maxMessageSize_(maxMessageSize), allowsCompression_(allowsCompression), role_(role) {}

  // Takes bytes from the front of `input`. A control frame is a message of its own. An error stays.
  Event next(std::string_view& input);

  // Holds until the next call, and may point into the input.
  const Message& message() const { return message_; }
  const Fault& fault() const { return fault_; }

 private:
  bool readHeader(std::string_view& input);
  bool beginFrame();
  std::string_view gather(std::string& gathered, std::string_view piece);
  bool fail(const char* reason, uint16_t closeCode = kProtocolError);

  size_t maxMessageSize_;
  bool allowsCompression_;
  Role role_;
  Mask mask_{};  // Rotated so that it starts at the next byte of the payload.
  std::string header_;
  std::string data_;     // Of the message in progress.
  std::string control_;  // A control frame may come between its fragments.
  Message unfinished_;
  Message message_;
  Fault fault_;
  uint64_t missing_ = 0;
  Opcode opcode_ = Opcode::kContinuation;
  bool isInPayload_ = false;
  bool isFinal_ = false;
};

}  // namespace eddy::websocket
