// How messages between a parent and a child are delimited, as Node does it, so that either may be Node.
// Free of V8.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace eddy {

// A line of JSON, or bytes after their length in four, big-endian.
enum class Framing { kLines, kLengths };

std::string frameMessage(Framing framing, std::string_view message);

class MessageReader {
 public:
  explicit MessageReader(Framing framing) : framing_(framing) {}

  void append(std::string_view bytes);
  // The next whole message. It is valid until the next `append`.
  std::optional<std::string_view> next();
  bool isInsideMessage() const { return start_ < pending_.size(); }

 private:
  Framing framing_;
  std::string pending_;
  size_t start_ = 0;
  size_t searched_ = 0;  // So that a long line is not searched again with each piece.
};

}  // namespace eddy
