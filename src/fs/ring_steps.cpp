#include "fs/ring_steps.h"

#include <liburing.h>

#include "fs/at_once.h"
#include "fs/descriptors.h"

namespace eddy::fs {
namespace {

unsigned stepSize(size_t left) { return std::min(left, kChunkSize); }

bool isReadable(const Status& status) {
  return S_ISREG(status.stx_mode) && status.stx_size > 0 && status.stx_size <= kLargestFile;
}

}  // namespace

Transfer::Transfer(int32_t fd, Bytes bytes, size_t start, size_t length, Offset& offset)
    : fd_(fd), rest_(unmovedPart(bytes, start, length, offset)), offset_(offset) {}

bool Transfer::suits(int32_t fd, const Offset& offset) {
  return offset.value >= 0 && S_ISREG(cachedStatus(fd).value_or(Status{}).stx_mode);
}

bool Transfer::advance(int outcome) {
  if (outcome < 0) return false;
  offset_.moved += outcome;
  rest_ = rest_.subspan(outcome);
  if (outcome == 0 || rest_.empty()) result = static_cast<double>(offset_.moved);
  return !result;
}

void ReadSteps::prepare(io_uring_sqe& step) {
  io_uring_prep_read(&step, fd_, rest_.data(), std::min(rest_.size(), kLargestFile), offset_.next());
}

void WriteSteps::prepare(io_uring_sqe& step) {
  io_uring_prep_write(&step, fd_, rest_.data(), std::min(rest_.size(), kLargestFile), offset_.next());
}

// The ring is never used under the permission model, so the gate has nothing to say but this.
bool ReadFileSteps::suits(const File& file, int32_t flags, bool) {
  const auto* path = std::get_if<Path>(&file);
  return path && flags == O_RDONLY && !path->contains('\0');
}

void ReadFileSteps::prepare(io_uring_sqe& step) {
  if (stage_ == Stage::kLooking) {
    io_uring_prep_statx(&step, AT_FDCWD, path_.c_str(), 0, STATX_TYPE | STATX_SIZE, &status_);
  } else if (stage_ == Stage::kOpening) {
    io_uring_prep_openat(&step, AT_FDCWD, path_.c_str(), O_RDONLY | O_CLOEXEC, 0);
  } else {
    const MutableBytes room = contents_.bytes.span().subspan(filled_);
    io_uring_prep_read(&step, file_.get(), room.data(), stepSize(room.size()), filled_);
  }
}

bool ReadFileSteps::advance(int outcome) {
  if (outcome < 0) return false;
  if (stage_ == Stage::kLooking) {
    stage_ = Stage::kOpening;
    return isReadable(status_);
  }
  if (stage_ == Stage::kOpening) {
    stage_ = Stage::kReading;
    file_ = OwnedFd(outcome);
    status_ = cachedStatus(outcome).value_or(Status{});
    return isReadable(status_) && contents_.bytes.resize(status_.stx_size);
  }
  filled_ += outcome;
  if (filled_ == contents_.bytes.size()) result = std::move(contents_);
  return outcome > 0 && !result;
}

}  // namespace eddy::fs
