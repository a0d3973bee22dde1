// A structured clone on its way between threads.
#pragma once

#include <v8.h>

#include <cstdlib>
#include <memory>
#include <vector>

#include "engine/bind.h"

namespace eddy {

class Message {
 public:
  // What moves with a value instead of being copied.
  struct Transfers {
    std::span<const v8::Local<v8::ArrayBuffer>> buffers;  // Detached once the value is written.
    std::span<const v8::Local<v8::Object>> objects;       // Only their positions are written: see `enclose`.
  };

  Message() = default;
  static Result<Message> write(Realm& realm, Value value, const Transfers& transfers = {});
  // `contents` is what lib/ packed for the transferred objects.
  void enclose(Message contents);
  // For another receiver.
  Message copy() const;
  bool isEmpty() const { return !bytes_; }

  // Empty if it threw.
  Value read(Realm& realm, v8::Local<v8::Context> context) const;

 private:
  class Writer;
  class Reader;
  struct Attachments;
  struct Free {
    void operator()(uint8_t* bytes) const { std::free(bytes); }
  };

  Attachments& attachments();

  std::unique_ptr<uint8_t, Free> bytes_;
  size_t size_ = 0;
  std::shared_ptr<Attachments> attachments_;  // Null for most messages.
};

// A message that lib/ holds between writing and posting it.
class Parcel final : public NativeObject {
 public:
  EDDY_CLASS(Parcel, NativeObject);

  Parcel(Realm& realm, Message message) : NativeObject(realm), message_(std::move(message)) {}

  Message take() { return std::exchange(message_, {}); }
  void enclose(Parcel& contents) { message_.enclose(contents.take()); }
  Value open() { return take().read(realm(), realm().context()); }
  void discard() { message_ = {}; }

 private:
  Message message_;
};

}  // namespace eddy
