#pragma once

#include <memory>

namespace eddy::zlib {

template <auto Free>
struct Freer {
  void operator()(auto* object) const { Free(object); }
};

// An object of a C library, with the function that frees it.
template <class T, auto Free>
using Owned = std::unique_ptr<T, Freer<Free>>;

}  // namespace eddy::zlib
