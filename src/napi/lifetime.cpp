// What an addon knows of its runtime, and what it wants done at the end.
#include <algorithm>

#include "napi/api.h"
#include "process/version.h"

using namespace eddy;
using namespace eddy::napi;

namespace {

// Starts as a plain hook, and holds the end up until the addon removes it.
class AsyncHook final : public Possession {
 public:
  AsyncHook(Env& env, napi_async_cleanup_hook function, void* argument)
      : Possession(env), function_(function), argument_(argument) {
    env.addons.hooks.push_back({start, this});
  }

  ~AsyncHook() override {
    hasStarted_ ? void(env().addons.unfinished--) : void(env().addons.hooks.remove({start, this}));
  }

  napi_async_cleanup_hook_handle handle() { return reinterpret_cast<napi_async_cleanup_hook_handle>(this); }

 private:
  static void start(void* self) {
    auto& hook = *static_cast<AsyncHook*>(self);
    hook.hasStarted_ = true;
    hook.env().addons.unfinished++;
    hook.function_(hook.handle(), hook.argument_);
  }

  napi_async_cleanup_hook function_;
  void* argument_;
  bool hasStarted_ = false;
};

}  // namespace

napi_status napi_get_version(napi_env handle, uint32_t* result) {
  return basic(handle, {result}, [&](Env&) { return store(result, kNewestVersion); });
}

napi_status napi_get_node_version(napi_env handle, const napi_node_version** result) {
  static const napi_node_version kVersion = [] {
    napi_node_version version{.release = "node"};
    std::istringstream text(kNodeVersion);
    char dot = 0;
    text >> version.major >> dot >> version.minor >> dot >> version.patch;
    return version;
  }();
  return basic(handle, {result}, [&](Env&) { return store(result, &kVersion); });
}

napi_status napi_get_uv_event_loop(napi_env handle, uv_loop_t** result) {
  return basic(handle, {result}, [&](Env& env) { return store(result, env.loop.uv()); });
}

napi_status node_api_get_module_file_name(napi_env handle, const char** result) {
  return basic(handle, {result}, [&](Env& env) { return store(result, env.url.c_str()); });
}

napi_status napi_set_instance_data(napi_env handle, void* data, napi_finalize finalize, void* hint) {
  return basic(handle, {}, [&](Env& env) { return store(&env.instanceData, Finalizer{finalize, data, hint}); });
}

napi_status napi_get_instance_data(napi_env handle, void** result) {
  return basic(handle, {result}, [&](Env& env) { return store(result, env.instanceData.data); });
}

napi_status napi_adjust_external_memory(napi_env handle, int64_t change, int64_t* result) {
  return basic(handle, {result},
               [&](Env& env) { return store(result, env.isolate()->AdjustAmountOfExternalAllocatedMemory(change)); });
}

napi_status napi_add_env_cleanup_hook(napi_env handle, napi_cleanup_hook function, void* argument) {
  return basic(handle, {function}, [&](Env& env) {
    env.addons.hooks.push_back({function, argument});
    return napi_ok;
  });
}

napi_status napi_remove_env_cleanup_hook(napi_env handle, napi_cleanup_hook function, void* argument) {
  return basic(handle, {function}, [&](Env& env) {
    env.addons.hooks.remove({function, argument});
    return napi_ok;
  });
}

napi_status napi_add_async_cleanup_hook(napi_env handle, napi_async_cleanup_hook function, void* argument,
                                        napi_async_cleanup_hook_handle* result) {
  return basic(handle, {function},
               [&](Env& env) { return store(result, (new AsyncHook(env, function, argument))->handle()); });
}

napi_status napi_remove_async_cleanup_hook(napi_async_cleanup_hook_handle hook) {
  if (!hook) return napi_invalid_arg;
  delete reinterpret_cast<AsyncHook*>(hook);
  return napi_ok;
}
