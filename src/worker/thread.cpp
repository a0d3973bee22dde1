#include "worker/thread.h"

#include "loop/callback_scope.h"
#include "worker/port.h"

namespace eddy {
namespace {

// Calling it makes V8 act on a termination now, rather than at the program's next call or loop.
using Checkpoint = bind::Callback<"stopHere()", void()>;

using Answer = bind::Callback<"answer(question)", void(std::string_view)>;

// Older than the realm's other states, so it goes when they have closed their descriptors, yet before the heap.
struct Residence final : RealmState {
  explicit Residence(Realm&) {}
  ~Residence() override {
    if (thread) thread->end();
  }

  WorkerThread* thread = nullptr;
};

Error startFailure(int status) {
  return failure("ERR_WORKER_INIT_FAILED", "Worker initialization failure: " + errorName(status)).error();
}

// The allocation under way must succeed, whatever its size, or V8 would end the whole process.
size_t onHeapFull(void* thread, size_t limit, size_t) {
  constexpr size_t kRoomToUnwind = size_t{4} << 30;
  const char* message = "Worker terminated due to reaching memory limit: JS heap out of memory";
  static_cast<WorkerThread*>(thread)->stop({1, failure("ERR_WORKER_OUT_OF_MEMORY", message).error()});
  return limit + kRoomToUnwind;
}

}  // namespace

Result<std::shared_ptr<WorkerThread>> WorkerThread::start(const Image& image, ResourceLimits limits,
                                                          Assignment assignment) {
  auto thread = std::make_shared<WorkerThread>();
  thread->assignment_ = std::move(assignment);
  const int status = hostOnThread(image, limits, [thread](Realm& realm) { thread->run(realm); });
  if (status < 0) return Failure(startFailure(status));
  return thread;
}

WorkerThread* WorkerThread::of(Realm& realm) { return realm.state<Residence>().thread; }

void WorkerThread::run(Realm& realm) {
  realm.setOptions(std::move(assignment_->options));
  realm.state<Residence>().thread = this;
  realm.isolate()->AddNearHeapLimitCallback(onHeapFull, this);
  if (const int status = Loop::of(realm).startStatus(); status < 0) {
    stop({1, startFailure(status)});
  } else {
    runProgram(realm);
  }
}

void WorkerThread::runProgram(Realm& realm) {
  uv_thread_setname(assignment_->name.c_str());
  bind::sharedRecord<ThreadIdentity>(realm) = assignment_->identity;
  realm.state<Environment>().variables = assignment_->variables;
  Loop& loop = Loop::of(realm);
  loop.setExitHandler([this, &realm](int32_t code) {
    stop({code});
    Checkpoint::callHook(realm);
  });
  {
    const std::scoped_lock lock(mutex_);
    loop_ = &loop;
    loopStart_ = uv_hrtime();
    if (outcome_) loop.stop();
  }
  loop.run();
  {
    const std::scoped_lock lock(mutex_);
    loop_ = nullptr;
  }
  loop.tearDown();
}

void WorkerThread::end() {
  std::unique_lock lock(mutex_);
  Outcome outcome = *outcome_;
  ended_ = true;
  lock.unlock();
  changed_.notify_all();
  assignment_->onEnd(std::move(outcome));
  assignment_.reset();
}

void WorkerThread::stop(Outcome outcome) {
  const std::scoped_lock lock(mutex_);
  if (!outcome_) outcome_ = std::move(outcome);
  if (loop_) loop_->stop();
}

void WorkerThread::waitForEnd() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return ended_; });
}

void WorkerThread::ask(std::string question) {
  const std::scoped_lock lock(mutex_);
  questions_.push_back(std::move(question));
  if (!loop_ || !isAnswering_) return;
  // The interrupt reaches a worker that runs JavaScript, and the mail one that sleeps.
  const auto interrupt = [](v8::Isolate* isolate, void* self) {
    static_cast<WorkerThread*>(self)->answer(Realm::of(isolate));
  };
  loop_->realm().isolate()->RequestInterrupt(interrupt, this);
  loop_->mailbox()->post([this, loop = loop_] {
    if (const CallbackScope scope{*loop}) answer(loop->realm());
  });
}

void WorkerThread::startAnswering(Realm& realm) {
  {
    const std::scoped_lock lock(mutex_);
    isAnswering_ = true;
  }
  answer(realm);
}

void WorkerThread::answer(Realm& realm) {
  std::vector<std::string> questions;
  {
    const std::scoped_lock lock(mutex_);
    questions.swap(questions_);
  }
  const v8::HandleScope scope(realm.isolate());
  v8::TryCatch stackOverflow(realm.isolate());  // An interrupt may not throw.
  for (const std::string& question : questions) {
    if (!Loop::of(realm).isStopping()) Answer::callHook(realm, question);
  }
  if (Loop::of(realm).isStopping()) realm.isolate()->TerminateExecution();
}

std::optional<WorkerThread::LoopTimes> WorkerThread::loopTimes() {
  constexpr double kMillisecond = 1e6;
  const std::scoped_lock lock(mutex_);
  if (!loop_) return std::nullopt;
  return LoopTimes{static_cast<double>(uv_metrics_idle_time(loop_->uv())) / kMillisecond,
                   static_cast<double>(uv_hrtime() - loopStart_) / kMillisecond};
}

namespace {

// These run only inside a worker.
std::unique_ptr<Port> takeControlPort(Realm& realm) {
  return std::make_unique<Port>(realm, WorkerThread::of(realm)->takeControl());
}

void startAnswering(Realm& realm) { WorkerThread::of(realm)->startAnswering(realm); }

bool echoesOutput(Residence& residence) { return residence.thread->echoesOutput; }

}  // namespace

EDDY_MODULE(thread, bind::function<&takeControlPort>("takeControlPort()"),
            bind::function<&startAnswering>("startAnswering()"), bind::function<&echoesOutput>("echoesOutput()"),
            Checkpoint::hook(), Answer::hook());

}  // namespace eddy
