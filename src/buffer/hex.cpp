// Plain arithmetic rather than tables, so that the compiler can use vector instructions.
#include "buffer/hex.h"

#include <algorithm>

namespace eddy {
namespace {

constexpr size_t kBlock = 16;

constexpr char digitOf(uint8_t value) { return static_cast<char>(value + (value < 10 ? '0' : 'a' - 10)); }

[[gnu::always_inline]] constexpr uint8_t faultOf(uint8_t character) {
  const auto isOutside = [](uint8_t offset, uint8_t count) -> uint8_t { return offset >= count ? 1 : 0; };
  return isOutside(character - '0', 10) & isOutside((character | 0x20) - 'a', 6);
}

[[gnu::always_inline]] constexpr uint8_t valueOf(uint8_t digit) { return (digit & 15) + (digit > '9' ? 9 : 0); }

[[gnu::target_clones("avx2", "default")]] void writeDigits(const uint8_t* __restrict bytes, size_t size,
                                                           char* __restrict out) {
  for (size_t i = 0; i < size; i++) {
    out[2 * i] = digitOf(bytes[i] >> 4);
    out[2 * i + 1] = digitOf(bytes[i] & 15);
  }
}

// Writes nothing unless the whole block is valid.
[[gnu::target_clones("avx2", "default")]] bool readBlock(const char* __restrict text, uint8_t* __restrict out) {
  uint8_t all = 0;
  for (size_t i = 0; i < 2 * kBlock; i++) all |= faultOf(text[i]);
  if (all != 0) return false;
  for (size_t i = 0; i < kBlock; i++) out[i] = valueOf(text[2 * i]) * 16 + valueOf(text[2 * i + 1]);
  return true;
}

size_t readPairs(auto text, std::span<uint8_t> out, size_t done) {
  for (const size_t size = std::min(text.size() / 2, out.size()); done < size; done++) {
    const uint8_t high = std::min<char16_t>(text[2 * done], 0xff);
    const uint8_t low = std::min<char16_t>(text[2 * done + 1], 0xff);
    if ((faultOf(high) | faultOf(low)) != 0) break;
    out[done] = valueOf(high) * 16 + valueOf(low);
  }
  return done;
}

}  // namespace

void toHex(std::span<const uint8_t> bytes, char* out) { writeDigits(bytes.data(), bytes.size(), out); }

size_t fromHex(std::string_view text, std::span<uint8_t> out) {
  const size_t size = std::min(text.size() / 2, out.size());
  size_t done = 0;
  while (done + kBlock <= size && readBlock(&text[2 * done], &out[done])) done += kBlock;
  return readPairs(text, out, done);
}

size_t fromHex(std::u16string_view text, std::span<uint8_t> out) { return readPairs(text, out, 0); }

}  // namespace eddy
