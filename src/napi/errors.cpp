#include <csignal>
#include <cstdio>

#include "napi/api.h"

using namespace eddy;
using namespace eddy::napi;

namespace {

using MakeError = Value (*)(v8::Local<v8::String>, Value);

// By napi_status.
constexpr std::array<const char*, napi_cannot_run_js + 1> kStatusTexts{
    nullptr,
    "Invalid argument",
    "An object was expected",
    "A string was expected",
    "A string or symbol was expected",
    "A function was expected",
    "A number was expected",
    "A boolean was expected",
    "An array was expected",
    "Unknown failure",
    "An exception is pending",
    "The async work item was cancelled",
    "napi_escape_handle already called on scope",
    "Invalid handle scope usage",
    "Invalid callback scope usage",
    "Thread-safe function queue is full",
    "Thread-safe function handle is closing",
    "A bigint was expected",
    "A date was expected",
    "An arraybuffer was expected",
    "A detachable arraybuffer was expected",
    "Main thread would deadlock",
    "External buffers are not allowed",
    "Cannot run JavaScript",
};

napi_status createError(napi_env handle, MakeError make, napi_value code, napi_value message, napi_value* result) {
  return plain(handle, {message, result}, [&](Env& env) {
    if (!local(message)->IsString() || (code && !local(code)->IsString())) return napi_string_expected;
    const Value error = make(local<v8::String>(message), {});
    if (error.IsEmpty() || !error->IsObject()) return napi_generic_failure;  // The isolate is terminating.
    if (code) {
      NAPI_TRY(
          succeeded(error.As<v8::Object>()->CreateDataProperty(env.context(), env.realm.name<"code">(), local(code))));
    }
    return give(result, error);
  });
}

napi_status throwError(napi_env handle, MakeError make, const char* code, const char* message) {
  return scripted(handle, {message}, [&](Env& env) {
    napi_value codeValue = nullptr;
    napi_value messageValue = nullptr;
    napi_value error = nullptr;
    if (code) NAPI_TRY(makeUtf8(env, code, NAPI_AUTO_LENGTH, &codeValue));
    NAPI_TRY(makeUtf8(env, message, NAPI_AUTO_LENGTH, &messageValue));
    NAPI_TRY(createError(handle, make, codeValue, messageValue, &error));
    env.setPending(local(error));
    return napi_ok;
  });
}

std::string textOf(const char* text, size_t length) {
  if (!text) return "";
  return length == NAPI_AUTO_LENGTH ? std::string(text) : std::string(text, length);
}

}  // namespace

napi_status eddy::napi::raise(Env& env, const Failure& failed) {
  env.setPending(env.realm.toException(failed.error()));
  return napi_pending_exception;
}

napi_status napi_get_last_error_info(napi_env handle, const napi_extended_error_info** result) {
  if (!handle) return napi_invalid_arg;
  Env& env = Env::of(handle);
  if (!result) return env.record(napi_invalid_arg);
  env.lastError.error_message = kStatusTexts.at(env.lastError.error_code);
  return store(result, &env.lastError);
}

#define EDDY_ERROR_KIND(create, throwIt, Kind)                                                   \
  napi_status create(napi_env handle, napi_value code, napi_value message, napi_value* result) { \
    return createError(handle, v8::Exception::Kind, code, message, result);                      \
  }                                                                                              \
  napi_status throwIt(napi_env handle, const char* code, const char* message) {                  \
    return throwError(handle, v8::Exception::Kind, code, message);                               \
  }
EDDY_ERROR_KIND(napi_create_error, napi_throw_error, Error)
EDDY_ERROR_KIND(napi_create_type_error, napi_throw_type_error, TypeError)
EDDY_ERROR_KIND(napi_create_range_error, napi_throw_range_error, RangeError)
EDDY_ERROR_KIND(node_api_create_syntax_error, node_api_throw_syntax_error, SyntaxError)

napi_status napi_throw(napi_env handle, napi_value error) {
  return scripted(handle, {error}, [&](Env& env) {
    env.setPending(local(error));
    return napi_ok;
  });
}

napi_status napi_is_exception_pending(napi_env handle, bool* result) {
  return plain(handle, {result}, [&](Env& env) { return store(result, env.hasPending()); });
}

napi_status napi_get_and_clear_last_exception(napi_env handle, napi_value* result) {
  return plain(handle, {result}, [&](Env& env) {
    return give(result, env.hasPending() ? env.takePending() : Value(v8::Undefined(env.isolate())));
  });
}

napi_status napi_fatal_exception(napi_env handle, napi_value error) {
  return scripted(handle, {error}, [&](Env& env) {
    OnUncaught::callHook(env.realm, local(error), false);
    return napi_ok;
  });
}

void napi_fatal_error(const char* location, size_t locationLength, const char* message, size_t messageLength) {
  std::fprintf(stderr, "FATAL ERROR: %s %s\n", textOf(location, locationLength).c_str(),
               textOf(message, messageLength).c_str());
  std::signal(SIGABRT, SIG_DFL);
  std::abort();
}
