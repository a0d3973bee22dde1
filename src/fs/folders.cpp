#include "fs/folders.h"

#include <dirent.h>
#include <uv.h>

#include <algorithm>
#include <array>

#include "fs/paths.h"
#include "io/path_gate.h"

namespace eddy::fs {
namespace {

using gate::Links;
using gate::Place;
using gate::Use;

using Entry = std::pair<std::string, char>;

char kindOf(int folder, const dirent64& entry) {
  unsigned type = entry.d_type;
  if (struct stat status; type == DT_UNKNOWN && fstatat(folder, entry.d_name, &status, AT_SYMLINK_NOFOLLOW) == 0) {
    type = IFTODT(status.st_mode);
  }
  switch (type) {
    case DT_REG:
      return UV_DIRENT_FILE;
    case DT_DIR:
      return UV_DIRENT_DIR;
    case DT_LNK:
      return UV_DIRENT_LINK;
    case DT_FIFO:
      return UV_DIRENT_FIFO;
    case DT_SOCK:
      return UV_DIRENT_SOCKET;
    case DT_CHR:
      return UV_DIRENT_CHAR;
    case DT_BLK:
      return UV_DIRENT_BLOCK;
    default:
      return UV_DIRENT_UNKNOWN;
  }
}

// Positive if there may be more, 0 at the end, or a negative errno.
ssize_t readBatch(int folder, std::vector<Entry>& entries) {
  alignas(dirent64) std::array<char, 32 * 1024> buffer;
  const ssize_t size = attempt([&] { return getdents64(folder, buffer.data(), buffer.size()); });
  for (ssize_t at = 0; at < size;) {
    const auto& entry = *reinterpret_cast<const dirent64*>(buffer.data() + at);
    const std::string_view name = entry.d_name;
    if (name != "." && name != "..") entries.emplace_back(name, kindOf(folder, entry));
    at += entry.d_reclen;
  }
  return size == -ENOENT ? 0 : size;  // The folder was removed while open.
}

ssize_t readAll(int folder, std::vector<Entry>& entries) {
  ssize_t status = 1;
  while (status > 0) status = readBatch(folder, entries);
  return status;
}

Entries toEntries(std::vector<Entry> found, bool raw) {
  Entries entries{.raw = raw};
  entries.names.reserve(found.size());
  for (auto& [name, kind] : found) {
    entries.names.push_back(std::move(name));
    entries.kinds += kind;
  }
  return entries;
}

std::string join(const std::string& folder, const std::string& name) {
  if (folder.empty() || name.empty()) return folder + name;
  return folder + (folder.ends_with('/') ? "" : "/") + name;
}

bool isFolder(const Path& path) {
  const std::optional<Status> status = stat(path, true, false).value_or(std::nullopt);
  return status && S_ISDIR(status->stx_mode);
}

Result<int> makeFolder(const std::string& path, uint32_t mode) {
  return gate::locate(Use::kWrite, path, Links::kKeep).transform([&](const Place& place) {
    return place.act([&](const Place& at) { return mkdirat(at.folder(), at.name(), mode); });
  });
}

// Works from descriptors and never follows a link, so a swap during the walk cannot lead it elsewhere.
Result<void> removeAt(int parent, const char* name, const std::string& path, bool isKnownFolder) {
  const auto unlinkWith = [&](int flags) {
    const int status = attempt([&] { return unlinkat(parent, name, flags); });
    return status == -ENOENT ? 0 : status;
  };
  int status = isKnownFolder ? -EISDIR : unlinkWith(0);
  if (status != -EISDIR) return outcome(status, "unlink", path.c_str());
  status = unlinkWith(AT_REMOVEDIR);
  if (status != -ENOTEMPTY && status != -EEXIST && status != -EACCES) return outcome(status, "rmdir", path.c_str());
  const OwnedFd folder(attempt([&] { return openat(parent, name, O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC); }));
  if (folder.get() == -ENOENT) return {};
  std::vector<Entry> entries;
  EDDY_TRY(outcome(folder ? readAll(folder.get(), entries) : folder.get(), "scandir", path.c_str()));
  for (const auto& [child, kind] : entries) {
    EDDY_TRY(removeAt(folder.get(), child.c_str(), join(path, child), kind == UV_DIRENT_DIR));
  }
  return outcome(unlinkWith(AT_REMOVEDIR), "rmdir", path.c_str());
}

}  // namespace

Result<Listing> list(const Path& path, bool raw, bool recursive) {
  Listing listing;
  std::vector<std::string> queue{""};
  for (size_t next = 0; next < queue.size(); next++) {
    const std::string inner = std::move(queue[next]);
    const std::string whole = join(path, inner);
    const Result<OwnedFd> folder = gate::open(whole, O_DIRECTORY, 0, "scandir");
    if (!folder) return Failure(folder.error());
    std::vector<Entry> entries;
    EDDY_TRY(outcome(readAll(folder->get(), entries), "scandir", whole.c_str()));
    std::ranges::sort(entries);
    for (const auto& [name, kind] : entries) {
      if (recursive && (kind == UV_DIRENT_DIR || (kind == UV_DIRENT_LINK && isFolder(join(whole, name))))) {
        queue.push_back(join(inner, name));
      }
    }
    listing.emplace_back(Name{inner, raw}, toEntries(std::move(entries), raw));
  }
  return listing;
}

Result<std::vector<Entries>> listEach(const std::vector<Path>& paths, bool raw) {
  std::vector<Entries> all;
  for (const Path& path : paths) {
    Result<Listing> listing = list(path, raw, false);
    if (!listing) return Failure(listing.error());
    all.push_back(std::get<Entries>(std::move(listing->front())));
  }
  return all;
}

Result<OwnedFd> openFolder(const Path& path) { return gate::open(path, O_DIRECTORY, 0, "opendir"); }

Result<Entries> readFolder(int32_t fd, bool raw) {
  std::vector<Entry> entries;
  ssize_t status = 1;
  while (status > 0 && entries.empty()) status = readBatch(fd, entries);
  EDDY_TRY(outcome(status, "readdir"));
  return toEntries(std::move(entries), raw);
}

Result<std::optional<std::string>> mkdir(const Path& path, uint32_t mode, bool recursive) {
  std::optional<std::string> first;
  std::vector<std::string> missing{path};
  for (bool isClimbing = recursive; !missing.empty();) {
    const std::string& current = missing.back();
    const Result<int> status = makeFolder(current, mode);
    if (!status) return Failure(status.error());
    const size_t slash = current.rfind('/', current.find_last_not_of('/'));
    if (*status == -ENOENT && isClimbing && slash != std::string::npos && slash > 0) {
      missing.push_back(current.substr(0, slash));
      continue;
    }
    isClimbing = false;
    if (*status < 0 && !(recursive && isFolder(current))) {
      const bool isBlocked = *status == -EEXIST && missing.size() > 1;
      return fileError(isBlocked ? -ENOTDIR : *status, "mkdir", path.c_str());
    }
    if (*status == 0 && recursive && !first) first = current;
    missing.pop_back();
  }
  return first;
}

Result<void> removeTree(const Path& path) {
  const Result<Place> place = gate::locate(Use::kWrite, path, Links::kKeep);
  if (!place) return Failure(place.error());
  const int status = place->act([](const Place&) { return 0; });
  if (status < 0) return outcome(status == -ENOENT ? 0 : status, "rm", path.c_str());
  return removeAt(place->folder(), place->name(), path, false);
}

}  // namespace eddy::fs
