#include "fs/descriptors.h"

#include <fcntl.h>
#include <sys/uio.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>

#include "io/gate.h"

namespace eddy::fs {
namespace {

// An error that follows some progress is left for the next call to meet.
Result<double> counted(ssize_t last, const Offset& offset, const char* syscall) {
  if (offset.moved == 0) EDDY_TRY(outcome(last, syscall));
  return static_cast<double>(offset.moved + std::max<ssize_t>(last, 0));
}

iovec vectorOf(std::span<uint8_t> bytes) { return {bytes.data(), bytes.size()}; }

std::vector<iovec> vectorsOf(const std::vector<Region>& regions) {
  std::vector<iovec> vectors;
  vectors.reserve(regions.size());
  for (const Region& region : regions) vectors.push_back(vectorOf(region.bytes));
  return vectors;
}

int countOf(std::span<const iovec> vectors) { return static_cast<int>(std::min<size_t>(vectors.size(), IOV_MAX)); }

Result<double> readVectors(int32_t fd, std::span<const iovec> vectors, Offset offset) {
  return counted(attempt([&] { return preadv2(fd, vectors.data(), countOf(vectors), offset.next(), 0); }), offset,
                 "read");
}

// Goes on after a short write.
Result<double> writeVectors(int32_t fd, std::span<iovec> vectors, Offset offset) {
  while (!vectors.empty()) {
    const ssize_t written = attempt([&] { return pwritev2(fd, vectors.data(), countOf(vectors), offset.next(), 0); });
    if (written < 0) return counted(written, offset, "write");
    offset.moved += written;
    const size_t before = vectors.size();
    auto left = static_cast<size_t>(written);
    for (; !vectors.empty() && vectors[0].iov_len <= left; vectors = vectors.subspan(1)) left -= vectors[0].iov_len;
    if (vectors.empty() || (written == 0 && vectors.size() == before)) break;
    vectors[0] = {static_cast<uint8_t*>(vectors[0].iov_base) + left, vectors[0].iov_len - left};
  }
  return static_cast<double>(offset.moved);
}

}  // namespace

Result<void> close(Closing file) {
  // Linux frees the descriptor even if a signal interrupts, so trying again could close another.
  return outcome(::close(file.fd) < 0 && errno != EINTR ? -errno : 0, "close");
}

Result<double> read(int32_t fd, const Region& into, size_t start, size_t length, Offset offset) {
  const iovec vector = vectorOf(unmovedPart(into.bytes, start, length, offset));
  return readVectors(fd, {&vector, 1}, offset);
}

Result<double> readMany(int32_t fd, const std::vector<Region>& into, Offset offset) {
  if (into.empty()) return fileError(-EINVAL, "read");
  return readVectors(fd, vectorsOf(into), offset);
}

Result<double> write(int32_t fd, const Payload& from, size_t start, size_t length, Offset offset) {
  iovec vector = vectorOf(unmovedPart(from.bytes(), start, length, offset));
  return writeVectors(fd, {&vector, 1}, offset);
}

Result<double> writeMany(int32_t fd, const std::vector<Region>& from, Offset offset) {
  std::vector<iovec> vectors = vectorsOf(from);
  return writeVectors(fd, vectors, offset);
}

Result<Status> fstat(int32_t fd) {
  Status status;
  const auto call = [&] { return statx(fd, "", AT_EMPTY_PATH, kStatusMask, &status); };
  EDDY_TRY(outcome(fd < 0 ? -EBADF : attempt(call), "fstat"));
  return status;
}

Result<void> fsync(int32_t fd) {
  return outcome(attempt([&] { return ::fsync(fd); }), "fsync");
}

Result<void> fdatasync(int32_t fd) {
  return outcome(attempt([&] { return ::fdatasync(fd); }), "fdatasync");
}

Result<void> ftruncate(int32_t fd, int64_t size) {
  return outcome(attempt([&] { return ::ftruncate(fd, size); }), "ftruncate");
}

Result<void> fchmod(int32_t fd, uint32_t mode) {
  EDDY_TRY(gate::admitChange(fd));
  return outcome(attempt([&] { return ::fchmod(fd, mode); }), "fchmod");
}

Result<void> fchown(int32_t fd, int64_t user, int64_t group) {
  EDDY_TRY(gate::admitChange(fd));
  return outcome(attempt([&] { return ::fchown(fd, static_cast<uid_t>(user), static_cast<gid_t>(group)); }), "fchown");
}

Result<void> futimes(int32_t fd, double accessed, double modified) {
  EDDY_TRY(gate::admitChange(fd));
  const std::array times{toTimespec(accessed), toTimespec(modified)};
  return outcome(attempt([&] { return futimens(fd, times.data()); }), "futime");
}

std::span<uint8_t> unmovedPart(std::span<const uint8_t> bytes, size_t start, size_t length, const Offset& offset) {
  start = std::min(start, bytes.size());
  const std::span range(const_cast<uint8_t*>(bytes.data()) + start, std::min(length, bytes.size() - start));
  return range.subspan(offset.moved);
}

// To the nearest microsecond, which is about what a double holds: a time in milliseconds comes back the same.
timespec toTimespec(double seconds) {
  constexpr double kFarthest = 9e15;
  if (std::isnan(seconds)) return {.tv_nsec = UTIME_OMIT};
  const double limited = std::clamp(seconds, -kFarthest, kFarthest);
  const double whole = std::floor(limited);
  const int64_t micros = std::llround((limited - whole) * 1e6);
  return {static_cast<time_t>(whole) + micros / 1'000'000, micros % 1'000'000 * 1000};
}

}  // namespace eddy::fs
