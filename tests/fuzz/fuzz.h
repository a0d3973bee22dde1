// What the libFuzzer targets share. Each defines `fuzz`, and names on its "Sources:" line what it links with.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <source_location>
#include <string_view>
#include <vector>

void fuzz(std::string_view input);

inline void require(bool holds, std::source_location place = std::source_location::current()) {
  if (holds) return;
  (void)std::fprintf(stderr, "Broken promise at %s:%u\n", place.file_name(), place.line());
  std::abort();
}

// Settings come off the end, so that the front stays a plain message.
inline uint8_t takeByte(std::string_view& input) {
  if (input.empty()) return 0;
  const auto byte = static_cast<uint8_t>(input.back());
  input.remove_suffix(1);
  return byte;
}

inline std::string_view takeLine(std::string_view& input) {
  const std::string_view line = input.substr(0, input.find('\n'));
  input.remove_prefix(std::min(input.size(), line.size() + 1));
  return line;
}

// Each piece has memory of its own, so that a read past it, or a pointer kept into it, is caught.
void inPieces(std::string_view input, size_t size, auto&& feed) {
  for (size_t at = 0; at < input.size(); at += size) {
    const std::string_view piece = input.substr(at, size);
    const std::vector<char> copy(piece.begin(), piece.end());
    if (!feed(std::string_view(copy.data(), copy.size()))) return;
  }
}
