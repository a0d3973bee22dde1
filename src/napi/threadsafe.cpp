// Thread-safe functions: a queue that any thread fills and the loop empties.
#include <condition_variable>
#include <deque>
#include <mutex>

#include "napi/origin.h"

using namespace eddy;
using namespace eddy::napi;

namespace {

// The loop's side ends with `finish`. The object itself stays until the last thread has let go as well.
class ThreadSafeFunction : public std::enable_shared_from_this<ThreadSafeFunction> {
 public:
  ThreadSafeFunction(Env& env, size_t capacity, size_t threads, Finalizer finalizer,
                     napi_threadsafe_function_call_js caller)
      : env_(env),
        mailbox_(env.loop.mailbox()),
        finalizer_(finalizer),
        caller_(caller),
        capacity_(capacity),
        threads_(threads) {}

  // Holding the result keeps the object alive for the length of a call.
  static std::shared_ptr<ThreadSafeFunction> of(napi_threadsafe_function handle) {
    return reinterpret_cast<ThreadSafeFunction*>(handle)->shared_from_this();
  }

  void start(Value function) {
    function_.Reset(env_.isolate(), function);
    self_ = shared_from_this();
    env_.addons.hooks.push_back({onEnvEnd, this});
    hook_ = std::prev(env_.addons.hooks.end());
    setRef(true);
  }

  void* context() const { return finalizer_.hint; }

  napi_status setRef(bool wanted) {
    wanted = wanted && !isFinished_;
    if (std::exchange(isRefed_, wanted) != wanted) wanted ? env_.loop.ref() : env_.loop.unref();
    return napi_ok;
  }

  napi_status acquire() {
    const std::scoped_lock lock(mutex_);
    if (isClosing_) return napi_closing;
    threads_++;
    return napi_ok;
  }

  napi_status release(bool aborts) {
    const std::scoped_lock lock(mutex_);
    if (threads_ == 0) return napi_invalid_arg;
    if (aborts) close();
    leave();
    return napi_ok;
  }

  napi_status call(void* data, bool mayBlock) {
    std::unique_lock lock(mutex_);
    const auto hasRoom = [this] { return isClosing_ || capacity_ == 0 || queue_.size() < capacity_; };
    if (!hasRoom() && !mayBlock) return napi_queue_full;
    changed_.wait(lock, hasRoom);
    if (isClosing_) {
      if (threads_ == 0) return napi_invalid_arg;
      leave();  // A thread that is told this may not use the function again, even to release it.
      return napi_closing;
    }
    queue_.push_back(data);
    wake();
    return napi_ok;
  }

  Origin origin;

 private:
  static void onEnvEnd(void* self) {
    auto& function = *static_cast<ThreadSafeFunction*>(self);
    function.hook_.reset();
    function.finish();
  }

  // These three run under the lock.
  void close() {
    isClosing_ = true;
    changed_.notify_all();
    wake();
  }

  void leave() {
    if (--threads_ > 0) return;
    isFinished_ ? self_.reset() : wake();
  }

  void wake() {
    if (!std::exchange(isAwake_, true)) mailbox_->post([self = shared_from_this()] { self->drain(); });
  }

  // A batch at a time, so that busy threads cannot starve the loop.
  void drain() {
    constexpr int kBatch = 1000;
    std::unique_lock lock(mutex_);
    for (int i = 0; i < kBatch && !queue_.empty() && !isClosing_ && !env_.loop.isStopping(); i++) {
      void* data = queue_.front();
      queue_.pop_front();
      lock.unlock();
      if (capacity_ > 0) changed_.notify_one();
      deliver(data);
      lock.lock();
    }
    if (isFinished_ || env_.loop.isStopping()) return;
    if (isClosing_ || (threads_ == 0 && queue_.empty())) {
      lock.unlock();
      return finish();
    }
    isAwake_ = false;
    if (!queue_.empty()) wake();
  }

