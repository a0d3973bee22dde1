#include "io/descriptor.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>

#include <array>

namespace eddy {

int32_t writeFully(int fd, std::span<const uint8_t> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = attempt([&] { return write(fd, bytes.data(), bytes.size()); });
    if (written >= 0) {
      bytes = bytes.subspan(written);
    } else if (pollfd writable{.fd = fd, .events = POLLOUT}; written == -EAGAIN) {
      poll(&writable, 1, -1);
    } else {
      return static_cast<int32_t>(written);
    }
  }
  return 0;
}

void prepareDescriptors() {
  std::array<pollfd, 3> standard{{{.fd = STDIN_FILENO}, {.fd = STDOUT_FILENO}, {.fd = STDERR_FILENO}}};
  poll(standard.data(), standard.size(), 0);
  for (const pollfd& stream : standard) {
    if (stream.revents & POLLNVAL) open("/dev/null", O_RDWR);  // It gets the lowest free number.
  }
  if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < limit.rlim_max) {
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
  }
}

}  // namespace eddy
