#include "napi/env.h"

#include "loop/callback_scope.h"
#include "napi/api.h"

namespace eddy::napi {

Possession::Possession(Env& env) : env_(env), list_(&env.live_), place_(list_->insert(list_->end(), this)) {}

Possession::~Possession() { list_->erase(place_); }

Addons::Addons(Realm& realm) : loop(Loop::of(realm)) {}

Addons::~Addons() = default;

void Addons::waitForUnfinished() {
  loop.ref();
  while (unfinished > 0) uv_run(loop.uv(), UV_RUN_ONCE);
  loop.unref();
}

void Addons::unload() {
  if (std::exchange(isUnloading, true)) return;
  waitForUnfinished();
  while (!hooks.empty()) {
    const v8::HandleScope scope(loop.realm().isolate());
    const Hook hook = hooks.back();
    hooks.pop_back();
    hook.function(hook.argument);
  }
  waitForUnfinished();
  for (size_t i = envs.size(); i > 0; i--) envs[i - 1]->finalizeAll();
}

Env::~Env() {
  for (const auto* list : {&live_, &ended_}) {
    while (!list->empty()) delete list->back();
  }
}

napi_status Env::readiness() const {
  if (hasPending()) return napi_pending_exception;
  if (!loop.isStopping() && !addons.isUnloading) return napi_ok;
  return version >= kNewestVersion ? napi_cannot_run_js : napi_pending_exception;
}

void Env::refuseDuringCollection() const {
  if (!isInCollection_) return;
  napi_fatal_error(nullptr, 0,
                   "Finalizer is calling a function that may affect GC state. Defer it with node_api_post_finalizer.",
                   NAPI_AUTO_LENGTH);
}

Value Env::takePending() {
  const Value exception = pending_.Get(isolate());
  pending_.Reset();
  return exception;
}

bool Env::rethrow() {
  const Value exception = takePending();
  if (exception.IsEmpty()) return false;
  // The TryCatch of a call that was cut short has also swallowed the termination.
  loop.isStopping() ? isolate()->TerminateExecution() : void(isolate()->ThrowException(exception));
  return true;
}

void Env::report(bool isThreadSafeCall) {
  const Value exception = takePending();
  if (exception.IsEmpty() || readiness() != napi_ok) return;
  OnUncaught::callHook(realm, exception, isThreadSafeCall && version < kNewestVersion);
}

void Env::finalize(Finalizer finalizer) {
  if (!finalizer.callback) return;
  const CallbackScope scope(loop);
  finalizer.callback(handle(), finalizer.data, finalizer.hint);
  report();
}

void Env::finalizeNow(Finalizer finalizer) {
  const napi_status interrupted = lastError.error_code;
  isInCollection_ = true;
  finalizer.callback(handle(), finalizer.data, finalizer.hint);
  isInCollection_ = false;
  record(interrupted);
}

void Env::finalizeAll() {
  while (!live_.empty() || instanceData.callback) {
    if (live_.empty()) {
      finalize({std::exchange(instanceData.callback, nullptr), instanceData.data, instanceData.hint});
      continue;
    }
    Possession* newest = live_.back();
    ended_.splice(ended_.end(), live_, newest->place_);
    newest->list_ = &ended_;
    newest->onEnvEnd();
  }
}

}  // namespace eddy::napi
