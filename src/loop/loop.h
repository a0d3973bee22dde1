// The event loop of one realm.
//
// lib/loop keeps the queues of ticks, timers and immediates, and publishes what it needs in `Schedule`.
// The loop reads that each time JavaScript returns, so scheduling never calls into native code.
#pragma once

#include <uv.h>

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "engine/bind.h"

namespace eddy {

struct Schedule {
  double ticksQueued;  // Also set while promise rejections wait to be reported.
  double immediates;
  double refedImmediates;
  double refedTimers;
  double nextTimerDue;  // On the clock of Loop::now, or 0.
  double tracking;      // Async ids are wanted.
  EDDY_RECORD(ticksQueued, immediates, refedImmediates, refedTimers, nextTimerDue, tracking)
};

enum class Phase : uint8_t { kStart, kTimers, kPoll, kCheck, kClose, kExit, kCount };

// What another thread may read of a loop's progress. Only the loop's thread writes it.
struct Pulse {
  // Counts each entry into JavaScript and each return from it, so it is odd while a callback runs.
  std::atomic<uint32_t> crossings = 0;
  std::atomic<Phase> phase = Phase::kStart;
  // On the clock of uv_hrtime; 0 until reached.
  std::atomic<uint64_t> created = 0, programStart = 0, loopStart = 0, loopExit = 0;

  void cross() { crossings.store(crossings.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed); }
};

// Names the phase for as long as it lives.
class InPhase {
 public:
  InPhase(Pulse& pulse, Phase phase) : pulse_(pulse), outer_(pulse.phase.load(std::memory_order_relaxed)) {
    pulse.phase.store(phase, std::memory_order_relaxed);
  }
  ~InPhase() { pulse_.phase.store(outer_, std::memory_order_relaxed); }
  InPhase(InPhase&&) = delete;

 private:
  Pulse& pulse_;
  Phase outer_;
};

using Task = std::move_only_function<void()>;

// The way to a loop from other threads. It may outlive the loop, and does not keep it alive.
class Mailbox {
 public:
  // Runs `task` on the loop's thread, in the poll phase. Once the loop has stopped, drops it and returns false.
  bool post(Task task);

 private:
  friend class Loop;

  std::mutex mutex_;
  std::vector<Task> tasks_;
  uv_async_t* wake_ = nullptr;
};

class Loop final : public RealmState {
 public:
  explicit Loop(Realm& realm);
  ~Loop() override;

  static Loop& of(Realm& realm) { return realm.state<Loop>(); }
  static Loop& of(const uv_loop_t* loop) { return *static_cast<Loop*>(loop->data); }

  // A negative error if the system refused a loop. Then this one must not be used.
  int startStatus() const { return startStatus_; }
  Realm& realm() const { return realm_; }
  uv_loop_t* uv() { return &uv_; }
  const Schedule& schedule() const { return schedule_; }
  Pulse& pulse() { return pulse_; }
  const std::shared_ptr<Mailbox>& mailbox() const { return mailbox_; }

  // Whole milliseconds since the loop was made, plus one.
  double now();

  // Starts the program and runs until it has nothing left to do. Ends through `exit`.
  void run();
  // Runs `task` in the check phase, before the immediates, and keeps the loop alive until then.
  void defer(Task task);
  // For work outside libuv that must keep the loop alive. Calls are counted.
  void ref();
  void unref();

  // Ends the process, unless an exit handler is set: then that is called, and the loop stops.
  void exit(int32_t code);
  void setExitHandler(std::move_only_function<void(int32_t)> handler) { exitHandler_ = std::move(handler); }
  bool endsProcess() const { return !exitHandler_; }
  // From any thread, while the loop exists: ends the running JavaScript, lets no more run, and makes `run` return.
  void stop();
  bool isStopping() const { return stopping_.load(std::memory_order_relaxed); }
  // After `run`: closes every handle, so that the realm can be freed.
  void tearDown();

  // Whether lib/ is told of each new handle and job: see origins.h.
  bool notesOrigins = false;

 private:
  friend class CallbackScope;

  void onStop() override;
  void onWake();
  void onCheck();
  void onTimer();
  void runEngineTasks();
  bool waitForEngineWork();
  void drainQueues();
  void followSchedule();

  Realm& realm_;
  Schedule& schedule_;
  Pulse pulse_;
  uv_loop_t uv_{};
  uv_async_t wake_{};
  uv_check_t check_{};
  uv_idle_t idle_{};  // Active while the poll must not block.
  uv_timer_t timer_{};
  uv_timer_t engineTimer_{};
  int startStatus_ = 0;
  uint64_t epoch_ = 0;
  double armedTimerDue_ = 0;
  bool timerIsRefed_ = false;
  bool idleIsActive_ = false;
  uint32_t refs_ = 0;
  uint32_t callbackDepth_ = 0;
  std::atomic<bool> stopping_ = false;
  std::vector<Task> deferred_;
  std::shared_ptr<Mailbox> mailbox_ = std::make_shared<Mailbox>();
  std::move_only_function<void(int32_t)> exitHandler_;
};

template <class Uv>
uv_handle_t* asHandle(Uv* handle) {
  return reinterpret_cast<uv_handle_t*>(handle);
}

}  // namespace eddy
