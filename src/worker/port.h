#pragma once

#include <memory>

#include "loop/loop.h"
#include "worker/channel.h"

namespace eddy {

class Switchboard;

// The end of a channel while it belongs to a realm. lib/ pulls the messages when told that some wait,
// since a call into native code costs a fraction of a call out of it.
class Port final : public NativeObject {
 public:
  EDDY_CLASS(Port, NativeObject);
  using OnReadable = bind::Callback<"onReadable(backlog)", void(size_t)>;
  using OnClose = bind::Callback<"onClose()", void()>;

  Port(Realm& realm, std::unique_ptr<ChannelEnd> end);
  ~Port() override;

  Result<bool> post(Value value);
  bool postParcel(Parcel& parcel);
  // The next message, made in the context that `place` comes from, or this port if none waits.
  Value receive(std::optional<v8::Local<v8::Object>> place);
  // Has onReadable called again from a later turn of the loop.
  void wake();
  bool isFinished() { return end_ && end_->isFinished(); }
  bool isPeerOf(Port& other) const { return end_ && other.end_ && end_->isPeerOf(*other.end_); }
  void setRef(bool wanted);
  void close();

  // Closes this port, and lets its twin carry on.
  Twin share() override;
  std::unique_ptr<ChannelEnd> release();

 private:
  friend class Switchboard;

  Hold hold() override { return {isRefed_ ? "MESSAGEPORT" : nullptr}; }
  void onStop() override { end_.reset(); }
  void deliver();
  void finishClosing();

  Switchboard& board_;
  uint64_t id_;
  std::unique_ptr<ChannelEnd> end_;
  std::chrono::nanoseconds patience_{};  // How long this delivery may still wait for more messages.
  bool isClosing_ = false;
  bool isRefed_ = false;
};

}  // namespace eddy
