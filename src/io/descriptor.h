// File descriptors, free of V8.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <span>
#include <utility>

namespace eddy {

// Owns a descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int fd) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(other.release()) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor() {
    if (fd_ >= 0) close(fd_);
  }

  explicit operator bool() const { return fd_ >= 0; }
  int get() const { return fd_; }
  int release() { return std::exchange(fd_, -1); }

 private:
  int fd_ = -1;
};

// Makes a system call again while a signal interrupts it. Returns its result, or a negative errno.
ssize_t retrying(auto call) {
  ssize_t result = 0;
  do {
    result = call();
  } while (result < 0 && errno == EINTR);
  return result < 0 ? -errno : result;
}

// Waits for as long as the reader takes, even if the descriptor is non-blocking. Returns 0 or a negative errno.
int32_t writeFully(int fd, std::span<const uint8_t> bytes);

// For the start of main: opens /dev/null for a closed standard stream, so that no other file takes its
// number, and raises the limit on open files as far as it goes.
void prepareDescriptors();

}  // namespace eddy
