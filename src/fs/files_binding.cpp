#include "fs/descriptors.h"
#include "fs/operation.h"

namespace eddy::fs {

EDDY_MODULE(files, bind::shared<StatusFields>("status"), operation<&close>("close(fd, done)"),
            operation<&read>("read(fd, into, start, length, offset, done)"),
            operation<&readMany>("readMany(fd, into, offset, done)"),
            operation<&write>("write(fd, from, start, length, offset, done)"),
            operation<&writeMany>("writeMany(fd, from, offset, done)"), operation<&fstat>("fstat(fd, done)"),
            operation<&fsync>("fsync(fd, done)"), operation<&fdatasync>("fdatasync(fd, done)"),
            operation<&ftruncate>("ftruncate(fd, size, done)"), operation<&fchmod>("fchmod(fd, mode, done)"),
            operation<&fchown>("fchown(fd, user, group, done)"),
            operation<&futimes>("futimes(fd, accessed, modified, done)"),
            operation<&readFile>("readFile(file, flags, asText, done)"),
            operation<&writeFile>("writeFile(file, payload, flags, mode, flush, done)"),
            operation<&copyFile>("copyFile(from, to, mode, done)"));

}  // namespace eddy::fs
