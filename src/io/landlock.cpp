#include "io/landlock.h"

#include <fcntl.h>
#include <link.h>
#include <sys/prctl.h>
#include <sys/stat.h>

#include <cstdlib>
#include <filesystem>

#include "io/enforcement.h"

namespace eddy::landlock {
namespace {

using gate::Right;

// The kernel's ABI, which is newer than the C library's headers.
constexpr long kCreateRuleset = 444, kAddRule = 445, kRestrictSelf = 446;
constexpr uint32_t kAskVersion = 1, kPathBeneath = 1;
constexpr uint64_t kWriteFile = 1 << 1, kReadFile = 1 << 2, kReadFolder = 1 << 3;
constexpr uint64_t kRemoveAndMake = 0x1ff0, kMove = 1 << 13, kTruncate = 1 << 14;

struct [[gnu::packed]] PathBeneath {
  uint64_t allowed;
  int32_t fd;
};

constexpr uint64_t kReading = kReadFile | kReadFolder;
constexpr uint64_t kWriting = kWriteFile | kRemoveAndMake | kMove | kTruncate;

// Not all of /usr or /etc: programs and their secrets live there too.
constexpr const char* kSystemReadable[] = {"/bin",
                                           "/sbin",
                                           "/lib",
                                           "/lib64",
                                           "/usr/bin",
                                           "/usr/sbin",
                                           "/usr/lib",
                                           "/usr/lib64",
                                           "/usr/libexec",
                                           "/usr/share",
                                           "/usr/local/bin",
                                           "/usr/local/lib",
                                           "/usr/local/libexec",
                                           "/etc/ld.so.cache",
                                           "/etc/localtime",
                                           "/etc/timezone",
                                           "/etc/nsswitch.conf",
                                           "/etc/resolv.conf",
                                           "/etc/hosts",
                                           "/etc/host.conf",
                                           "/etc/gai.conf",
                                           "/etc/services",
                                           "/etc/passwd",
                                           "/etc/group",
                                           "/etc/ssl/certs",
                                           "/etc/ssl/cert.pem",
                                           "/etc/ssl/ca-bundle.pem",
                                           "/etc/ssl/openssl.cnf",
                                           "/etc/pki/tls/certs/ca-bundle.crt",
                                           "/proc",
                                           "/proc/self/exe",
                                           "/sys/fs/cgroup",
                                           "/sys/devices/system/cpu",
                                           "/dev/zero",
                                           "/dev/random",
                                           "/dev/urandom"};
constexpr const char* kSystemWritable[] = {"/dev/null", "/dev/tty"};

// Read before any program runs, so that none can name a file of its choice.
const std::vector<std::string> kTrustFiles = [] {
  std::vector<std::string> files;
  for (const char* variable : {"NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE"}) {
    if (const char* file = std::getenv(variable)) files.emplace_back(file);
  }
  return files;
}();

class Builder {
 public:
  Builder(uint64_t handled, Fit fit)
      : ruleset(static_cast<int>(attempt([&] { return syscall(kCreateRuleset, &handled, sizeof handled, 0); }))),
        handled_(handled),
        fit_(fit) {}

  // False if nothing is there.
  bool allow(const std::string& path, uint64_t access) const {
    return allow(OwnedFd(::open(path.c_str(), O_PATH | O_CLOEXEC)), access);
  }

  void allow(const gate::PathGrant& grant, uint64_t access) const {
    std::filesystem::path folder = std::filesystem::path(grant.path).parent_path();
    if (fit_ == Fit::kWide) {
      while (!allowReal(folder, access) && folder.has_relative_path()) folder = folder.parent_path();
      return;
    }
    if (!grant.isPrefix && allowReal(grant.path, access)) return;
    std::error_code error;
    for (std::filesystem::directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
      if (grant.covers(at->path().native())) allowReal(at->path(), access);
    }
  }

  // A link that has appeared in a granted path since it was resolved must not carry the grant elsewhere.
  bool allowReal(const std::string& path, uint64_t access) const { return allow(gate::openWithoutLinks(path), access); }

  OwnedFd ruleset;

 private:
  bool allow(const OwnedFd& place, uint64_t access) const {
    struct stat status{};
    if (!place || fstat(place.get(), &status) != 0) return false;
    if (S_ISDIR(status.st_mode) && access == kReadFile) return false;
    if (!S_ISDIR(status.st_mode)) access &= kReadFile | kWriteFile | kTruncate;
    const PathBeneath rule{access & handled_, place.get()};
    // If this fails, less is allowed, never more.
    if (rule.allowed != 0) syscall(kAddRule, ruleset.get(), kPathBeneath, &rule, 0);
    return true;
  }

  uint64_t handled_;
  Fit fit_;
};

void allowSystemFiles(const Builder& builder) {
  for (const char* path : kSystemReadable) builder.allow(path, kReading);
  for (const char* path : kSystemWritable) builder.allow(path, kReadFile | kWriteFile | kTruncate);
  for (const std::string& path : kTrustFiles) builder.allow(path, kReadFile);
  // Eddy's own libraries, so that it can start another Eddy.
  const auto allowLibrary = [](dl_phdr_info* library, size_t, void* data) {
    static_cast<const Builder*>(data)->allow(library->dlpi_name, kReadFile);
    return 0;
  };
  dl_iterate_phdr(allowLibrary, const_cast<Builder*>(&builder));
}

}  // namespace

OwnedFd makeRuleset(Fit fit) {
  if (!gate::isEnforcing()) return {};
  gate::Rules rules;
  gate::readRules([&](const gate::Rules& present) { rules = present; });
  const bool readsAll = rules.allowsAll(Right::kRead);
  const bool writesAll = rules.allowsAll(Right::kWrite);
  // The first version cannot allow a file to move between folders.
  const long version = syscall(kCreateRuleset, nullptr, 0, kAskVersion);
  if (version < 2 || (readsAll && writesAll)) return {};

  const uint64_t wanted = kMove | (readsAll ? 0 : kReading) | (writesAll ? 0 : kWriting);
  Builder builder(version < 3 ? wanted & ~kTruncate : wanted, fit);
  if (writesAll) builder.allow("/", kMove);
  for (const gate::PathGrant& grant : rules.readable) builder.allow(grant, kReading);
  for (const gate::PathGrant& grant : rules.writable) builder.allow(grant, kWriting);
  for (const std::string& manifest : rules.manifests) builder.allowReal(manifest, kReadFile);
  allowSystemFiles(builder);
  return std::move(builder.ruleset);
}

bool enter(const OwnedFd& ruleset) {
  if (ruleset.get() == -1) return true;
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && syscall(kRestrictSelf, ruleset.get(), 0) == 0;
}

}  // namespace eddy::landlock
