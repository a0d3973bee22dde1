#include "buffer/search.h"

#include <algorithm>
#include <cstring>
#include <functional>

namespace eddy {
namespace {

// Scanning for the needle's first byte wins while that byte is rare. This many false starts show that it is not.
constexpr int kFalseStarts = 8;

const char* firstMatch(std::string_view haystack, std::string_view needle) {
  for (int tries = 0; tries < kFalseStarts; tries++) {
    const size_t at = haystack.find(needle.front());
    if (at == std::string_view::npos) return nullptr;
    haystack.remove_prefix(at);
    if (haystack.starts_with(needle)) return haystack.data();
    haystack.remove_prefix(1);
  }
  return static_cast<const char*>(memmem(haystack.data(), haystack.size(), needle.data(), needle.size()));
}

const char* lastMatch(std::string_view haystack, std::string_view needle) {
  for (int tries = 0; tries < kFalseStarts; tries++) {
    const auto* last = static_cast<const char*>(memrchr(haystack.data(), needle.back(), haystack.size()));
    if (!last) return nullptr;
    haystack = haystack.substr(0, last + 1 - haystack.data());
    if (haystack.ends_with(needle)) return last + 1 - needle.size();
    haystack.remove_suffix(1);
  }
  const auto found = std::boyer_moore_searcher(needle.rbegin(), needle.rend())(haystack.rbegin(), haystack.rend());
  return found.first == haystack.rend() ? nullptr : std::to_address(found.second.base());
}

}  // namespace

int64_t findForward(std::string_view haystack, std::string_view needle, size_t from, size_t stride) {
  while (from < haystack.size()) {
    const char* match = firstMatch(haystack.substr(from), needle);
    if (!match) break;
    from = match - haystack.data();
    if (from % stride == 0) return static_cast<int64_t>(from);
    from++;
  }
  return -1;
}

int64_t findBackward(std::string_view haystack, std::string_view needle, size_t from, size_t stride) {
  for (size_t end = std::min(from + needle.size(), haystack.size()); end >= needle.size();) {
    const char* match = lastMatch(haystack.substr(0, end), needle);
    if (!match) break;
    const size_t at = match - haystack.data();
    if (at % stride == 0) return static_cast<int64_t>(at);
    end = at + needle.size() - 1;
  }
  return -1;
}

}  // namespace eddy
