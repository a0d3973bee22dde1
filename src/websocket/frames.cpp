#include "websocket/frames.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace eddy::websocket {
namespace {

constexpr uint8_t kFinalBit = 0x80;
constexpr uint8_t kCompressedBit = 0x40;
constexpr uint8_t kReservedBits = 0x30;
constexpr uint8_t kOpcodeBits = 0x0f;
constexpr uint8_t kMaskedBit = 0x80;
constexpr uint8_t kLengthBits = 0x7f;
constexpr uint8_t kLongestShort = 125;
constexpr uint8_t kTwoByteLength = 126;
constexpr uint8_t kEightByteLength = 127;

bool isControl(Opcode opcode) { return opcode >= Opcode::kClose; }

size_t extraLengthBytes(uint8_t length) {
  if (length == kEightByteLength) return 8;
  return length == kTwoByteLength ? 2 : 0;
}

std::string_view take(std::string_view& input, uint64_t limit) {
  const std::string_view taken = input.substr(0, limit);
  input.remove_prefix(taken.size());
  return taken;
}

}  // namespace

void applyMask(std::span<const uint8_t> input, Mask mask, std::span<uint8_t> output) {
  using Block = uint8_t __attribute__((vector_size(16)));
  Block key;
  for (size_t i = 0; i < sizeof key; i++) key[i] = mask[i % mask.size()];
  size_t at = 0;
  for (Block block; at + sizeof block <= input.size(); at += sizeof block) {
    std::memcpy(&block, &input[at], sizeof block);
    block ^= key;
    std::memcpy(&output[at], &block, sizeof block);
  }
  for (; at < input.size(); at++) output[at] = input[at] ^ mask[at % mask.size()];
}

size_t sealFrame(std::span<uint8_t> frame, Opcode opcode, std::optional<Mask> mask) {
  const std::span<uint8_t> payload = frame.subspan(kLongestHeader);
  size_t start = kLongestHeader;
  if (mask) {
    applyMask(payload, *mask, payload);
    start -= mask->size();
    std::ranges::copy(*mask, &frame[start]);
  }
  uint8_t length = payload.size() > UINT16_MAX ? kEightByteLength : kTwoByteLength;
  if (payload.size() <= kLongestShort) length = payload.size();
  for (size_t i = 0; i < extraLengthBytes(length); i++) frame[--start] = payload.size() >> (8 * i);
  frame[--start] = (mask ? kMaskedBit : 0) | length;
  frame[--start] = kFinalBit | std::to_underlying(opcode);
  return start;
}

MessageReader::Event MessageReader::next(std::string_view& input) {
  if (unfinished_.opcode == Opcode::kContinuation && !data_.empty()) std::string().swap(data_);
  while (fault_.reason == nullptr) {
    if (!isInPayload_ && !readHeader(input)) return Event::kNeedMore;
    if (!isInPayload_ && !beginFrame()) break;

    std::string& gathered = isControl(opcode_) ? control_ : data_;
    std::string_view payload = take(input, missing_);
    missing_ -= payload.size();
    const bool isWhole = missing_ == 0 && isFinal_;
    if (!isWhole || !gathered.empty() || role_ == Role::kServer) payload = gather(gathered, payload);
    if (missing_ > 0) return Event::kNeedMore;
    isInPayload_ = false;
    if (!isWhole) continue;
    message_ = isControl(opcode_) ? Message{.opcode = opcode_} : std::exchange(unfinished_, {});
    message_.payload = payload;
    return Event::kMessage;
  }
  return Event::kError;
}

std::string_view MessageReader::gather(std::string& gathered, std::string_view piece) {
  gathered += piece;
  if (role_ == Role::kServer) {
    const auto added = std::span(reinterpret_cast<uint8_t*>(gathered.data()), gathered.size()).last(piece.size());
    applyMask(added, mask_, added);
    std::ranges::rotate(mask_, mask_.begin() + (piece.size() % mask_.size()));
  }
  return gathered;
}

bool MessageReader::readHeader(std::string_view& input) {
  if (header_.size() < 2) header_ += take(input, 2 - header_.size());
  if (header_.size() < 2) return false;
  const size_t size = 2 + extraLengthBytes(header_[1] & kLengthBits) + ((header_[1] & kMaskedBit) ? mask_.size() : 0);
  header_ += take(input, size - header_.size());
  return header_.size() == size;
}

bool MessageReader::beginFrame() {
  const auto first = static_cast<uint8_t>(header_[0]);
  const auto second = static_cast<uint8_t>(header_[1]);
  const bool isMasked = (second & kMaskedBit) != 0;
  if (isMasked) {
    std::ranges::copy(std::string_view(header_).substr(header_.size() - mask_.size()), mask_.begin());
    header_.resize(header_.size() - mask_.size());
  }
  missing_ = header_.size() == 2 ? second & kLengthBits : 0;
  for (const char byte : std::string_view(header_).substr(2)) missing_ = missing_ << 8 | static_cast<uint8_t>(byte);
  header_.clear();
  opcode_ = static_cast<Opcode>(first & kOpcodeBits);
  isFinal_ = (first & kFinalBit) != 0;
  const bool isCompressed = (first & kCompressedBit) != 0;
  const bool startsMessage = opcode_ == Opcode::kText || opcode_ == Opcode::kBinary;
  const bool isInMessage = unfinished_.opcode != Opcode::kContinuation;

  if (opcode_ > Opcode::kPong || (opcode_ > Opcode::kBinary && !isControl(opcode_))) {
    return fail("Invalid opcode received");
  }
  if (isMasked != (role_ == Role::kServer)) return fail(isMasked ? "Frame cannot be masked" : "Frame must be masked");
  if (first & kReservedBits) return fail("RSV2 and RSV3 must be clear");
  if (isCompressed && !(allowsCompression_ && startsMessage)) return fail("Expected RSV1 to be clear.");
  if (isControl(opcode_)) {
    if (!isFinal_ || missing_ > kLongestShort) return fail("Control frame either too large or fragmented");
    control_.clear();
  } else {
    if (startsMessage && isInMessage) return fail("Expected continuation frame");
    if (!startsMessage && !isInMessage) return fail("Unexpected continuation frame");
    if (missing_ > maxMessageSize_ - data_.size())
      return fail("Payload size exceeds maximum allowed size", kMessageTooBig);
    if (startsMessage) unfinished_ = {.opcode = opcode_, .isCompressed = isCompressed};
  }
  isInPayload_ = true;
  return true;
}

bool MessageReader::fail(const char* reason, uint16_t closeCode) {
  fault_ = {closeCode, reason};
  return false;
}

}  // namespace eddy::websocket
