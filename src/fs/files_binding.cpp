#include "fs/at_once.h"
#include "fs/descriptors.h"
#include "fs/operation.h"
#include "fs/ring_steps.h"

namespace eddy::fs {

EDDY_MODULE(files, bind::shared<StatusFields>("status"), look<&close, "close(fd, done)", &closeAtOnce>(),
            look<&read, "read(fd, into, start, length, offset, done)", &readAtOnce, ReadSteps>(),
            look<&readMany, "readMany(fd, into, offset, done)">(),
            change<&write, "write(fd, from, start, length, offset, done)", WriteSteps>(),
            change<&writeMany, "writeMany(fd, from, offset, done)">(), look<&fstat, "fstat(fd, done)", &fstatAtOnce>(),
            change<&fsync, "fsync(fd, done)">(), change<&fdatasync, "fdatasync(fd, done)">(),
            change<&ftruncate, "ftruncate(fd, size, done)">(), change<&fchmod, "fchmod(fd, mode, done)">(),
            change<&fchown, "fchown(fd, user, group, done)">(),
            change<&futimes, "futimes(fd, accessed, modified, done)">(),
            look<&readFile, "readFile(file, flags, asText, done)", &readFileAtOnce, ReadFileSteps>(),
            change<&writeFile, "writeFile(file, payload, flags, mode, flush, done)">(),
            change<&copyFile, "copyFile(from, to, mode, done)">());

}  // namespace eddy::fs
