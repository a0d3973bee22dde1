// Layout: a header, a row for each item, then the items. V8 trusts the code that it is given, so
// each item has a checksum, which also covers its key.
#include "modules/code_pack.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <unordered_set>
#include <vector>

#include "modules/paths.h"

namespace eddy::modules {
namespace {

struct Header {
  uint64_t effort;
  uint64_t count;
};

constexpr size_t kLargestPack = size_t{128} << 20;
constexpr size_t kRoomForUnread = size_t{4} << 20;
constexpr size_t kMostPacks = 512;

template <class T>
std::string_view bytesOf(std::span<T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

bool readAt(int fd, void* into, size_t size, uint64_t offset) {
  return pread(fd, into, size, static_cast<off_t>(offset)) == static_cast<ssize_t>(size);
}

// A write past this limit would end the process with a signal.
bool mayWrite(size_t size) {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && size <= limit.rlim_cur;
}

bool replaceFile(const std::string& path, std::string_view head, std::string_view rows, std::string_view data) {
  if (!mayWrite(head.size() + rows.size() + data.size())) return false;
  std::string draft = path + ".XXXXXX";
  const int fd = mkostemp(draft.data(), O_CLOEXEC);
  if (fd < 0) return false;
  const auto put = [&](std::string_view part) { return write(fd, part.data(), part.size()) == std::ssize(part); };
  const bool isWhole = put(head) && put(rows) && put(data);
  if (close(fd) == 0 && isWhole && rename(draft.c_str(), path.c_str()) == 0) return true;
  unlink(draft.c_str());
  return false;
}

}  // namespace

uint64_t hashOf(std::string_view bytes) { return std::hash<std::string_view>()(bytes); }

CodePack::CodePack(std::string path) : path_(std::move(path)) { open(); }

CodePack::~CodePack() {
  if (fd_ >= 0) close(fd_);
}

void CodePack::open() {
  entries_.clear();
  if (fd_ >= 0) close(fd_);
  fd_ = ::open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW);
  struct stat status{};
  if (fd_ < 0 || fstat(fd_, &status) != 0 || status.st_uid != geteuid() || (status.st_mode & 0022) != 0) return;
  const auto size = static_cast<uint64_t>(status.st_size);
  Header header{};
  if (!readAt(fd_, &header, sizeof header, 0) || header.count > std::min(size, kLargestPack) / sizeof(Row)) return;
  std::vector<Row> rows(header.count);
  if (!readAt(fd_, rows.data(), rows.size() * sizeof(Row), sizeof header)) return;
  effort_ = header.effort;
  dataStart_ = sizeof header + rows.size() * sizeof(Row);
  entries_.reserve(rows.size());
  for (const Row& row : rows) {
    if (dataStart_ + row.offset + row.size <= size) entries_[row.key] = {row};
  }
}

std::string_view CodePack::read(uint64_t key) {
  const auto found = entries_.find(key);
  if (found == entries_.end()) return {};
  const Row& row = found->second.row;
  buffer_.resize_and_overwrite(row.size, [&](char* data, size_t) {
    return readAt(fd_, data, row.size, dataStart_ + row.offset) ? row.size : 0;
  });
  found->second.wasRead = (hashOf(buffer_) ^ key) == row.checksum;
  return found->second.wasRead ? buffer_ : std::string_view();
}

bool CodePack::write(std::span<const Item> items, uint64_t effort) {
  std::vector<Row> rows;
  std::string data;
  std::unordered_set<uint64_t> added;
  const auto add = [&](uint64_t key, std::string_view bytes, size_t limit) {
    if (bytes.empty() || data.size() + bytes.size() > limit || !added.insert(key).second) return;
    rows.push_back({key, hashOf(bytes) ^ key, static_cast<uint32_t>(data.size()), static_cast<uint32_t>(bytes.size())});
    data += bytes;
  };
  for (const Item& item : items) add(item.key, item.bytes, kLargestPack);
  std::vector<uint64_t> unread;
  for (const auto& [key, entry] : entries_) {
    if (added.contains(key)) continue;
    entry.wasRead ? add(key, read(key), kLargestPack) : unread.push_back(key);
  }
  // Another run of the program may take another path. The newest come first, so stale code drops off the end.
  std::ranges::sort(unread, {}, [&](uint64_t key) { return entries_[key].row.offset; });
  const size_t limit = std::min(kLargestPack, data.size() + std::max(data.size(), kRoomForUnread));
  for (const uint64_t key : unread) add(key, read(key), limit);

  const Header header{effort, rows.size()};
  if (!replaceFile(path_, bytesOf(std::span(&header, 1)), bytesOf(std::span(rows)), data)) return false;
  open();
  return true;
}

int makePrivateFolder(const std::string& path) {
  if (mkdir(path.c_str(), 0700) == 0 || errno == EEXIST) return 0;
  if (errno != ENOENT || path == "/") return -errno;
  if (const int status = makePrivateFolder(std::string(folderOf(path))); status < 0) return status;
  return mkdir(path.c_str(), 0700) == 0 || errno == EEXIST ? 0 : -errno;
}

void trimPacks(const std::string& folder, uint64_t limit) {
  struct Pack {
    std::string path;
    time_t usedAt;
    uint64_t size;
  };
  std::vector<Pack> packs;
  std::error_code error;
  for (std::filesystem::directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
    struct stat status{};
    const std::string& path = at->path().native();
    if (!baseName(path).contains(kPackSuffix) || lstat(path.c_str(), &status) != 0) continue;
    packs.push_back({path, std::max(status.st_atime, status.st_mtime), static_cast<uint64_t>(status.st_size)});
  }
  std::ranges::sort(packs, std::greater(), &Pack::usedAt);
  uint64_t total = 0;
  for (size_t i = 0; i < packs.size(); i++) {
    total += packs[i].size;
    if (total > limit || i >= kMostPacks) unlink(packs[i].path.c_str());
  }
}

}  // namespace eddy::modules
