#include "modules/file_tree.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdlib>

#include "io/path_gate.h"
#include "modules/paths.h"

namespace eddy::modules {

Result<std::string> readWholeFile(const std::string& path, bool isManifest) {
  if (path.contains('\0')) return fileError(-ENOENT, "open", path.c_str());
  const Result<OwnedFd> file = isManifest ? gate::openManifest(path) : gate::open(path, O_RDONLY);
  if (!file) return Failure(file.error());
  const int fd = file->get();
  struct stat status{};
  fstat(fd, &status);
  // A pipe has no size, and is read until it ends.
  const bool isSized = S_ISREG(status.st_mode) && status.st_size > 0;
  const size_t step = isSized ? status.st_size : 1 << 16;
  std::string text;
  ssize_t count = 0;
  do {
    const size_t used = text.size();
    text.resize_and_overwrite(used + step, [&](char* data, size_t) {
      count = TEMP_FAILURE_RETRY(read(fd, data + used, step));
      return used + std::max<ssize_t>(count, 0);
    });
  } while (count > 0 && !(isSized && text.size() >= step));
  if (count < 0) return fileError(-errno, "read");
  return text;
}

FileTree::Entry FileTree::look(const std::string& path) {
  if (const auto known = folders_.find(path); known != folders_.end()) return known->second;
  struct stat status{};
  if (path.contains('\0') || lstat(path.c_str(), &status) != 0) return {};
  const bool isLink = S_ISLNK(status.st_mode);
  if (isLink && stat(path.c_str(), &status) != 0) return {};
  if (!S_ISDIR(status.st_mode)) return {Kind::kFile, isLink};
  return folders_[path] = {Kind::kFolder, isLink};
}

std::string FileTree::realPath(const std::string& path, Entry entry) {
  if (!entry.isLink) return childOf(realFolder(std::string(folderOf(path))), baseName(path));
  std::array<char, PATH_MAX> real;
  return realpath(path.c_str(), real.data()) ? real.data() : path;
}

const std::string& FileTree::realFolder(const std::string& path) {
  if (const auto known = realFolders_.find(path); known != realFolders_.end()) return known->second;
  std::string real = realPath(path, look(path));
  return realFolders_[path] = std::move(real);
}

}  // namespace eddy::modules
