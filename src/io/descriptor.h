// File descriptors, free of V8.
#pragma once

#include <cstdint>
#include <span>

#include "io/owned_fd.h"

namespace eddy {

// Waits for as long as the reader takes, even if the descriptor is non-blocking. Returns 0 or a negative errno.
int32_t writeFully(int fd, std::span<const uint8_t> bytes);

// For the start of main: opens /dev/null for a closed standard stream, so that no other file takes its
// number, and raises the limit on open files as far as it goes.
void prepareDescriptors();

}  // namespace eddy
