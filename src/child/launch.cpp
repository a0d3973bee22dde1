#include "child/launch.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <memory>
#include <mutex>
#include <ranges>
#include <set>

#include "io/landlock.h"

namespace eddy {
namespace {

constexpr size_t kStackSize = 32 * 1024;
constexpr int kStandardStreams = 3;
constexpr long kCloseRange = 436;  // The build's C library is older than this call.

// Children belong to the whole process, whichever thread started them.
struct Family {
  // If the program that started us ignored SIGCHLD, the kernel would discard our children's exit codes.
  Family() {
    struct sigaction action{};
    if (sigaction(SIGCHLD, nullptr, &action) == 0 && action.sa_handler == SIG_IGN) signal(SIGCHLD, SIG_DFL);
  }

  std::mutex mutex;
  std::set<pid_t> children;
};

Family& family() {
  static auto* const instance = new Family;
  return *instance;
}

// All that the child needs, made beforehand: it runs in our memory, so it must not allocate or lock.
struct Plan {
  const Command& command;
  std::vector<std::string> candidates;
  std::vector<const char*> arguments;  // With a spare slot in front, for a shell.
  std::vector<const char*> environment;
  std::vector<int> sources;
  OwnedFd ruleset;
  int error = 0;
};

std::vector<std::string> candidatesFor(const Command& command) {
  if (command.file.empty() || command.file.contains('/')) return {command.file};
  constexpr std::string_view kPrefix = "PATH=";
  const auto path = std::ranges::find_if(command.environment, [&](auto& entry) { return entry.starts_with(kPrefix); });
  const std::string_view folders =
      path == command.environment.end() ? "/bin:/usr/bin" : std::string_view(*path).substr(kPrefix.size());
  std::vector<std::string> candidates;
  for (const auto folder : std::views::split(folders, ':')) {
    candidates.push_back((folder.empty() ? "." : std::string(std::string_view(folder))) + "/" + command.file);
  }
  if (candidates.empty()) candidates.push_back(command.file);
  return candidates;
}

void appendPointers(const std::vector<std::string>& strings, std::vector<const char*>& out) {
  for (const std::string& text : strings) out.push_back(text.c_str());
  out.push_back(nullptr);
}

bool arrangeDescriptors(std::vector<int>& sources) {
  const int count = static_cast<int>(sources.size());
  // A source below its target would be overwritten before its turn, so it first moves out of the way.
  for (int target = 0; target < count; target++) {
    int& source = sources[target];
    if (source < 0 || source >= target) continue;
    source = fcntl(source, F_DUPFD_CLOEXEC, count);
    if (source < 0) return false;
  }
  for (int target = 0; target < count; target++) {
    int source = sources[target];
    if (source < 0) {
      close(target);
      if (target >= kStandardStreams) continue;
      source = open("/dev/null", target == STDIN_FILENO ? O_RDONLY : O_RDWR);  // It gets the number just freed.
    }
    if (source < 0 || (source == target ? fcntl(target, F_SETFD, 0) : dup2(source, target)) < 0) return false;
    // Programs expect their standard streams to block.
    if (target < kStandardStreams) fcntl(target, F_SETFL, fcntl(target, F_GETFL) & ~O_NONBLOCK);
  }
  syscall(kCloseRange, count, ~0U, 0);
  return true;
}

// The C library's versions would signal the parent's threads to change theirs too.
bool changeIdentity(const Command& command) {
  if (command.uid || command.gid) syscall(SYS_setgroups, 0, nullptr);
  return (!command.gid || syscall(SYS_setgid, *command.gid) == 0) &&
         (!command.uid || syscall(SYS_setuid, *command.uid) == 0);
}

void resetSignals() {
  for (int number = 1; number <= SIGSYS; number++) signal(number, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
}

// Returns only on failure, with the error to report.
int execute(Plan& plan) {
  const auto run = [&](const char* file, const char** arguments) {
    execve(file, const_cast<char**>(arguments), const_cast<char**>(plan.environment.data()));
  };
  bool wasDenied = false;
  for (const std::string& file : plan.candidates) {
    run(file.c_str(), &plan.arguments[1]);
    if (errno == ENOEXEC) {  // A script with no "#!" line.
      plan.arguments[0] = "/bin/sh";
      plan.arguments[1] = file.c_str();
      run(plan.arguments[0], plan.arguments.data());
      break;
    }
    wasDenied |= errno == EACCES;
    if (errno != EACCES && errno != ENOENT && errno != ENOTDIR) return errno;
  }
  return wasDenied ? EACCES : errno;
}

[[gnu::no_sanitize_address]] int becomeChild(void* opaque) {
  Plan& plan = *static_cast<Plan*>(opaque);
  const Command& command = plan.command;
  if (command.detached) setsid();
  const bool isReady = landlock::enter(plan.ruleset) && arrangeDescriptors(plan.sources) &&
                       (command.directory.empty() || chdir(command.directory.c_str()) == 0) && changeIdentity(command);
  if (isReady) resetSignals();
  plan.error = isReady ? execute(plan) : errno;
  return 127;
}

// Socket pairs, as in Node, so that either side can use any of them in both directions.
int32_t makePipes(Plan& plan, std::vector<OwnedFd>& ours, std::vector<OwnedFd>& theirs) {
  plan.sources.assign(plan.command.stdio.begin(), plan.command.stdio.end());
  plan.sources.resize(std::max<size_t>(plan.sources.size(), kStandardStreams), Command::kIgnore);
  std::vector<OwnedFd> made(plan.command.stdio.size());
  for (size_t i = 0; i < made.size(); i++) {
    if (plan.sources[i] != Command::kPipe) continue;
    std::array<int, 2> pair{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair.data()) < 0) return -errno;
    made[i] = OwnedFd(pair[0]);
    plan.sources[i] = theirs.emplace_back(pair[1]).get();
  }
  ours = std::move(made);
  return 0;
}

}  // namespace

Child::~Child() { disown(); }

int32_t Child::launch(const Command& command, std::vector<OwnedFd>& pipes) {
  Plan plan{.command = command, .candidates = candidatesFor(command), .arguments = {nullptr}};
  plan.ruleset = landlock::makeRuleset(landlock::Fit::kNarrow);
  appendPointers(command.arguments, plan.arguments);
  plan.arguments.push_back(nullptr);  // The shell's list ends too, if there were no arguments.
  appendPointers(command.environment, plan.environment);
  std::vector<OwnedFd> childEnds;
  if (const int32_t status = makePipes(plan, pipes, childEnds); status < 0) return status;

  const auto stack = std::make_unique_for_overwrite<char[]>(kStackSize);
  // None of our signal handlers may run in the child.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  {
    const std::scoped_lock lock(family().mutex);
    int pidfd = -1;
    // This thread sleeps until the child has called exec or has ended.
    const pid_t pid =
        clone(becomeChild, &stack[kStackSize], CLONE_VM | CLONE_VFORK | CLONE_PIDFD | SIGCHLD, &plan, &pidfd);
    if (pid < 0) {
      plan.error = errno;
    } else if (pidfd_ = OwnedFd(pidfd); plan.error != 0) {
      waitpid(pid, nullptr, 0);
    } else {
      family().children.insert(pid_ = pid);
      isReaped_ = false;
    }
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return -plan.error;
}

// Until it is reaped, no other process can have its id.
int32_t Child::kill(int32_t signal) const {
  if (isReaped_) return -ESRCH;
  return ::kill(pid_, signal) < 0 ? -errno : 0;
}

Ending Child::reap() {
  int status = 0;
  attempt([&] { return waitpid(pid_, &status, 0); });
  disown();
  return WIFSIGNALED(status) ? Ending{.signal = WTERMSIG(status)} : Ending{.code = WEXITSTATUS(status)};
}

void Child::disown() {
  if (std::exchange(isReaped_, true)) return;
  const std::scoped_lock lock(family().mutex);
  family().children.erase(pid_);
}

bool Child::reapOrphans() {
  const std::scoped_lock lock(family().mutex);
  while (true) {
    siginfo_t ended{};
    if (waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) < 0 || ended.si_pid == 0) return true;
    if (family().children.contains(ended.si_pid)) return false;
    waitpid(ended.si_pid, nullptr, WNOHANG);
  }
}

}  // namespace eddy
