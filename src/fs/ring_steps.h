// The operations that io_uring can take, as its steps. Like those of at_once.h they handle only what is
// usual, on plain files: one that ends without a result leaves the rest, and any error, to a thread.
//
// Reads and writes must name their position. The kernel does not lock a descriptor's own for a ring, so two
// writes at once would land on each other.
#pragma once

#include "fs/contents.h"

struct io_uring_sqe;

namespace eddy::fs {

class Transfer {
 public:
  bool advance(int outcome);

  std::optional<double> result;

 protected:
  Transfer(int32_t fd, Bytes bytes, size_t start, size_t length, Offset& offset);
  static bool suits(int32_t fd, const Offset& offset);

  int32_t fd_;
  MutableBytes rest_;
  Offset& offset_;
};

struct ReadSteps : Transfer {
  ReadSteps(int32_t fd, const Region& into, size_t start, size_t length, Offset& offset)
      : Transfer(fd, into.bytes, start, length, offset) {}
  static bool suits(int32_t fd, const Region&, size_t, size_t, const Offset& offset) {
    return Transfer::suits(fd, offset);
  }
  void prepare(io_uring_sqe& step);
};

struct WriteSteps : Transfer {
  WriteSteps(int32_t fd, const Payload& from, size_t start, size_t length, Offset& offset)
      : Transfer(fd, from.bytes(), start, length, offset) {}
  static bool suits(int32_t fd, const Payload&, size_t, size_t, const Offset& offset) {
    return Transfer::suits(fd, offset);
  }
  void prepare(io_uring_sqe& step);
};

class ReadFileSteps {
 public:
  ReadFileSteps(const File& file, int32_t, bool asText) : path_(std::get<Path>(file)), contents_{.asText = asText} {}
  static bool suits(const File& file, int32_t flags, bool);
  void prepare(io_uring_sqe& step);
  bool advance(int outcome);

  std::optional<Contents> result;

 private:
  enum class Stage { kLooking, kOpening, kReading };

  const Path& path_;
  Stage stage_ = Stage::kLooking;
  Status status_;
  OwnedFd file_;
  Contents contents_;
  size_t filled_ = 0;
};

}  // namespace eddy::fs
