#pragma once

#include <v8.h>

#include "loop/loop.h"

namespace eddy {

class AsyncObject;

// The one door from the loop into JavaScript. Inside it, the async context of the work's origin is
// current. As the outermost one closes, ticks run, then microtasks. An exception that escapes a call
// made inside goes to the program's 'uncaughtException' handling.
//
//   if (const CallbackScope scope{*this}) OnRead::callMethod(realm(), wrapper(), chunk);
class CallbackScope {
 public:
  explicit CallbackScope(Loop& loop);
  explicit CallbackScope(AsyncObject& object);
  // `resource` is empty if the work was not tracked, and `frame` if it had no context.
  CallbackScope(Loop& loop, const v8::Global<v8::Object>& resource, const v8::Global<v8::Value>& frame);
  ~CallbackScope();
  CallbackScope(CallbackScope&&) = delete;

  // False once the realm is stopping: then nothing may be called.
  explicit operator bool() const { return !loop_.isStopping(); }

 private:
  void enter(v8::Local<v8::Object> resource, v8::Local<v8::Data> frame);

  Loop& loop_;
  v8::HandleScope handles_;
  v8::Local<v8::Data> outerFrame_;
  v8::Local<v8::Object> resource_;
};

// What async_hooks is told of native resources. Call these only while `schedule().tracking` is set.
void trackInit(Realm& realm, v8::Local<v8::Object> resource, const char* type);
void trackDestroy(Realm& realm, v8::Local<v8::Object> resource);

}  // namespace eddy
