#pragma once

#include "loop/callback_scope.h"
#include "napi/api.h"

namespace eddy::napi {

// The async context in which an addon asked for work, for the callbacks that follow.
struct Origin {
  // `resource` may be null.
  napi_status capture(Env& env, napi_value given, napi_value name);
  // Tells async_hooks that no more callbacks follow.
  void release(Env& env);

  v8::Global<v8::Object> resource;  // Empty while nobody tracks resources.
  v8::Global<v8::Value> frame;
};

}  // namespace eddy::napi
