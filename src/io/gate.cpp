#include "io/gate.h"

#include <fcntl.h>

#include <array>
#include <atomic>
#include <mutex>
#include <shared_mutex>

#include "io/enforcement.h"
#include "io/path_gate.h"
#include "io/real_path.h"

namespace eddy::gate {
namespace {

constexpr std::array<RightNames, std::to_underlying(Right::kCount)> kNames{{
    {"FileSystemRead", "--allow-fs-read", "fs.read"},
    {"FileSystemWrite", "--allow-fs-write", "fs.write"},
    {"Net", "--allow-net", "net"},
    {"ChildProcess", "--allow-child-process", "child"},
    {"WorkerThreads", "--allow-worker", "worker"},
    {"Addon", "--allow-addons", "addon"},
    {"Inspector", "--allow-inspector", "inspector"},
    {"WASI", "--allow-wasi", "wasi"},
}};

struct Guarded {
  std::shared_mutex mutex;
  Rules rules;
};

Guarded* enforced = nullptr;  // Never freed: other threads ask until the process ends.
std::atomic<void (*)(Right, std::string_view)> denialObserver = nullptr;

Result<void> require(Right right, std::string_view resource, auto test) {
  bool isAllowed = !enforced;
  readRules([&](const Rules& rules) { isAllowed = rules.allowsAll(right) || test(rules); });
  if (!isAllowed) return deny(right, resource);
  return {};
}

Failure accessDenied(std::string message, const char* permission, std::string_view resource) {
  Failure denied = failure("ERR_ACCESS_DENIED", std::move(message));
  denied.error().properties.emplace_back("permission", permission);
  denied.error().properties.emplace_back("resource", std::string(resource));
  return denied;
}

}  // namespace

bool isEnforcing() { return enforced != nullptr; }

void enforce(Rules rules) { enforced = new Guarded{.rules = std::move(rules)}; }

void readRules(const std::function<void(const Rules&)>& read) {
  if (!enforced) return;
  const std::shared_lock lock(enforced->mutex);
  read(enforced->rules);
}

void shrinkRules(const std::function<void(Rules&)>& shrink) {
  if (!enforced) return;
  const std::scoped_lock lock(enforced->mutex);
  shrink(enforced->rules);
}

const RightNames& namesOf(Right right) { return kNames[std::to_underlying(right)]; }

void observeDenials(void (*observer)(Right, std::string_view)) { denialObserver = observer; }

Failure deny(Right right, std::string_view resource) {
  if (const auto observer = denialObserver.load()) observer(right, resource);
  const RightNames& names = namesOf(right);
  return accessDenied(
      std::string("Access to this API has been restricted. Use ") + names.flag + " to manage permissions.",
      names.permission, resource);
}

PathGrant resolveGrant(std::string_view pattern) {
  const size_t star = pattern.find('*');
  if (star == std::string_view::npos) return {findRealPath(pattern).path};
  const size_t nameStart = pattern.rfind('/', star) + 1;
  const std::string folder = findRealPath(nameStart == 0 ? "." : pattern.substr(0, nameStart)).path;
  if (nameStart == star) return {folder};
  return {(folder == "/" ? "" : folder) + '/' + std::string(pattern.substr(nameStart, star - nameStart)), true};
}

std::string resolveSocket(std::string_view path) {
  return path.starts_with('\0') ? '@' + std::string(path.substr(1)) : findRealPath(path).path;
}

Result<void> admit(Right right, std::string_view resource) {
  // The system would stop reading at a NUL, and so act on another name than the one admitted.
  if (right != Right::kNetwork && resource.contains('\0')) {
    return typeError("ERR_INVALID_ARG_VALUE", "A path must not contain null bytes");
  }
  if (!enforced) return {};
  if (right == Right::kRead || right == Right::kWrite) {
    const std::string path(resource);
    EDDY_TRY(locate(right == Right::kRead ? Use::kRead : Use::kWrite, path, Links::kFollow));
    return {};
  }
  const std::optional<HostGrant> host = right == Right::kNetwork ? HostGrant::parse(resource) : std::nullopt;
  return require(right, resource, [&](const Rules& rules) { return host && rules.allowsHost(*host); });
}

Result<void> admitSocketPath(std::string_view path, bool binds) {
  if (!enforced) return {};
  const std::string name = resolveSocket(path);
  EDDY_TRY(require(Right::kNetwork, path, [&](const Rules& rules) { return rules.sockets.contains(name); }));
  return binds && !path.starts_with('\0') ? admit(Right::kWrite, path) : Result<void>();
}

Result<void> admitSomeNetwork() {
  return require(Right::kNetwork, "", [](const Rules& rules) { return !rules.hosts.empty(); });
}

Result<void> admitChange(int fd) {
  // A descriptor that is not open is left to fail as such.
  return require(Right::kWrite, "", [&](const Rules&) { return (fcntl(fd, F_GETFL) & O_ACCMODE) != O_RDONLY; });
}

Result<void> admitSymlink() {
  bool isAllowed = true;
  readRules([&](const Rules& rules) { isAllowed = rules.allowsAll(Right::kRead) && rules.allowsAll(Right::kWrite); });
  if (isAllowed) return {};
  return accessDenied(
      "fs.symlink API requires full fs.read and fs.write permissions. Use --allow-fs-read=* and --allow-fs-write=*.",
      "", "");
}

void noteAddresses(std::string_view name, std::span<const std::string> addresses) {
  const std::optional<HostGrant> asked = enforced ? HostGrant::parse(name) : std::nullopt;
  if (!asked) return;
  const std::scoped_lock lock(enforced->mutex);
  if (enforced->rules.allowsAll(Right::kNetwork)) return;
  for (const std::string& address : addresses) {
    if (const auto found = HostGrant::parse(address)) enforced->rules.namesByAddress[found->host].insert(asked->host);
  }
}

}  // namespace eddy::gate
