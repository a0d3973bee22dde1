#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace eddy {

// Writes two characters for each byte.
void toHex(std::span<const uint8_t> bytes, char* out);

// These stop at the first pair that is not hex, and return the number of bytes.
size_t fromHex(std::string_view text, std::span<uint8_t> out);
size_t fromHex(std::u16string_view text, std::span<uint8_t> out);

}  // namespace eddy
