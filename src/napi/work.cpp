// Async work: one function in the CPU lane, then one on the loop.
#include "loop/pool.h"
#include "napi/origin.h"

using namespace eddy;
using namespace eddy::napi;

namespace {

class Work final : public Possession {
 public:
  Work(Env& env, napi_async_execute_callback execute, napi_async_complete_callback complete, void* data)
      : Possession(env), execute_(execute), complete_(complete), data_(data) {}
  static Work& of(napi_async_work handle) { return *reinterpret_cast<Work*>(handle); }

  ~Work() override {
    if (run_) run_->work = nullptr;
  }

  napi_status queue() {
    if (run_) return napi_generic_failure;
    run_ = std::make_shared<Run>(env(), this);
    env().loop.ref();
    env().addons.unfinished++;
    runInLane(Lane::kCpu, [run = run_, execute = execute_, data = data_, mailbox = env().loop.mailbox()] {
      if (run->isTaken.exchange(true)) return;
      // The env waits for this, so it is still there. A thread that is ending skips the work that has not begun.
      const bool isWanted = !run->env.loop.isStopping();
      if (isWanted) execute(run->env.handle(), data);
      mailbox->post([run, isWanted] { finish(*run, isWanted ? napi_ok : napi_cancelled); });
    });
    return napi_ok;
  }

  napi_status cancel() {
    if (!run_ || run_->isTaken.exchange(true)) return napi_generic_failure;
    env().loop.mailbox()->post([run = run_] { finish(*run, napi_cancelled); });
    return napi_ok;
  }

  Origin origin;

 private:
  // One turn in the queue. Whoever takes it first, a thread or `cancel`, reports its end.
  struct Run {
    Env& env;
    Work* work;
    std::atomic<bool> isTaken = false;
  };

  // The callback may delete the work, or queue it again.
  static void finish(const Run& run, napi_status status) {
    Env& env = run.env;
    env.loop.unref();
    env.addons.unfinished--;
    Work* work = run.work;
    if (!work) return;
    work->run_.reset();
    if (!work->complete_) return;
    const CallbackScope scope(env.loop, work->origin.resource, work->origin.frame);
    work->complete_(env.handle(), status, work->data_);
    env.report();
  }

  napi_async_execute_callback execute_;
  napi_async_complete_callback complete_;
  void* data_;
  std::shared_ptr<Run> run_;
};

}  // namespace

napi_status napi_create_async_work(napi_env handle, napi_value resource, napi_value name,
                                   napi_async_execute_callback execute, napi_async_complete_callback complete,
                                   void* data, napi_async_work* result) {
  return plain(handle, {name, execute, result}, [&](Env& env) {
    auto work = std::make_unique<Work>(env, execute, complete, data);
    NAPI_TRY(work->origin.capture(env, resource, name));
    return store(result, reinterpret_cast<napi_async_work>(work.release()));
  });
}

napi_status napi_delete_async_work(napi_env handle, napi_async_work work) {
  return plain(handle, {work}, [&](Env& env) {
    std::unique_ptr<Work>(&Work::of(work))->origin.release(env);
    return napi_ok;
  });
}

napi_status napi_queue_async_work(napi_env handle, napi_async_work work) {
  return basic(handle, {work}, [&](Env&) { return Work::of(work).queue(); });
}

napi_status napi_cancel_async_work(napi_env handle, napi_async_work work) {
  return basic(handle, {work}, [&](Env&) { return Work::of(work).cancel(); });
}
