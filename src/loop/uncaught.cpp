#include "loop/uncaught.h"

#include <cstdio>

#include "engine/bind.h"
#include "loop/loop.h"
#include "loop/source_place.h"

namespace eddy {
namespace {

using OnUncaught = bind::Callback<"onUncaught(error, place)", void(Value, SourcePlace)>;
using OnRejected = bind::Callback<"onRejected(promise, reason)", void(v8::Local<v8::Promise>, Value)>;
using OnHandled = bind::Callback<"onHandled(promise)", void(v8::Local<v8::Promise>)>;

constexpr int32_t kHandlerFailedExitCode = 7;

// Where the error was made, or for a syntax error, the text at fault.
SourcePlace originOf(Realm& realm, Value error) {
  return placeOf(realm, v8::Exception::CreateMessage(realm.isolate(), error));
}

// V8 reports what a promise hook throws, and goes on. If the hook only ran out of stack, so will the program beneath
// it, which may catch that.
bool isOverflowInHook(v8::Isolate* isolate, v8::Local<v8::Message> message) {
  constexpr int kDeepStack = 200;
  const v8::String::Utf8Value text(isolate, message->Get());
  return *text && std::string_view(*text).ends_with("Maximum call stack size exceeded") &&
         v8::StackTrace::CurrentStackTrace(isolate, kDeepStack)->GetFrameCount() == kDeepStack;
}

void onMessage(v8::Local<v8::Message> message, Value error) {
  Realm& realm = Realm::of(v8::Isolate::GetCurrent());
  Loop& loop = Loop::of(realm);
  if (loop.isStopping() || isOverflowInHook(realm.isolate(), message)) return;
  const v8::TryCatch failure(realm.isolate());
  OnUncaught::callHook(realm, error, placeOf(realm, message));
  if (!failure.HasCaught() || failure.HasTerminated()) return;
  // lib/ reports an error in the program's own handler; this is for one in the reporting itself.
  for (const Value each : {error, failure.Exception()}) {
    const v8::String::Utf8Value text(realm.isolate(), v8::TryCatch::StackTrace(realm.context(), each).FromMaybe(each));
    std::fprintf(stderr, "%s\n", *text ? *text : "Uncaught exception");
  }
  loop.exit(kHandlerFailedExitCode);
}

void onPromiseRejection(v8::PromiseRejectMessage message) {
  Realm& realm = Realm::of(v8::Isolate::GetCurrent());
  if (Loop::of(realm).isStopping()) return;
  const v8::TryCatch stackOverflow(realm.isolate());  // V8 allows no exception here.
  if (message.GetEvent() == v8::kPromiseRejectWithNoHandler) {
    OnRejected::callHook(realm, message.GetPromise(), message.GetValue());
  } else if (message.GetEvent() == v8::kPromiseHandlerAddedAfterReject) {
    OnHandled::callHook(realm, message.GetPromise());
  }
  if (!stackOverflow.HasCaught() || stackOverflow.HasTerminated()) return;
  // The rejection is lost, so say so.
  const v8::String::Utf8Value text(realm.isolate(),
                                   v8::Exception::CreateMessage(realm.isolate(), stackOverflow.Exception())->Get());
  std::fprintf(stderr, "Exception in PromiseRejectCallback:\n%s\n", *text ? *text : "");
}

// For --abort-on-uncaught-exception, which V8 acts on at the throw, so that the core dump shows it.
struct Capturing final : RealmState {
  explicit Capturing(Realm&) {}
  bool isOn = false;
};

void setCapturing(Capturing& capturing, bool isOn) { capturing.isOn = isOn; }

bool shouldAbort(v8::Isolate* isolate) {
  Realm& realm = Realm::of(isolate);
  return !realm.state<Capturing>().isOn && Loop::of(realm).endsProcess();
}

}  // namespace

void watchUncaughtErrors(Realm& realm) {
  realm.isolate()->AddMessageListener(onMessage);
  if (realm.options().has("--trace-uncaught")) realm.isolate()->SetCaptureStackTraceForUncaughtExceptions(true);
  realm.isolate()->SetPromiseRejectCallback(onPromiseRejection);
  realm.isolate()->SetAbortOnUncaughtExceptionCallback(shouldAbort);
}

EDDY_MODULE(uncaught, bind::function<&originOf>("originOf(error)"), bind::function<&setCapturing>("setCapturing(isOn)"),
            OnUncaught::hook(), OnRejected::hook(), OnHandled::hook());

}  // namespace eddy
