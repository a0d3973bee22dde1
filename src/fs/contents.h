// Whole files, each read, written or copied in one operation.
#pragma once

#include <variant>

#include "engine/bytes.h"
#include "fs/types.h"

namespace eddy::fs {

constexpr size_t kLargestFile = INT32_MAX;
// The most that one system call moves, so that an abort is noticed soon.
constexpr size_t kChunkSize = 1 << 20;

// A descriptor is used from its position on, and left open.
using File = std::variant<int32_t, Path>;

struct Contents {
  OwnedBytes bytes;
  bool asText = false;  // It reaches JavaScript as a string, from UTF-8.
};

Result<Contents> readFile(const File& file, int32_t flags, bool asText);
Result<void> writeFile(const File& file, const Payload& payload, int32_t flags, uint32_t mode, bool flush);
// `mode` holds UV_FS_COPYFILE_* flags.
Result<void> copyFile(const Path& from, const Path& to, int32_t mode);

}  // namespace eddy::fs
