// Operations on one or two names.
#pragma once

#include <tuple>

#include "fs/types.h"

namespace eddy::fs {

Result<OwnedFd> open(const Path& path, int32_t flags, uint32_t mode);
Result<void> access(const Path& path, int32_t mode);
Result<bool> exists(const Path& path);
// Empty if nothing is there and `mustExist` is false.
Result<std::optional<Status>> stat(const Path& path, bool follow, bool mustExist);
// The type, the two block sizes, and the counts of blocks and files.
Result<std::vector<uint64_t>> statfs(const Path& path);
Result<void> chmod(const Path& path, uint32_t mode);
Result<void> chown(const Path& path, int64_t user, int64_t group, bool follow);
Result<void> utimes(const Path& path, double accessed, double modified, bool follow);
Result<void> truncate(const Path& path, int64_t size);
Result<void> unlink(const Path& path);
Result<void> rmdir(const Path& path);
Result<void> rename(const Path& from, const Path& to);
Result<void> link(const Path& existing, const Path& path);
Result<void> symlink(const Path& target, const Path& path);
Result<Name> readlink(const Path& path, bool raw);
// As realpath(3), or else with the errors of a walk that calls lstat on each part.
Result<Name> realpath(const Path& path, bool raw, bool asLibrary);
Result<Name> makeTemporaryFolder(const Path& prefix, bool raw);
Result<std::tuple<Name, OwnedFd>> makeTemporaryFile(const Path& prefix, bool raw);

}  // namespace eddy::fs
