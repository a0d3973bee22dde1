// Handing a job to a thread and back costs more than a small operation on a cached file. These do the
// operation on the loop's thread where the kernel promises not to wait. Otherwise they give nothing, and
// the job runs as usual: so every failure and every unusual file has just the one implementation.
#pragma once

#include "fs/contents.h"

namespace eddy::fs {

std::optional<std::optional<Status>> statAtOnce(const Path& path, bool follow, bool mustExist);
std::optional<Status> fstatAtOnce(int32_t fd);
std::optional<OwnedFd> openAtOnce(const Path& path, int32_t flags, uint32_t mode);
std::optional<Contents> readFileAtOnce(const File& file, int32_t flags, bool asText);
// What it could read of a partly cached range is noted in `offset`.
std::optional<double> readAtOnce(int32_t fd, const Region& into, size_t start, size_t length, Offset& offset);
std::optional<Result<void>> closeAtOnce(Closing file);
std::optional<Result<void>> accessAtOnce(const Path& path, int32_t mode);

// The status that the kernel has at hand, without asking a server.
std::optional<Status> cachedStatus(int fd);

}  // namespace eddy::fs
