#pragma once

#include "engine/bind.h"
#include "loop/callback_scope.h"
#include "loop/loop.h"

namespace eddy {

// A native object that the loop calls back: it remembers the async context in which it was made.
class AsyncObject : public NativeObject {
 public:
  EDDY_CLASS(AsyncObject, NativeObject);

  // `asyncType` is what async_hooks calls it, such as "TCPWRAP".
  AsyncObject(Realm& realm, const char* asyncType) : NativeObject(realm), loop_(Loop::of(realm)), type_(asyncType) {}

  Loop& loop() const { return loop_; }
  const char* asyncType() const { return type_; }

  // Makes the current async context the one that later events run in.
  void captureContext();

 protected:
  void onAttached() override;

  // Calls an event of the wrapper through the loop's door. Any JavaScript may run, so afterwards check
  // whether this object was closed. To pass V8 handles, open a CallbackScope and use callMethod.
  template <class Event, class... A>
  void emit(A&&... arguments) {
    if (const CallbackScope scope{*this}) Event::callMethod(realm(), wrapper(), std::forward<A>(arguments)...);
  }

 private:
  Loop& loop_;
  const char* type_;
};

}  // namespace eddy
