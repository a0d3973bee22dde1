#include "io/path_gate.h"

#include <linux/openat2.h>
#include <sys/syscall.h>

#include "io/gate.h"

namespace eddy::gate {

int Place::open(int flags, mode_t mode) const {
  const int all = flags | O_CLOEXEC | (links_ == Links::kKeep ? O_NOFOLLOW : 0);
  return act([&](const Place& at) { return openat(at.folder(), at.name(), all, mode); });
}

Result<Place> locate(Use use, const std::string& path, Links links) {
  if (use != Use::kWrite) EDDY_TRY(admit(Right::kRead, path));
  if (use != Use::kRead) EDDY_TRY(admit(Right::kWrite, path));
  return Place(path, links);
}

Result<OwnedFd> open(const std::string& path, int flags, mode_t mode, const char* syscall) {
  const int access = flags & O_ACCMODE;
  const bool changes = access != O_RDONLY || (flags & (O_CREAT | O_TRUNC | O_APPEND)) != 0;
  const Use use = access == O_WRONLY ? Use::kWrite : changes ? Use::kBoth : Use::kRead;
  const bool keepsLink = (flags & O_NOFOLLOW) != 0 || (flags & (O_CREAT | O_EXCL)) == (O_CREAT | O_EXCL);
  const Result<Place> place = locate(use, path, keepsLink ? Links::kKeep : Links::kFollow);
  if (!place) return Failure(place.error());
  OwnedFd file(place->open(flags, mode));
  if (!file) return fileError(file.get(), syscall, path.c_str());
  return file;
}

OwnedFd openCached(const std::string& path, int flags) {
  if (path.contains('\0')) return {};
  open_how how{.flags = static_cast<uint64_t>(flags | O_CLOEXEC), .resolve = RESOLVE_CACHED};
  return OwnedFd(static_cast<int>(syscall(SYS_openat2, AT_FDCWD, path.c_str(), &how, sizeof how)));
}

}  // namespace eddy::gate
