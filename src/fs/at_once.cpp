#include "fs/at_once.h"

#include <sys/uio.h>

#include <algorithm>
#include <array>
#include <map>
#include <ranges>

#include "fs/descriptors.h"
#include "io/gate.h"
#include "io/path_gate.h"

namespace eddy::fs {
namespace {

// Copying more than this would hold the loop for longer than a hand-over takes.
constexpr size_t kLargestAtOnce = 128 * 1024;

bool findIfLocal(uint64_t mountId) {
  constexpr std::array<std::string_view, 5> kLocalKinds{"ext4", "xfs", "btrfs", "f2fs", "tmpfs"};
  if (gate::isEnforcing()) return false;
  const Result<Contents> table = readFile(Path("/proc/self/mountinfo"), O_RDONLY, true);
  if (!table) return false;
  const std::string start = std::to_string(mountId) + ' ';
  for (const auto each : std::views::split(asText(table->bytes.span()), '\n')) {
    const std::string_view line(each);
    const size_t separator = line.find(" - ");
    if (!line.starts_with(start) || separator == std::string_view::npos) continue;
    const std::string_view rest = line.substr(separator + 3);
    return std::ranges::contains(kLocalKinds, rest.substr(0, rest.find(' ')));
  }
  return false;
}

// A network or user-space file system may wait for its server even to open a cached name, or to answer statfs.
// So the kind of a mount is read from the kernel's table, once.
bool isOnLocalDisk(const Status& status) {
  // The number of a mount is used again after it has gone.
  using Mount = std::tuple<uint64_t, uint32_t, uint32_t>;
  thread_local std::map<Mount, bool> known;
  const auto [entry, isNew] = known.try_emplace({status.stx_mnt_id, status.stx_dev_major, status.stx_dev_minor});
  if (isNew) entry->second = (status.stx_mask & STATX_MNT_ID) != 0 && findIfLocal(status.stx_mnt_id);
  return entry->second;
}

bool isPlainFile(const std::optional<Status>& status) { return status && S_ISREG(status->stx_mode); }

// Looks without opening, since to open a pipe or a device is to disturb it.
std::optional<Status> probe(const Path& path, bool follow) {
  const OwnedFd place = gate::openCached(path, O_PATH | (follow ? 0 : O_NOFOLLOW));
  return place ? fstatAtOnce(place.get()) : std::nullopt;
}

ssize_t readCached(int fd, MutableBytes into, int64_t position) {
  const iovec vector{into.data(), into.size()};
  return preadv2(fd, &vector, 1, position, RWF_NOWAIT);
}

// Direct reads wait for the device whatever their flags say.
bool hasNone(int fd, int flags) { return (fcntl(fd, F_GETFL) & flags) == 0; }

}  // namespace

std::optional<Status> cachedStatus(int fd) {
  Status status;
  if (fd < 0 || statx(fd, "", AT_EMPTY_PATH | AT_STATX_DONT_SYNC, kStatusMask, &status) != 0) return std::nullopt;
  return status;
}

std::optional<Status> fstatAtOnce(int32_t fd) {
  std::optional<Status> status = cachedStatus(fd);
  if (status && !isOnLocalDisk(*status)) status.reset();
  return status;
}

std::optional<std::optional<Status>> statAtOnce(const Path& path, bool follow, bool) {
  return probe(path, follow).transform([](const Status& status) { return std::optional(status); });
}

std::optional<Result<void>> accessAtOnce(const Path& path, int32_t mode) {
  if (mode != F_OK || !probe(path, true)) return std::nullopt;
  return Result<void>();
}

std::optional<OwnedFd> openAtOnce(const Path& path, int32_t flags, uint32_t) {
  if (flags != O_RDONLY || !isPlainFile(probe(path, true))) return std::nullopt;
  // Another process may hold a lease on the file, which a blocking open would wait for.
  OwnedFd file = gate::openCached(path, O_RDONLY | O_NONBLOCK);
  if (!file || fcntl(file.get(), F_SETFL, 0) != 0) return std::nullopt;
  return file;
}

std::optional<Contents> readFileAtOnce(const File& file, int32_t flags, bool asText) {
  const auto* path = std::get_if<Path>(&file);
  if (!path || flags != O_RDONLY) return std::nullopt;
  const std::optional<Status> status = probe(*path, true);
  if (!isPlainFile(status) || status->stx_size > kLargestAtOnce) return std::nullopt;
  const OwnedFd source = gate::openCached(*path, O_RDONLY | O_NONBLOCK);
  // One byte more than expected shows whether the name has since gone to a longer file.
  Contents contents{.asText = asText};
  if (!source || !contents.bytes.resize(status->stx_size + 1)) return std::nullopt;
  const ssize_t size = readCached(source.get(), contents.bytes.span(), 0);
  if (std::cmp_not_equal(size, status->stx_size) || !contents.bytes.resize(size)) return std::nullopt;
  return contents;
}

std::optional<double> readAtOnce(int32_t fd, const Region& into, size_t start, size_t length, Offset& offset) {
  if (length > kLargestAtOnce || !isPlainFile(fstatAtOnce(fd)) || !hasNone(fd, O_DIRECT)) return std::nullopt;
  // A short read may mean the end of the cache, not of the file. Only an empty one tells them apart.
  for (;;) {
    const MutableBytes room = unmovedPart(into.bytes, start, length, offset);
    const ssize_t size = room.empty() ? 0 : readCached(fd, room, offset.next());
    if (size < 0) return std::nullopt;
    if (size == 0) return static_cast<double>(offset.moved);
    offset.moved += size;
  }
}

// Closing may flush what was written, or free the blocks of a file that has no name left.
std::optional<Result<void>> closeAtOnce(Closing file) {
  const std::optional<Status> status = fstatAtOnce(file.fd);
  if (!isPlainFile(status) || status->stx_nlink == 0 || !hasNone(file.fd, O_ACCMODE)) return std::nullopt;
  return close(file);
}

}  // namespace eddy::fs
