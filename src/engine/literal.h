#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

namespace eddy {

// A string literal as a template argument.
template <size_t N>
struct Literal {
  consteval Literal(const char (&source)[N]) { std::copy_n(source, N, text); }
  constexpr std::string_view view() const { return {text, N - 1}; }

  char text[N]{};
};

// "listen" of "listen(ip, port)".
constexpr std::string_view nameOf(std::string_view signature) { return signature.substr(0, signature.find('(')); }

}  // namespace eddy
