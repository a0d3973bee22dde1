// Finding bytes in bytes, as indexOf and lastIndexOf do.
#pragma once

#include <cstdint>
#include <string_view>

namespace eddy {

// The first match at or after `from`, or the last at or before it, that starts at a multiple of `stride`.
// -1 if there is none. The needle is not empty.
int64_t findForward(std::string_view haystack, std::string_view needle, size_t from, size_t stride);
int64_t findBackward(std::string_view haystack, std::string_view needle, size_t from, size_t stride);

}  // namespace eddy
