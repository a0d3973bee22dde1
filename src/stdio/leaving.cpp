// The standard streams are shared with other programs, so the process leaves them as it found them:
// blocking, and a terminal out of raw mode. That holds when a signal ends it, too.
#include <fcntl.h>
#include <unistd.h>
#include <uv.h>

#include <array>
#include <csignal>

#include "engine/bind.h"

namespace eddy {
namespace {

constexpr std::array kEndingSignals{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
constexpr int kSignalExitBase = 128;

// Of the whole process, since a signal handler reads it.
std::array<volatile sig_atomic_t, 3> wasBlocking{};

void restoreStreams() {
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
    if (wasBlocking[fd]) fcntl(fd, F_SETFL, fcntl(fd, F_GETFL) & ~O_NONBLOCK);
  }
  // A process in the background would be stopped for touching the terminal.
  sigset_t stop;
  sigemptyset(&stop);
  sigaddset(&stop, SIGTTOU);
  pthread_sigmask(SIG_BLOCK, &stop, nullptr);
  uv_tty_reset_mode();
}

void endBySignal(int number) {
  restoreStreams();
  raise(number);
  _exit(kSignalExitBase + number);  // Only PID 1 gets here: the kernel spares it the default action.
}

// With `overListeners`, JavaScript will not run again, so its listeners give way.
void obeySignals(bool overListeners) {
  for (const int number : kEndingSignals) {
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    if (action.sa_handler == SIG_IGN || (action.sa_handler != SIG_DFL && !overListeners)) continue;
    action = {};
    action.sa_handler = endBySignal;
    action.sa_flags = SA_RESETHAND | SA_NODEFER;
    sigaction(number, &action, nullptr);
  }
}

struct StreamGuard final : RealmState {
  explicit StreamGuard(Realm&) {}
  void onExit() override { restoreStreams(); }
};

// Call it before libuv is given the descriptor.
void guardStream(StreamGuard&, uint32_t fd) {
  if (fd < wasBlocking.size() && (fcntl(fd, F_GETFL) & O_NONBLOCK) == 0) wasBlocking[fd] = true;
  obeySignals(false);
}

}  // namespace

EDDY_MODULE(leaving, bind::function<&guardStream>("guardStream(fd)"),
            bind::function<&obeySignals>("obeySignals(overListeners)"));

}  // namespace eddy
