// Operations on open files.
#pragma once

#include "fs/types.h"

namespace eddy::fs {

Result<void> close(Closing file);
Result<double> read(int32_t fd, const Region& into, size_t start, size_t length, Offset offset);
Result<double> readMany(int32_t fd, const std::vector<Region>& into, Offset offset);
// `length` is cut to what the payload has.
Result<double> write(int32_t fd, const Payload& from, size_t start, size_t length, Offset offset);
Result<double> writeMany(int32_t fd, const std::vector<Region>& from, Offset offset);
Result<Status> fstat(int32_t fd);
Result<void> fsync(int32_t fd);
Result<void> fdatasync(int32_t fd);
Result<void> ftruncate(int32_t fd, int64_t size);
Result<void> fchmod(int32_t fd, uint32_t mode);
Result<void> fchown(int32_t fd, int64_t user, int64_t group);
Result<void> futimes(int32_t fd, double accessed, double modified);

// What is left to move of a range, which is cut to the bytes that there are.
std::span<uint8_t> unmovedPart(std::span<const uint8_t> bytes, size_t start, size_t length, const Offset& offset);
timespec toTimespec(double seconds);

}  // namespace eddy::fs
