#include "child/message_frames.h"

#include <cstdint>
#include <utility>

namespace eddy {
namespace {

constexpr size_t kLengthSize = 4;
constexpr size_t kKeptCapacity = 256 * 1024;

}  // namespace

std::string frameMessage(Framing framing, std::string_view message) {
  std::string frame;
  frame.reserve(message.size() + kLengthSize);
  if (framing == Framing::kLines) return std::move(frame.append(message).append("\n"));
  for (int shift = 24; shift >= 0; shift -= 8) frame += static_cast<char>(message.size() >> shift);
  return std::move(frame.append(message));
}

void MessageReader::append(std::string_view bytes) {
  pending_.erase(0, start_);
  searched_ -= std::exchange(start_, 0);
  if (pending_.empty() && pending_.capacity() > kKeptCapacity) pending_.shrink_to_fit();
  pending_.append(bytes);
}

std::optional<std::string_view> MessageReader::next() {
  const std::string_view rest = std::string_view(pending_).substr(start_);
  if (framing_ == Framing::kLines) {
    const size_t size = rest.find('\n', searched_ - start_);
    if (size == std::string_view::npos) {
      searched_ = pending_.size();
      return std::nullopt;
    }
    searched_ = start_ += size + 1;
    return rest.substr(0, size);
  }
  if (rest.size() < kLengthSize) return std::nullopt;
  size_t size = 0;
  for (const char byte : rest.substr(0, kLengthSize)) size = size << 8 | static_cast<uint8_t>(byte);
  if (rest.size() - kLengthSize < size) return std::nullopt;
  searched_ = start_ += kLengthSize + size;
  return rest.substr(kLengthSize, size);
}

}  // namespace eddy
