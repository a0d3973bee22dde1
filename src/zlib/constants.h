#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace eddy::zlib {

struct Constant {
  std::string_view name;
  int32_t value;
};

// Those of the libraries' constants that programs can read.
std::span<const Constant> libraryConstants();

}  // namespace eddy::zlib
