// The gate for paths. It hands back a place rather than a yes, so that what it checked is what gets used.
//
//   const Result<Place> place = locate(Use::kWrite, path, Links::kKeep);
//   place->act([](const Place& at) { return unlinkat(at.folder(), at.name(), 0); });
#pragma once

#include <fcntl.h>

#include <string>

#include "engine/error.h"
#include "io/owned_fd.h"

namespace eddy::gate {

enum class Use : uint8_t { kRead = 1, kWrite = 2, kBoth = 3 };
// What a call does if the last part of its path is a symbolic link.
enum class Links : uint8_t { kFollow, kKeep };

// The arguments for a call of the *at family.
class Place {
 public:
  // The path as it is, which must outlive the place.
  Place(const std::string& path, Links links) : given_(path.c_str()), links_(links) {}
  // A name in an open folder. If `folder` is an errno, every act fails with it.
  Place(OwnedFd folder, std::string name) : folder_(std::move(folder)), name_(std::move(name)) {}

  int folder() const { return given_ ? AT_FDCWD : folder_.get(); }
  const char* name() const { return given_ ? given_ : name_.c_str(); }
  int atFlags() const { return links_ == Links::kKeep ? AT_SYMLINK_NOFOLLOW : 0; }

  // These return a result or a negative errno.
  int act(auto call) const {
    if (!given_ && !folder_) return folder_.get();
    return static_cast<int>(attempt([&] { return call(*this); }));
  }
  int open(int flags, mode_t mode = 0) const;

 private:
  const char* given_ = nullptr;
  OwnedFd folder_;
  std::string name_;
  Links links_ = Links::kKeep;
};

// Fails only if the path is refused.
Result<Place> locate(Use use, const std::string& path, Links links);
Result<Place> locate(Use use, std::string&& path, Links links) = delete;

// open(2) with O_CLOEXEC, for the use that `flags` imply. An error names `syscall` and the path.
Result<OwnedFd> open(const std::string& path, int flags, mode_t mode = 0666, const char* syscall = "open");

// For the module resolver, which may also read the package.json files above a readable path.
Result<OwnedFd> openManifest(const std::string& path);
// For reading, and only if the kernel can resolve the path without waiting. Never under the permission model.
OwnedFd openCached(const std::string& path, int flags);

}  // namespace eddy::gate
