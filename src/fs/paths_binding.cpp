#include "fs/at_once.h"
#include "fs/folders.h"
#include "fs/operation.h"
#include "fs/paths.h"

namespace eddy::fs {

EDDY_MODULE(paths, look<&open, "open(path, flags, mode, done)", &openAtOnce>(),
            look<&access, "access(path, mode, done)", &accessAtOnce>(), look<&exists, "exists(path, done)">(),
            look<&stat, "stat(path, follow, mustExist, done)", &statAtOnce>(), look<&statfs, "statfs(path, done)">(),
            change<&chmod, "chmod(path, mode, done)">(), change<&chown, "chown(path, user, group, follow, done)">(),
            change<&utimes, "utimes(path, accessed, modified, follow, done)">(),
            change<&truncate, "truncate(path, size, done)">(), change<&unlink, "unlink(path, done)">(),
            change<&rmdir, "rmdir(path, done)">(), change<&rename, "rename(from, to, done)">(),
            change<&link, "link(existing, path, done)">(), change<&symlink, "symlink(target, path, done)">(),
            look<&readlink, "readlink(path, raw, done)">(), look<&realpath, "realpath(path, raw, asLibrary, done)">(),
            change<&makeTemporaryFolder, "makeTemporaryFolder(prefix, raw, done)">(),
            change<&makeTemporaryFile, "makeTemporaryFile(prefix, raw, done)">(),
            look<&list, "list(path, raw, recursive, done)">(), look<&listEach, "listEach(paths, raw, done)">(),
            look<&openFolder, "openFolder(path, done)">(), look<&readFolder, "readFolder(fd, raw, done)">(),
            change<&mkdir, "mkdir(path, mode, recursive, done)">(), change<&removeTree, "removeTree(path, done)">());

}  // namespace eddy::fs
