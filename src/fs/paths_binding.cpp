#include "fs/folders.h"
#include "fs/operation.h"
#include "fs/paths.h"

namespace eddy::fs {

EDDY_MODULE(paths, operation<&open>("open(path, flags, mode, done)"), operation<&access>("access(path, mode, done)"),
            operation<&exists>("exists(path, done)"), operation<&stat>("stat(path, follow, mustExist, done)"),
            operation<&statfs>("statfs(path, done)"), operation<&chmod>("chmod(path, mode, done)"),
            operation<&chown>("chown(path, user, group, follow, done)"),
            operation<&utimes>("utimes(path, accessed, modified, follow, done)"),
            operation<&truncate>("truncate(path, size, done)"), operation<&unlink>("unlink(path, done)"),
            operation<&rmdir>("rmdir(path, done)"), operation<&rename>("rename(from, to, done)"),
            operation<&link>("link(existing, path, done)"), operation<&symlink>("symlink(target, path, done)"),
            operation<&readlink>("readlink(path, raw, done)"),
            operation<&realpath>("realpath(path, raw, asLibrary, done)"),
            operation<&makeTemporaryFolder>("makeTemporaryFolder(prefix, raw, done)"),
            operation<&makeTemporaryFile>("makeTemporaryFile(prefix, raw, done)"),
            operation<&list>("list(path, raw, recursive, done)"), operation<&openFolder>("openFolder(path, done)"),
            operation<&readFolder>("readFolder(fd, raw, done)"),
            operation<&mkdir>("mkdir(path, mode, recursive, done)"), operation<&removeTree>("removeTree(path, done)"));

}  // namespace eddy::fs
