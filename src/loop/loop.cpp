#include "loop/loop.h"

#include <unistd.h>

#include <cstdio>

#include "engine/platform.h"
#include "loop/callback_scope.h"
#include "loop/uncaught.h"

namespace eddy {
namespace {

using Start = bind::Callback<"start()", void()>;
using RunTicks = bind::Callback<"runTicks()", void()>;
using RunTimers = bind::Callback<"runTimers(now)", void(double)>;
using RunImmediates = bind::Callback<"runImmediates()", void()>;
using BeforeExit = bind::Callback<"beforeExit()", void()>;
using Finish = bind::Callback<"finish()", void()>;

template <auto Method, class Uv>
void onLoop(Uv* handle) {
  (Loop::of(handle->loop).*Method)();
}

void runMicrotasks(Realm& realm) {
  const Realm::Running script(realm);
  realm.isolate()->PerformMicrotaskCheckpoint();
}

void enqueueMicrotask(Realm& realm, v8::Local<v8::Function> task) { realm.isolate()->EnqueueMicrotask(task); }
int64_t now(Loop& loop) { return static_cast<int64_t>(loop.now()); }

// Unlike an immediate, this is no resource of async_hooks.
void defer(Loop& loop, v8::Local<v8::Function> task) {
  loop.defer([&loop, kept = v8::Global<v8::Function>(loop.realm().isolate(), task)] {
    v8::Isolate* isolate = loop.realm().isolate();
    if (const CallbackScope scope{loop}) {
      std::ignore = kept.Get(isolate)->Call(loop.realm().context(), v8::Undefined(isolate), 0, nullptr);
    }
  });
}

void exit(Loop& loop, int32_t code) { loop.exit(code); }

}  // namespace

bool Mailbox::post(Task task) {
  const std::scoped_lock lock(mutex_);
  if (!wake_) return false;
  tasks_.push_back(std::move(task));
  if (tasks_.size() == 1) uv_async_send(wake_);
  return true;
}

Loop::Loop(Realm& realm) : realm_(realm), schedule_(bind::sharedRecord<Schedule>(realm)) {
  pulse_.created = uv_hrtime();
  uv_.data = this;
  startStatus_ = uv_loop_init(&uv_);
  if (startStatus_ < 0) return;
  startStatus_ = uv_async_init(&uv_, &wake_, onLoop<&Loop::onWake>);
  if (startStatus_ < 0) {
    uv_loop_close(&uv_);
    return;
  }
  uv_loop_configure(&uv_, UV_METRICS_IDLE_TIME);
  uv_check_init(&uv_, &check_);
  uv_idle_init(&uv_, &idle_);
  uv_timer_init(&uv_, &timer_);
  uv_timer_init(&uv_, &engineTimer_);
  uv_check_start(&check_, onLoop<&Loop::onCheck>);
  for (uv_handle_t* handle : {asHandle(&wake_), asHandle(&check_), asHandle(&timer_), asHandle(&engineTimer_)}) {
    uv_unref(handle);
  }
  epoch_ = uv_now(&uv_) - 1;
  mailbox_->wake_ = &wake_;
  realm.tasks().setWake([this] { uv_async_send(&wake_); });
  watchUncaughtErrors(realm);
}

Loop::~Loop() {
  if (startStatus_ == 0) uv_loop_close(&uv_);
}

double Loop::now() {
  uv_update_time(&uv_);
  return static_cast<double>(uv_now(&uv_) - epoch_);
}

void Loop::run() {
  if (startStatus_ < 0) {
    std::fprintf(stderr, "eddy: cannot start an event loop: %s\n", uv_strerror(startStatus_));
    _exit(1);
  }
  const auto enter = [this](auto hook) {
    if (const CallbackScope scope{*this}) hook(realm_);
  };
  pulse_.programStart = uv_hrtime();
  enter(Start::callHook);
  pulse_.loopStart = uv_hrtime();
  pulse_.phase = Phase::kPoll;
  while (!isStopping()) {
    uv_run(&uv_, UV_RUN_DEFAULT);
    runEngineTasks();
    if (uv_loop_alive(&uv_) || waitForEngineWork()) continue;
    enter(BeforeExit::callHook);
    if (!uv_loop_alive(&uv_)) break;
  }
  pulse_.loopExit = uv_hrtime();
  pulse_.phase = Phase::kExit;
  // If an 'exit' listener throws and the error is handled, the second call goes straight to `exit`.
  while (!isStopping()) enter(Finish::callHook);
}

// WebAssembly compiles in the background, and its promise must settle before the process ends.
bool Loop::waitForEngineWork() {
  if (isStopping() || !realm_.isolate()->HasPendingBackgroundTasks()) return false;
  ref();
  uv_run(&uv_, UV_RUN_ONCE);
  unref();
  return true;
}

void Loop::defer(Task task) {
  deferred_.push_back(std::move(task));
  followSchedule();
}

void Loop::ref() {
  if (refs_++ == 0) uv_ref(asHandle(&wake_));
}

void Loop::unref() {
  if (--refs_ == 0) uv_unref(asHandle(&wake_));
}

void Loop::exit(int32_t code) {
  if (exitHandler_) {
    if (!isStopping()) exitHandler_(code);
    return stop();
  }
  realm_.prepareForExit();
  std::fflush(nullptr);
  _exit(code);  // Other threads still run, so no static object may be destroyed.
}

void Loop::stop() {
  stopping_ = true;
  realm_.isolate()->TerminateExecution();
  mailbox_->post([this] { uv_stop(&uv_); });
}

void Loop::tearDown() {
  stopping_ = true;
  realm_.isolate()->CancelTerminateExecution();
  realm_.stop();
  // uv_run returns early if uv_stop was called, and a close callback may defer more work.
  while (uv_run(&uv_, UV_RUN_DEFAULT) != 0 || !deferred_.empty()) onCheck();
}

void Loop::onStop() {
  realm_.tasks().setWake(nullptr);
  std::vector<Task> dropped;
  {
    const std::scoped_lock lock(mailbox_->mutex_);
    mailbox_->wake_ = nullptr;
    dropped.swap(mailbox_->tasks_);
  }
  for (uv_handle_t* handle :
       {asHandle(&wake_), asHandle(&check_), asHandle(&idle_), asHandle(&timer_), asHandle(&engineTimer_)}) {
    uv_close(handle, nullptr);
  }
}

void Loop::onWake() {
  std::vector<Task> tasks;
  {
    const std::scoped_lock lock(mailbox_->mutex_);
    tasks.swap(mailbox_->tasks_);
  }
  for (Task& task : tasks) task();
  runEngineTasks();
}

void Loop::runEngineTasks() {
  while (!isStopping()) {
    const std::unique_ptr<v8::Task> task = realm_.tasks().takeDue();
    if (!task) break;
    const CallbackScope scope(*this);
    task->Run();
  }
  if (const auto delay = realm_.tasks().millisecondsUntilNext()) {
    uv_timer_start(&engineTimer_, onLoop<&Loop::runEngineTasks>, *delay, 0);
  }
}

// When a callback throws and the program handles that, the hook is called again for the rest.
void Loop::onCheck() {
  const InPhase phase(pulse_, Phase::kCheck);
  if (!deferred_.empty()) {
    for (Task& task : std::exchange(deferred_, {})) task();
    followSchedule();
  }
  if (schedule_.immediates == 0) return;
  const CallbackScope scope(*this);
  while (scope && RunImmediates::callHook(realm_).IsEmpty()) continue;
}

void Loop::onTimer() {
  armedTimerDue_ = 0;
  const InPhase phase(pulse_, Phase::kTimers);
  const CallbackScope scope(*this);
  while (scope && RunTimers::callHook(realm_, now()).IsEmpty()) continue;
}

void Loop::drainQueues() {
  if (schedule_.ticksQueued == 0) realm_.isolate()->PerformMicrotaskCheckpoint();
  // Each retry follows a tick that threw. An error handler that queues another such tick must not starve the loop.
  constexpr int kMostRetries = 100;
  for (int tries = 0; schedule_.ticksQueued != 0 && !isStopping(); tries++) {
    if (tries == kMostRetries) return defer([this] { const CallbackScope scope(*this); });
    RunTicks::callHook(realm_);
  }
}

void Loop::followSchedule() {
  if (isStopping()) return;
  if (const bool busy = schedule_.refedImmediates > 0 || !deferred_.empty(); busy != idleIsActive_) {
    idleIsActive_ = busy;
    busy ? uv_idle_start(&idle_, [](uv_idle_t*) {}) : uv_idle_stop(&idle_);
  }
  if (const bool refed = schedule_.refedTimers > 0; refed != timerIsRefed_) {
    timerIsRefed_ = refed;
    refed ? uv_ref(asHandle(&timer_)) : uv_unref(asHandle(&timer_));
  }
  if (schedule_.nextTimerDue == armedTimerDue_) return;
  armedTimerDue_ = schedule_.nextTimerDue;
  if (armedTimerDue_ == 0) {
    uv_timer_stop(&timer_);
  } else {
    const uint64_t due = epoch_ + static_cast<uint64_t>(armedTimerDue_);
    uv_timer_start(&timer_, onLoop<&Loop::onTimer>, due - std::min(due, uv_now(&uv_)), 0);
  }
}

EDDY_MODULE(loop, bind::shared<Schedule>("schedule"), bind::function<&now>("now()"),
            bind::function<&runMicrotasks>("runMicrotasks()"),
            bind::function<&enqueueMicrotask>("enqueueMicrotask(task)"), bind::function<&defer>("defer(task)"),
            bind::function<&exit>("exit(code)"), Start::hook(), RunTicks::hook(), RunTimers::hook(),
            RunImmediates::hook(), BeforeExit::hook(), Finish::hook());

}  // namespace eddy
