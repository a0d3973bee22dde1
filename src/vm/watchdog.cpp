#include "vm/watchdog.h"

#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <mutex>
#include <vector>

#include "loop/loop.h"

namespace eddy::vm {
namespace {

// An event counter adds what is written to it, so each reason has a bit of its own.
constexpr eventfd_t kFinished = eventfd_t{1} << 32;
constexpr eventfd_t kInterrupted = 1;

// SIGINT belongs to the process, and goes to the newest watchdog that wants it.
class Interrupts {
 public:
  static void add(int fd) {
    const std::scoped_lock lock(mutex);
    listeners.push_back(fd);
    newest = fd;
    if (listeners.size() > 1) return;
    struct sigaction action{};
    action.sa_handler = [](int) { eventfd_write(newest, kInterrupted); };
    action.sa_flags = SA_RESTART;
    sigaction(SIGINT, &action, &before);
  }

  static void remove(int fd) {
    const std::scoped_lock lock(mutex);
    std::erase(listeners, fd);
    if (listeners.empty()) sigaction(SIGINT, &before, nullptr);
    newest = listeners.empty() ? -1 : listeners.back();
  }

 private:
  static inline std::mutex mutex;
  static inline std::vector<int> listeners;
  static inline std::atomic<int> newest = -1;
  static inline struct sigaction before{};
};

class Watchdog {
 public:
  enum class Verdict : uint8_t { kNone, kTimedOut, kInterrupted };

  Watchdog(v8::Isolate* isolate, const Limits& limits) : isolate_(isolate), limits_(limits) {}

  Result<void> start() {
    fd_ = eventfd(0, EFD_CLOEXEC);
    if (fd_ < 0) return systemError(-errno, "eventfd");
    const auto body = [](void* self) -> void* {
      static_cast<Watchdog*>(self)->watch();
      return nullptr;
    };
    if (const int error = pthread_create(&thread_, nullptr, body, this)) {
      close(fd_);
      return systemError(-error, "pthread_create");
    }
    if (limits_.breakOnSigint) Interrupts::add(fd_);
    return {};
  }

  Verdict finish() {
    if (limits_.breakOnSigint) Interrupts::remove(fd_);
    eventfd_write(fd_, kFinished);
    pthread_join(thread_, nullptr);
    close(fd_);
    return verdict_;
  }

 private:
  void watch() {
    pollfd event{.fd = fd_, .events = POLLIN};
    const int timeout = limits_.timeout ? static_cast<int>(std::min<uint32_t>(*limits_.timeout, INT32_MAX)) : -1;
    sigset_t all;  // A signal handled here would start the wait afresh.
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    eventfd_t reasons = 0;
    if (TEMP_FAILURE_RETRY(poll(&event, 1, timeout)) > 0) eventfd_read(fd_, &reasons);
    if (reasons == kFinished) return;
    verdict_ = reasons == 0 ? Verdict::kTimedOut : Verdict::kInterrupted;
    isolate_->TerminateExecution();
  }

  v8::Isolate* isolate_;
  Limits limits_;
  int fd_ = -1;
  pthread_t thread_{};
  Verdict verdict_ = Verdict::kNone;
};

}  // namespace

Result<Value> runWithin(Realm& realm, v8::Local<v8::Context> context, const Limits& limits,
                        const std::function<v8::MaybeLocal<v8::Value>()>& run) {
  v8::Isolate* isolate = realm.isolate();
  const auto runAll = [&]() -> Result<Value> {
    const v8::Context::Scope inside(context);
    const Realm::Running script(realm);
    Value result;
    if (!run().ToLocal(&result)) return alreadyThrown();
    if (v8::MicrotaskQueue* own = context->GetMicrotaskQueue(); own != realm.context()->GetMicrotaskQueue()) {
      own->PerformCheckpoint(isolate);
    }
    return result;
  };
  if (!limits.timeout && !limits.breakOnSigint) return runAll();

  Watchdog watchdog(isolate, limits);
  EDDY_TRY(watchdog.start());
  Result<Value> result = runAll();
  const Watchdog::Verdict verdict = watchdog.finish();
  if (verdict == Watchdog::Verdict::kNone) return result;
  if (Loop::of(realm).isStopping()) return alreadyThrown();
  isolate->CancelTerminateExecution();
  if (verdict == Watchdog::Verdict::kInterrupted) {
    return failure("ERR_SCRIPT_EXECUTION_INTERRUPTED", "Script execution was interrupted by `SIGINT`");
  }
  return failure("ERR_SCRIPT_EXECUTION_TIMEOUT",
                 "Script execution timed out after " + std::to_string(limits.timeout.value_or(0)) + "ms");
}

}  // namespace eddy::vm
