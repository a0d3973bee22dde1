#include "io/path_gate.h"

#include <linux/openat2.h>
#include <sys/syscall.h>

#include <ranges>

#include "io/enforcement.h"
#include "io/real_path.h"

namespace eddy::gate {
namespace {

OwnedFd openResolving(const std::string& path, int flags, uint64_t resolve) {
  open_how how{.flags = static_cast<uint64_t>(flags | O_CLOEXEC), .resolve = resolve};
  return OwnedFd(
      static_cast<int>(attempt([&] { return syscall(SYS_openat2, AT_FDCWD, path.c_str(), &how, sizeof how); })));
}

// No grant covers the empty path, so with it this asks for the right to all files.
std::optional<Right> missingRight(Use use, std::string_view realPath) {
  std::optional<Right> missing;
  readRules([&](const Rules& rules) {
    if (use != Use::kRead && !rules.allowsPath(Right::kWrite, realPath)) missing = Right::kWrite;
    if (use != Use::kWrite && !rules.allowsPath(Right::kRead, realPath)) missing = Right::kRead;
  });
  return missing;
}

}  // namespace

int Place::open(int flags, mode_t mode) const {
  const int all = flags | O_CLOEXEC | (links_ == Links::kKeep ? O_NOFOLLOW : 0);
  return act([&](const Place& at) { return openat(at.folder(), at.name(), all, mode); });
}

// Under the permission model the links are resolved first and the result is checked. Then the kernel opens that
// very path, refusing any link in it, so a link that appears in between leads nowhere.
Result<Place> locate(Use use, const std::string& path, Links links) {
  if (path.contains('\0')) return typeError("ERR_INVALID_ARG_VALUE", "A path must not contain null bytes");
  if (!isEnforcing() || !missingRight(use, "")) return Place(path, links);
  const RealPath real = findRealPath(path, links == Links::kFollow);
  if (const std::optional<Right> right = missingRight(use, real.path)) return deny(*right, path);
  // These may lead to a pipe, which has no path.
  if (real.status != 0 && (path == "/dev/stdin" || path == "/dev/stdout" || path == "/dev/stderr")) {
    return Place(path, links);
  }
  const bool isJustAbsent = real.status == -ENOENT && real.obstacle == real.path && !path.empty();
  if (real.status != 0 && !isJustAbsent) return Place(OwnedFd(real.status), "");
  const size_t nameStart = real.path.rfind('/') + 1;
  return Place(openWithoutLinks(real.path.substr(0, nameStart)), real.path == "/" ? "." : real.path.substr(nameStart));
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

Result<OwnedFd> openManifest(const std::string& path) {
  bool isListed = false;
  readRules([&](const Rules& rules) { isListed = rules.manifests.contains(path); });
  if (!isListed) return open(path, O_RDONLY);
  OwnedFd file(Place(path, Links::kKeep).open(O_RDONLY));
  return file ? Result<OwnedFd>(std::move(file)) : open(path, O_RDONLY);
}

OwnedFd openCached(const std::string& path, int flags) {
  return isEnforcing() || path.contains('\0') ? OwnedFd() : openResolving(path, flags, RESOLVE_CACHED);
}

OwnedFd openWithoutLinks(const std::string& realPath) {
  OwnedFd place = openResolving(realPath, O_PATH, RESOLVE_NO_SYMLINKS);
  if (place.get() != -ENOSYS && place.get() != -EPERM) return place;
  // An old kernel or a seccomp filter lacks that call. A link opened like this leads nowhere either.
  place = OwnedFd(attempt([] { return ::open("/", O_PATH | O_CLOEXEC); }));
  for (const auto part : std::views::split(realPath, '/')) {
    if (!part.empty()) place = OwnedFd(Place(std::move(place), std::string(std::string_view(part))).open(O_PATH));
  }
  return place;
}

}  // namespace eddy::gate
