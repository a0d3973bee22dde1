// What the loaders ask of the disk, with as few system calls as can be.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>

#include "engine/error.h"

namespace eddy::modules {

Result<std::string> readWholeFile(const std::string& path, bool isManifest = false);

// Remembers folders, so that finding a file and its real path takes one lstat. Files and absences are
// never remembered: a program may write a module and then load it.
class FileTree {
 public:
  enum class Kind : uint8_t { kMissing, kFile, kFolder };
  struct Entry {
    Kind kind = Kind::kMissing;
    bool isLink = false;
  };

  // Paths are absolute and normal. The kind is that of what a link points at.
  Entry look(const std::string& path);
  bool isFolder(const std::string& path) { return look(path).kind == Kind::kFolder; }
  std::string realPath(const std::string& path, Entry entry);

 private:
  const std::string& realFolder(const std::string& path);

  std::unordered_map<std::string, Entry> folders_;
  std::unordered_map<std::string, std::string> realFolders_{{"/", "/"}};
};

}  // namespace eddy::modules
