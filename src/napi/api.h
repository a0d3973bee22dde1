// What every Node-API function is written with. The declarations come from Node-API's own C headers.
//
//   napi_status napi_get_date_value(napi_env handle, napi_value date, double* result) {
//     return plain(handle, {date, result}, [&](Env&) { ...; return napi_ok; });
//   }
#pragma once

#include <algorithm>
#include <bit>
#include <climits>
#include <initializer_list>

#include "napi/env.h"

namespace eddy::napi {

// A napi_value is a V8 handle, bit for bit.
template <class T = v8::Value>
v8::Local<T> local(napi_value value) {
  return std::bit_cast<v8::Local<T>>(value);
}

inline napi_value valueOf(Value value) { return std::bit_cast<napi_value>(value); }

// Stores a result, if there is one and the caller wants it.
template <class T>
napi_status give(napi_value* result, v8::MaybeLocal<T> maybe) {
  if (maybe.IsEmpty()) return napi_generic_failure;
  if (result) *result = valueOf(maybe.ToLocalChecked());
  return napi_ok;
}

template <class T>
napi_status give(napi_value* result, v8::Local<T> value) {
  return give(result, v8::MaybeLocal<T>(value));
}

inline napi_status give(bool* result, v8::Maybe<bool> maybe) {
  if (maybe.IsNothing()) return napi_generic_failure;
  if (result) *result = maybe.FromJust();
  return napi_ok;
}

template <class T>
napi_status store(T* result, auto value) {
  if (result) *result = value;
  return napi_ok;
}

inline napi_status succeeded(v8::Maybe<bool> maybe) { return maybe.FromMaybe(false) ? napi_ok : napi_generic_failure; }

struct Argument {
  template <class T>
  Argument(T* pointer) : isGiven(pointer != nullptr) {}
  bool isGiven;
};

// The arguments that may not be null.
using Required = std::initializer_list<Argument>;

// For a function that does not touch V8's heap, and so may be called by a finalizer during a collection.
napi_status basic(napi_env handle, Required required, auto body) {
  if (!handle) return napi_invalid_arg;
  Env& env = Env::of(handle);
  return env.record(std::ranges::all_of(required, &Argument::isGiven) ? body(env) : napi_invalid_arg);
}

// For a function that runs no JavaScript.
napi_status plain(napi_env handle, Required required, auto body) {
  if (handle) Env::of(handle).refuseDuringCollection();
  return basic(handle, required, body);
}

// For a function that may run JavaScript or throw. What is thrown stays pending until the addon returns.
napi_status scripted(napi_env handle, Required required, auto body) {
  return plain(handle, {}, [&](Env& env) {
    if (const napi_status refusal = env.readiness(); refusal != napi_ok) return refusal;
    if (!std::ranges::all_of(required, &Argument::isGiven)) return napi_invalid_arg;
    const v8::TryCatch thrown(env.isolate());
    const napi_status status = body(env);
    if (!thrown.HasCaught()) return status;
    env.setPending(thrown.Exception());
    return status == napi_ok || status == napi_generic_failure ? napi_pending_exception : status;
  });
}

// Fails for a length that no string can have. `text` may be null only if it is empty.
napi_status makeUtf8(Env& env, const char* text, size_t length, napi_value* result,
                     v8::NewStringType type = v8::NewStringType::kNormal);
// Makes an error pending, and says so.
napi_status raise(Env& env, const Failure& failed);

}  // namespace eddy::napi

// Returns a status other than napi_ok from the enclosing function.
#define NAPI_TRY(expression)                                                    \
  do {                                                                          \
    if (const napi_status tried = (expression); tried != napi_ok) return tried; \
  } while (false)
