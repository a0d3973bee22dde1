#include "fs/paths.h"

#include <sys/random.h>
#include <sys/vfs.h>

#include <array>
#include <climits>
#include <cstdio>

#include "fs/descriptors.h"
#include "io/gate.h"
#include "io/path_gate.h"
#include "io/real_path.h"

namespace eddy::fs {
namespace {

using gate::Links;
using gate::Place;
using gate::Use;

Links linksFor(bool follow) { return follow ? Links::kFollow : Links::kKeep; }

Result<void> actOn(const Path& path, Use use, Links links, const char* syscall, auto call) {
  const Result<Place> place = gate::locate(use, path, links);
  if (!place) return Failure(place.error());
  return outcome(place->act(call), syscall, path.c_str());
}

// The old name must be readable too, or moving it to a readable folder would reveal it.
Result<void> actOnPair(const Path& from, const Path& to, const char* syscall, auto call) {
  const Result<Place> source = gate::locate(Use::kBoth, from, Links::kKeep);
  if (!source) return Failure(source.error());
  const Result<Place> target = gate::locate(Use::kWrite, to, Links::kKeep);
  if (!target) return Failure(target.error());
  int status = source->act([](const Place&) { return 0; });
  if (status == 0) status = target->act([&](const Place& at) { return call(*source, at); });
  return outcome(status, syscall, from.c_str(), to.c_str());
}

// Calls `create` on the prefix with six random characters, until the name is a new one.
Result<std::tuple<Name, int32_t>> makeUnique(const Path& prefix, bool raw, Use use, const char* syscall, auto create) {
  constexpr std::string_view kAlphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
  const std::string pattern = prefix + "XXXXXX";
  EDDY_TRY(gate::locate(use, pattern, Links::kKeep));
  int status = -EEXIST;
  for (int tries = 0; tries < TMP_MAX && status == -EEXIST; tries++) {
    std::array<uint8_t, 6> noise{};
    EDDY_TRY(outcome(attempt([&] { return getrandom(noise.data(), noise.size(), 0); }), syscall, pattern.c_str()));
    std::string path = prefix;
    for (const uint8_t byte : noise) path += kAlphabet[byte % kAlphabet.size()];
    const Result<Place> place = gate::locate(use, path, Links::kKeep);
    if (!place) return Failure(place.error());
    status = create(*place);
    if (status >= 0) return std::tuple{Name{std::move(path), raw}, status};
  }
  return fileError(status, syscall, pattern.c_str());
}

}  // namespace

Result<OwnedFd> open(const Path& path, int32_t flags, uint32_t mode) { return gate::open(path, flags, mode); }

Result<void> access(const Path& path, int32_t mode) {
  return actOn(path, Use::kRead, Links::kFollow, "access",
               [&](const Place& at) { return faccessat(at.folder(), at.name(), mode, at.atFlags()); });
}

Result<bool> exists(const Path& path) {
  return gate::locate(Use::kRead, path, Links::kFollow).transform([](const Place& place) {
    return place.act([](const Place& at) { return faccessat(at.folder(), at.name(), F_OK, at.atFlags()); }) == 0;
  });
}

Result<std::optional<Status>> stat(const Path& path, bool follow, bool mustExist) {
  const Result<Place> place = gate::locate(Use::kRead, path, linksFor(follow));
  if (!place) return Failure(place.error());
  Status status;
  const int result =
      place->act([&](const Place& at) { return statx(at.folder(), at.name(), at.atFlags(), kStatusMask, &status); });
  if (!mustExist && (result == -ENOENT || (follow && result == -ENOTDIR))) return std::nullopt;
  EDDY_TRY(outcome(result, follow ? "stat" : "lstat", path.c_str()));
  return status;
}

Result<std::vector<uint64_t>> statfs(const Path& path) {
  const Result<OwnedFd> file = gate::open(path, O_PATH, 0, "statfs");
  if (!file) return Failure(file.error());
  struct statfs facts{};
  EDDY_TRY(outcome(attempt([&] { return fstatfs(file->get(), &facts); }), "statfs", path.c_str()));
  const auto word = [](auto value) { return static_cast<uint64_t>(value); };
  return std::vector{word(facts.f_type), word(facts.f_bsize), word(facts.f_frsize), facts.f_blocks,
                     facts.f_bfree,      facts.f_bavail,      facts.f_files,        facts.f_ffree};
}

Result<void> chmod(const Path& path, uint32_t mode) {
  return actOn(path, Use::kWrite, Links::kFollow, "chmod",
               [&](const Place& at) { return fchmodat(at.folder(), at.name(), mode, at.atFlags()); });
}

Result<void> chown(const Path& path, int64_t user, int64_t group, bool follow) {
  return actOn(path, Use::kWrite, linksFor(follow), follow ? "chown" : "lchown", [&](const Place& at) {
    return fchownat(at.folder(), at.name(), static_cast<uid_t>(user), static_cast<gid_t>(group), at.atFlags());
  });
}

Result<void> utimes(const Path& path, double accessed, double modified, bool follow) {
  const std::array times{toTimespec(accessed), toTimespec(modified)};
  return actOn(path, Use::kWrite, linksFor(follow), follow ? "utime" : "lutime",
               [&](const Place& at) { return utimensat(at.folder(), at.name(), times.data(), at.atFlags()); });
}

Result<void> truncate(const Path& path, int64_t size) {
  return gate::open(path, O_RDWR).and_then([&](const OwnedFd& file) { return ftruncate(file.get(), size); });
}

Result<void> unlink(const Path& path) {
  return actOn(path, Use::kWrite, Links::kKeep, "unlink",
               [](const Place& at) { return unlinkat(at.folder(), at.name(), 0); });
}

Result<void> rmdir(const Path& path) {
  return actOn(path, Use::kWrite, Links::kKeep, "rmdir",
               [](const Place& at) { return unlinkat(at.folder(), at.name(), AT_REMOVEDIR); });
}

Result<void> rename(const Path& from, const Path& to) {
  return actOnPair(from, to, "rename", [](const Place& source, const Place& target) {
    return renameat(source.folder(), source.name(), target.folder(), target.name());
  });
}

Result<void> link(const Path& existing, const Path& path) {
  return actOnPair(existing, path, "link", [](const Place& source, const Place& target) {
    return linkat(source.folder(), source.name(), target.folder(), target.name(), 0);
  });
}

Result<void> symlink(const Path& target, const Path& path) {
  EDDY_TRY(gate::admitSymlink());
  const Result<Place> place = gate::locate(Use::kWrite, path, Links::kKeep);
  if (!place) return Failure(place.error());
  const int status = place->act([&](const Place& at) { return symlinkat(target.c_str(), at.folder(), at.name()); });
  return outcome(status, "symlink", target.c_str(), path.c_str());
}

Result<Name> readlink(const Path& path, bool raw) {
  std::array<char, PATH_MAX> target;
  ssize_t size = 0;
  EDDY_TRY(actOn(path, Use::kRead, Links::kKeep, "readlink", [&](const Place& at) {
    return size = readlinkat(at.folder(), at.name(), target.data(), target.size());
  }));
  return Name{std::string(target.data(), size), raw};
}

Result<Name> realpath(const Path& path, bool raw, bool asLibrary) {
  EDDY_TRY(gate::locate(Use::kRead, path, Links::kFollow));
  RealPath real = findRealPath(path);
  if (real.status == 0) return Name{std::move(real.path), raw};
  if (asLibrary) return fileError(real.status, "realpath", path.c_str());
  // /dev/stdin may lead to "pipe:[7]", which is no name but can still be opened through the link.
  if (exists(path).value_or(false)) return Name{std::move(real.path), raw};
  if (real.status == -ELOOP) return fileError(real.status, "stat", path.c_str());
  return fileError(real.status, "lstat", real.obstacle.c_str());
}

Result<Name> makeTemporaryFolder(const Path& prefix, bool raw) {
  const auto create = [](const Place& place) {
    return place.act([](const Place& at) { return mkdirat(at.folder(), at.name(), S_IRWXU); });
  };
  return makeUnique(prefix, raw, Use::kWrite, "mkdtemp", create).transform([](auto made) { return std::get<0>(made); });
}

Result<std::tuple<Name, OwnedFd>> makeTemporaryFile(const Path& prefix, bool raw) {
  const auto create = [](const Place& place) { return place.open(O_RDWR | O_CREAT | O_EXCL, S_IRUSR | S_IWUSR); };
  return makeUnique(prefix, raw, Use::kBoth, "mkstemp", create).transform([](auto made) {
    return std::tuple{std::get<0>(made), OwnedFd(std::get<1>(made))};
  });
}

}  // namespace eddy::fs
