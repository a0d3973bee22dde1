#include "fs/contents.h"

#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <uv.h>

#include <algorithm>

#include "fs/descriptors.h"
#include "fs/paths.h"
#include "io/path_gate.h"
#include "loop/abort.h"

namespace eddy::fs {
namespace {

constexpr size_t kFirstGuess = 16 * 1024;

struct OpenFile {
  int fd;
  OwnedFd owned;
};

Result<OpenFile> openOrBorrow(const File& file, int32_t flags, uint32_t mode) {
  if (const auto* fd = std::get_if<int32_t>(&file)) return OpenFile{*fd};
  return gate::open(std::get<Path>(file), flags, mode).transform([](OwnedFd owned) {
    return OpenFile{owned.get(), std::move(owned)};
  });
}

Failure tooLarge(size_t size) {
  return rangeError("ERR_FS_FILE_TOO_LARGE", "File size (" + std::to_string(size) + ") is greater than 2 GiB");
}

// Filling new memory costs a fault for each page, which is more than the copy.
void preferHugePages(MutableBytes bytes) {
  constexpr size_t kHugePage = 2 << 20;
  void* start = bytes.data();
  size_t size = bytes.size();
  if (std::align(kHugePage, kHugePage, start, size)) madvise(start, size - size % kHugePage, MADV_HUGEPAGE);
}

ssize_t writeAll(int fd, Bytes bytes) {
  while (!bytes.empty()) {
    if (jobIsAborted()) return -ECANCELED;
    const ssize_t written = attempt([&] { return ::write(fd, bytes.data(), std::min(bytes.size(), kChunkSize)); });
    if (written <= 0) return written < 0 ? written : -EIO;
    bytes = bytes.subspan(written);
  }
  return 0;
}

ssize_t copyThroughMemory(int from, int to) {
  std::vector<uint8_t> buffer(kChunkSize / 8);
  for (;;) {
    const ssize_t size = attempt([&] { return ::read(from, buffer.data(), buffer.size()); });
    if (size <= 0) return size;
    if (const ssize_t status = writeAll(to, Bytes(buffer).first(size)); status < 0) return status;
  }
}

// The kernel copies what it can. It refuses some pairs of file systems, and copies nothing from /proc.
ssize_t copyContents(int from, int to, size_t size, int32_t mode) {
  if ((mode & (UV_FS_COPYFILE_FICLONE | UV_FS_COPYFILE_FICLONE_FORCE)) != 0) {
    const int status = attempt([&] { return ioctl(to, FICLONE, from); });
    if (status == 0 || (mode & UV_FS_COPYFILE_FICLONE_FORCE) != 0) return status;
  }
  for (size_t left = size; left > 0;) {
    const ssize_t copied = attempt([&] { return copy_file_range(from, nullptr, to, nullptr, left, 0); });
    if (copied <= 0) break;
    left -= copied;
    if (left == 0) return 0;
  }
  return copyThroughMemory(from, to);
}

}  // namespace

Result<Contents> readFile(const File& file, int32_t flags, bool asText) {
  const Result<OpenFile> source = openOrBorrow(file, flags, 0666);
  if (!source) return Failure(source.error());
  const Result<Status> status = fstat(source->fd);
  if (!status) return Failure(status.error());
  // Pipes and the files of /proc have no size, and are read to their end.
  const size_t expected = S_ISREG(status->stx_mode) ? status->stx_size : 0;
  if (expected > kLargestFile) return tooLarge(expected);
  Contents contents{.asText = asText};
  OwnedBytes& bytes = contents.bytes;
  size_t filled = 0;
  while (expected == 0 || filled < expected) {
    if (jobIsAborted()) return fileError(-ECANCELED, "read");
    if (filled > kLargestFile) return tooLarge(filled);
    if (filled == bytes.size() && !bytes.resize(expected > 0 ? expected : std::max(filled * 2, kFirstGuess))) {
      return fileError(-ENOMEM, "read");
    }
    if (filled == 0) preferHugePages(bytes.span());
    const size_t wanted = std::min(bytes.size() - filled, kChunkSize);
    const ssize_t size = attempt([&] { return ::read(source->fd, bytes.data() + filled, wanted); });
    EDDY_TRY(outcome(size, "read"));
    if (size == 0) break;
    filled += size;
  }
  if (filled < bytes.size() && !bytes.resize(filled)) return fileError(-ENOMEM, "read");
  return contents;
}

Result<void> writeFile(const File& file, const Payload& payload, int32_t flags, uint32_t mode, bool flush) {
  Result<OpenFile> target = openOrBorrow(file, flags, mode);
  if (!target) return Failure(target.error());
  EDDY_TRY(outcome(writeAll(target->fd, payload.bytes()), "write"));
  if (flush) EDDY_TRY(fsync(target->fd));
  // A network file system may report a full disk only now.
  return target->owned ? close({target->owned.release()}) : Result<void>();
}

Result<void> copyFile(const Path& from, const Path& to, int32_t mode) {
  const auto failed = [&](const Error& error) {
    return error.status < 0 ? fileError(error.status, "copyfile", from.c_str(), to.c_str()) : Failure(error);
  };
  const Result<OwnedFd> source = gate::open(from, O_RDONLY);
  const Result<Status> original = source.and_then([](const OwnedFd& file) { return fstat(file.get()); });
  if (!original) return failed(original.error());
  if (S_ISDIR(original->stx_mode)) return failed({.status = -EISDIR});
  const int flags = O_WRONLY | O_CREAT | ((mode & UV_FS_COPYFILE_EXCL) != 0 ? O_EXCL : 0);
  Result<OwnedFd> target = gate::open(to, flags, original->stx_mode);
  const Result<Status> old = target.and_then([](const OwnedFd& file) { return fstat(file.get()); });
  if (!old) return failed(old.error());
  if (old->stx_ino == original->stx_ino && old->stx_dev_major == original->stx_dev_major &&
      old->stx_dev_minor == original->stx_dev_minor) {
    return {};
  }
  const int fd = target->get();
  const bool isRegular = S_ISREG(old->stx_mode);
  ssize_t status = isRegular && old->stx_size > 0 ? attempt([&] { return ::ftruncate(fd, 0); }) : 0;
  // Some file systems have no modes, and a file may be writable but another's.
  if (isRegular && old->stx_mode != original->stx_mode) ::fchmod(fd, original->stx_mode);
  if (status == 0) status = copyContents(source->get(), fd, original->stx_size, mode);
  if (status == 0) status = close({target->release()}).error_or(Error()).status;
  if (status == 0) return {};
  if (isRegular) std::ignore = unlink(to);
  return failed({.status = static_cast<int32_t>(status)});
}

}  // namespace eddy::fs
