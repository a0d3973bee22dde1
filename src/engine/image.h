// What the forge makes at build time: V8's snapshot, and each file of lib/ with its code cache.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace eddy {

struct LibraryFile {
  std::string_view id;  // "stream/readable"
  std::string_view source;
  std::string_view codeCache;
};

struct Image {
  // Reads in place, and touches only the index, so that unused files are never paged in.
  static Image read(std::string_view bytes);
  std::string write() const;
  const LibraryFile* find(std::string_view id) const;

  std::string_view snapshot;
  std::vector<LibraryFile> files;  // Sorted by id.
};

}  // namespace eddy
