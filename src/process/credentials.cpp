// The process's user and groups, and replacing its program.
#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <unistd.h>

#include "engine/bind.h"
#include "io/gate.h"
#include "io/landlock.h"
#include "io/ring.h"

namespace eddy {
namespace {

// A number, or a name to look up.
using Id = std::variant<uint32_t, std::string>;

Failure unknown(const char* kind, const std::string& name) {
  return failure("ERR_UNKNOWN_CREDENTIAL", std::string(kind) + " identifier does not exist: " + name);
}

Result<void> check(int status, const char* syscall) {
  if (status == 0) return {};
  const int code = -errno;
  Failure failed = systemError(code, syscall);
  failed.error().message = errorName(code) + ", " + strerror(-code);
  return failed;
}

Result<uint32_t> userId(const Id& id) {
  if (const auto* number = std::get_if<uint32_t>(&id)) return *number;
  const passwd* user = getpwnam(std::get<std::string>(id).c_str());
  if (!user) return unknown("User", std::get<std::string>(id));
  return user->pw_uid;
}

Result<uint32_t> groupId(const Id& id) {
  if (const auto* number = std::get_if<uint32_t>(&id)) return *number;
  const group* found = getgrnam(std::get<std::string>(id).c_str());
  if (!found) return unknown("Group", std::get<std::string>(id));
  return found->gr_gid;
}

template <auto Resolve, auto Set, Literal Syscall>
Result<void> setId(const Id& id) {
  Ring::forbid();
  return Resolve(id).and_then([](uint32_t number) { return check(Set(number), Syscall.text); });
}

std::vector<uint32_t> groups() {
  std::vector<uint32_t> ids(std::max(getgroups(0, nullptr), 0));
  ids.resize(std::max(getgroups(static_cast<int>(ids.size()), ids.data()), 0));
  if (!std::ranges::contains(ids, getegid())) ids.push_back(getegid());
  return ids;
}

Result<void> setGroups(const std::vector<Id>& wanted) {
  Ring::forbid();
  std::vector<gid_t> ids;
  for (const Id& id : wanted) EDDY_TRY(groupId(id).transform([&](uint32_t number) { ids.push_back(number); }));
  return check(setgroups(ids.size(), ids.data()), "setgroups");
}

Result<void> initGroups(const Id& user, const Id& extraGroup) {
  Ring::forbid();
  const Result<uint32_t> extra = groupId(extraGroup);
  EDDY_TRY(extra);
  if (const auto* name = std::get_if<std::string>(&user)) return check(initgroups(name->c_str(), *extra), "initgroups");
  const passwd* found = getpwuid(std::get<uint32_t>(user));
  if (!found) return unknown("User", std::to_string(std::get<uint32_t>(user)));
  return check(initgroups(found->pw_name, *extra), "initgroups");
}

std::vector<char*> pointersTo(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& each : strings) pointers.push_back(each.data());
  pointers.push_back(nullptr);
  return pointers;
}

Result<void> execute(Realm& realm, const std::string& path, std::vector<std::string> arguments,
                     std::vector<std::string> environment) {
  EDDY_TRY(gate::admit(gate::Right::kSpawn, path));
  if (!landlock::enter(landlock::makeRuleset(landlock::Fit::kNarrow))) return systemError(-errno, "execve");
  realm.prepareForExit();
  for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) fcntl(fd, F_SETFD, 0);
  execve(path.c_str(), pointersTo(arguments).data(), pointersTo(environment).data());
  return fileError(-errno, "execve", path.c_str());
}

}  // namespace

EDDY_MODULE(credentials, bind::function<&getuid>("getuid()"), bind::function<&geteuid>("geteuid()"),
            bind::function<&getgid>("getgid()"), bind::function<&getegid>("getegid()"),
            bind::function<&setId<userId, setuid, "setuid">>("setuid(id)"),
            bind::function<&setId<userId, seteuid, "seteuid">>("seteuid(id)"),
            bind::function<&setId<groupId, setgid, "setgid">>("setgid(id)"),
            bind::function<&setId<groupId, setegid, "setegid">>("setegid(id)"), bind::function<&groups>("getgroups()"),
            bind::function<&setGroups>("setgroups(groups)"),
            bind::function<&initGroups>("initgroups(user, extraGroup)"),
            bind::function<&execute>("execute(path, args, environment)"));

}  // namespace eddy
