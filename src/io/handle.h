#pragma once

#include <uv.h>

#include "loop/async_object.h"

namespace eddy {

// Something long-lived that keeps the loop alive while it is ref'd. Open -> closing -> freed.
// It is pinned from birth, so only `close` ends it, and teardown closes those still open.
class Handle : public AsyncObject {
 public:
  EDDY_CLASS(Handle, AsyncObject);
  using OnClose = bind::Callback<"onClose()", void()>;

  Handle(Realm& realm, const char* asyncType) : AsyncObject(realm, asyncType) { pin(); }

  // Safe to repeat. The object stays valid until the running callback has returned.
  void close();
  bool isClosing() const { return closing_; }

  virtual void ref() = 0;
  virtual void unref() = 0;
  virtual bool hasRef() = 0;

 protected:
  void onAttached() override;
  // For what must forget this handle at once.
  virtual void onClosing() {}
  // Lets go of the resource, and calls `finishClosing` from a later callback of the loop.
  virtual void startClosing() = 0;
  // Emits onClose and frees this object.
  void finishClosing();

 private:
  void onStop() override { close(); }

  bool closing_ = false;
};

// A Handle around one of libuv's. The subclass's constructor initializes `uv()`, and that must not fail.
template <class Uv, class Base = Handle>
class UvHandle : public Base {
 public:
  UvHandle(Realm& realm, const char* asyncType) : Base(realm, asyncType) { uv_.data = static_cast<Handle*>(this); }

  void ref() override { uv_ref(asHandle(&uv_)); }
  void unref() override { uv_unref(asHandle(&uv_)); }
  bool hasRef() override { return uv_has_ref(asHandle(&uv_)) != 0; }
  NativeObject::Hold hold() override {
    if (this->isClosing() || uv_.loop == nullptr || !hasRef()) return {};
    return {this->asyncType(), asHandle(&uv_)};
  }

 protected:
  Uv* uv() { return &uv_; }

  void startClosing() override {
    uv_close(asHandle(&uv_),
             [](uv_handle_t* raw) { static_cast<UvHandle*>(static_cast<Handle*>(raw->data))->finishClosing(); });
  }

 private:
  Uv uv_{};
};

// A method of a UvHandle as a libuv callback: `uv_listen(stream, backlog, loopCallback<&Tcp::onConnection>)`.
template <auto Method, class Uv, class... A>
void loopCallback(Uv* raw, A... arguments) {
  using Self = bind::Signature<decltype(Method)>::Receiver;
  (static_cast<Self*>(static_cast<Handle*>(raw->data))->*Method)(arguments...);
}

}  // namespace eddy
