// What the file operations take and give. Each owns its data, so an operation can run on any thread.
#pragma once

#include <sys/stat.h>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/error.h"
#include "io/owned_fd.h"

namespace eddy::fs {

// Any bytes: a name need not be UTF-8.
struct Path : std::string {
  Path() = default;
  Path(std::string text) : std::string(std::move(text)) {}
};

// A name on its way out. A raw one reaches JavaScript with a character for each byte.
struct Name {
  std::string bytes;
  bool raw = false;
};

// Where a read or write takes place.
struct Offset {
  int64_t next() const { return value < 0 ? -1 : value + static_cast<int64_t>(moved); }

  int64_t value = -1;  // Negative for the descriptor's own position.
  size_t moved = 0;    // By earlier attempts at the same call.
};

// Memory that only the kernel touches. So it may be a resizable buffer's: if that shrinks, the call fails.
struct Region {
  std::shared_ptr<void> owner;
  std::span<uint8_t> bytes;
};

// Bytes to write: a string's UTF-8, or a region.
struct Payload {
  std::span<const uint8_t> bytes() const {
    if (region.owner) return region.bytes;
    return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
  }

  std::string text;
  Region region;
};

// A descriptor that the program gives up.
struct Closing {
  int32_t fd = -1;
};

struct Status : statx {};
constexpr unsigned kStatusMask = STATX_BASIC_STATS | STATX_BTIME;

// `kinds` has a character for each name: its code is a UV_DIRENT_* constant.
struct Entries {
  std::vector<std::string> names;
  std::string kinds;
  bool raw = false;
};

inline Result<void> outcome(int64_t status, const char* syscall, const char* path = nullptr,
                            const char* dest = nullptr) {
  if (status < 0) return fileError(static_cast<int>(status), syscall, path, dest);
  return {};
}

}  // namespace eddy::fs
