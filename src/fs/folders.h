// Operations on folders and whole trees.
#pragma once

#include <tuple>

#include "fs/types.h"

namespace eddy::fs {

// A folder's path from the root of the listing, and what it holds.
using Listing = std::vector<std::tuple<Name, Entries>>;

// Sorted within each folder. Folders come breadth first, and links to folders are entered.
Result<Listing> list(const Path& path, bool raw, bool recursive);
// What each of the folders holds, in one operation.
Result<std::vector<Entries>> listEach(const std::vector<Path>& paths, bool raw);
Result<OwnedFd> openFolder(const Path& path);
// The next entries of an open folder, in the system's order; none at its end.
Result<Entries> readFolder(int32_t fd, bool raw);

// If recursive, gives the first folder that it had to make.
Result<std::optional<std::string>> mkdir(const Path& path, uint32_t mode, bool recursive);
// Removes a file, or a folder with all that is in it. What has already gone is no error.
Result<void> removeTree(const Path& path);

}  // namespace eddy::fs
