// Async contexts, and calls into JavaScript that come from an addon's own use of the loop.
#include "napi/origin.h"

using namespace eddy;
using namespace eddy::napi;

namespace {

struct AsyncContext final : Possession {
  using Possession::Possession;
  Origin origin;
};

// Unlike a CallbackScope it holds no handle scope, since values made inside may be used after it.
struct OpenScope {
  v8::Global<v8::Object> resource;
  v8::Global<v8::Data> outerFrame;
};

const Origin& originOf(napi_async_context context) {
  static const Origin& none = *new Origin;
  return context ? reinterpret_cast<AsyncContext*>(context)->origin : none;
}

}  // namespace

napi_status Origin::capture(Env& env, napi_value given, napi_value name) {
  v8::Isolate* isolate = env.isolate();
  frame.Reset(isolate, isolate->GetContinuationPreservedEmbedderDataV2().As<v8::Value>());
  if (env.loop.schedule().tracking == 0 || env.readiness() != napi_ok) return napi_ok;
  std::string type;
  if (!fromJs(env.realm, local(name), type)) return napi_string_expected;
  const auto object = given && local(given)->IsObject() ? local<v8::Object>(given) : v8::Object::New(isolate);
  resource.Reset(isolate, object);
  trackInit(env.realm, object, type.c_str());
  return napi_ok;
}

void Origin::release(Env& env) {
  const v8::HandleScope scope(env.isolate());
  if (!resource.IsEmpty() && env.readiness() == napi_ok) trackDestroy(env.realm, resource.Get(env.isolate()));
  resource.Reset();
  frame.Reset();
}

napi_status napi_async_init(napi_env handle, napi_value resource, napi_value name, napi_async_context* result) {
  return plain(handle, {name, result}, [&](Env& env) {
    auto context = std::make_unique<AsyncContext>(env);
    NAPI_TRY(context->origin.capture(env, resource, name));
    return store(result, reinterpret_cast<napi_async_context>(context.release()));
  });
}

napi_status napi_async_destroy(napi_env handle, napi_async_context context) {
  return plain(handle, {context}, [&](Env& env) {
    std::unique_ptr<AsyncContext>(reinterpret_cast<AsyncContext*>(context))->origin.release(env);
    return napi_ok;
  });
}

napi_status napi_open_callback_scope(napi_env handle, napi_value, napi_async_context context,
                                     napi_callback_scope* result) {
  return plain(handle, {result}, [&](Env& env) {
    v8::Isolate* isolate = env.isolate();
    const v8::HandleScope handles(isolate);
    const Origin& origin = originOf(context);
    auto* scope =
        new OpenScope{{isolate, origin.resource}, {isolate, isolate->GetContinuationPreservedEmbedderDataV2()}};
    if (context) isolate->SetContinuationPreservedEmbedderDataV2(origin.frame.Get(isolate));
    if (!scope->resource.IsEmpty() && !env.loop.isStopping())
      EnterResource::callHook(env.realm, scope->resource.Get(isolate));
    env.openCallbackScopes++;
    return store(result, reinterpret_cast<napi_callback_scope>(scope));
  });
}

napi_status napi_close_callback_scope(napi_env handle, napi_callback_scope open) {
  return plain(handle, {open}, [&](Env& env) {
    if (env.openCallbackScopes == 0) return napi_callback_scope_mismatch;
    v8::Isolate* isolate = env.isolate();
    const v8::HandleScope handles(isolate);
    const std::unique_ptr<OpenScope> scope(reinterpret_cast<OpenScope*>(open));
    if (!scope->resource.IsEmpty() && !env.loop.isStopping())
      LeaveResource::callHook(env.realm, scope->resource.Get(isolate));
    isolate->SetContinuationPreservedEmbedderDataV2(scope->outerFrame.Get(isolate));
    if (--env.openCallbackScopes == 0 && !env.hasPending()) {
      const CallbackScope runsTicksIfOutermost(env.loop);
    }
    return napi_ok;
  });
}

napi_status napi_make_callback(napi_env handle, napi_async_context context, napi_value receiver, napi_value function,
                               size_t count, const napi_value* arguments, napi_value* result) {
  return plain(handle, {}, [&](Env& env) {
    NAPI_TRY(env.readiness());
    v8::EscapableHandleScope handles(env.isolate());
    const CallbackScope scope(env.loop, originOf(context).resource, originOf(context).frame);
    napi_value returned = nullptr;
    NAPI_TRY(napi_call_function(handle, receiver, function, count, arguments, &returned));
    return give(result, handles.Escape(local(returned)));
  });
}