  void deliver(void* data) {
    const CallbackScope scope(env_.loop, origin.resource, origin.frame);
    napi_value function = valueOf(function_.Get(env_.isolate()));
    if (caller_) {
      caller_(env_.handle(), function, context(), data);
    } else {
      napi_call_function(env_.handle(), valueOf(v8::Undefined(env_.isolate())), function, 0, nullptr, nullptr);
    }
    env_.report(true);
  }

  void finish() {
    const std::shared_ptr<ThreadSafeFunction> alive = shared_from_this();
    std::deque<void*> undelivered;
    {
      const std::scoped_lock lock(mutex_);
      close();
      undelivered.swap(queue_);
    }
    if (hook_) env_.addons.hooks.erase(*hook_);
    // Without an env, the addon only frees the data. It may need the context for that, so this comes first.
    for (void* data : undelivered) {
      if (caller_) caller_(nullptr, nullptr, context(), data);
    }
    {
      const CallbackScope scope(env_.loop, origin.resource, origin.frame);
      if (finalizer_.callback) finalizer_.callback(env_.handle(), finalizer_.data, finalizer_.hint);
      env_.report(true);
    }
    origin.release(env_);
    function_.Reset();
    setRef(false);
    const std::scoped_lock lock(mutex_);
    isFinished_ = true;
    if (threads_ == 0) self_.reset();
  }

  Env& env_;
  const std::shared_ptr<Mailbox> mailbox_;
  const Finalizer finalizer_;
  const napi_threadsafe_function_call_js caller_;
  const size_t capacity_;
  v8::Global<v8::Value> function_;
  std::optional<std::list<Addons::Hook>::iterator> hook_;
  bool isRefed_ = false;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<void*> queue_;
  std::shared_ptr<ThreadSafeFunction> self_;
  size_t threads_;
  bool isAwake_ = false;
  bool isClosing_ = false;
  bool isFinished_ = false;
};

}  // namespace

napi_status napi_create_threadsafe_function(napi_env handle, napi_value function, napi_value resource, napi_value name,
                                            size_t capacity, size_t threads, void* data, napi_finalize finalize,
                                            void* context, napi_threadsafe_function_call_js caller,
                                            napi_threadsafe_function* result) {
  return plain(handle, {name, result}, [&](Env& env) {
    if (threads == 0 || (function ? !local(function)->IsFunction() : !caller)) return napi_invalid_arg;
    const auto made =
        std::make_shared<ThreadSafeFunction>(env, capacity, threads, Finalizer{finalize, data, context}, caller);
    NAPI_TRY(made->origin.capture(env, resource, name));
    made->start(local(function));
    return store(result, reinterpret_cast<napi_threadsafe_function>(made.get()));
  });
}

napi_status napi_get_threadsafe_function_context(napi_threadsafe_function function, void** result) {
  return function && result ? store(result, ThreadSafeFunction::of(function)->context()) : napi_invalid_arg;
}

napi_status napi_call_threadsafe_function(napi_threadsafe_function function, void* data,
                                          napi_threadsafe_function_call_mode mode) {
  return function ? ThreadSafeFunction::of(function)->call(data, mode == napi_tsfn_blocking) : napi_invalid_arg;
}

napi_status napi_acquire_threadsafe_function(napi_threadsafe_function function) {
  return function ? ThreadSafeFunction::of(function)->acquire() : napi_invalid_arg;
}

napi_status napi_release_threadsafe_function(napi_threadsafe_function function,
                                             napi_threadsafe_function_release_mode mode) {
  return function ? ThreadSafeFunction::of(function)->release(mode == napi_tsfn_abort) : napi_invalid_arg;
}

napi_status napi_ref_threadsafe_function(napi_env, napi_threadsafe_function function) {
  return function ? ThreadSafeFunction::of(function)->setRef(true) : napi_invalid_arg;
}

napi_status napi_unref_threadsafe_function(napi_env, napi_threadsafe_function function) {
  return function ? ThreadSafeFunction::of(function)->setRef(false) : napi_invalid_arg;
}
