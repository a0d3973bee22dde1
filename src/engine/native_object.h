#pragma once

#include <v8.h>

#include <cstdint>
#include <functional>

#include "engine/realm.h"

struct uv_handle_s;

namespace eddy {

// Stands in for RTTI, which V8 is built without.
struct ClassInfo {
  const char* name;  // Unique in the program.
  const ClassInfo* parent;
};

// A C++ object linked to a JavaScript object, its wrapper. The garbage collector frees it with the
// wrapper unless it is pinned, and the realm frees those that are left. So a destructor may run
// inside a collection: it must not make V8 values or run JavaScript.
class NativeObject {
 public:
  enum Field { kTagField, kObjectField, kFrameField, kFieldCount };
  static constexpr ClassInfo kClass{"NativeObject", nullptr};

  explicit NativeObject(Realm& realm);
  virtual ~NativeObject();
  NativeObject(NativeObject&&) = delete;

  // Whether `value` is or was the wrapper of a native object.
  static bool isWrapper(v8::Local<v8::Value> value);
  // Null if `value` is of another class, or has been detached.
  static NativeObject* unwrap(v8::Isolate* isolate, v8::Local<v8::Value> value, const ClassInfo& wanted);

  Realm& realm() const { return realm_; }
  v8::Isolate* isolate() const { return realm_.isolate(); }
  v8::Local<v8::Object> wrapper() const { return wrapper_.Get(isolate()); }

  // For the binding layer. From here on the wrapper owns this object.
  void attach(v8::Local<v8::Object> wrapper, const ClassInfo& type);

  // For an object that can cross in a message: returns what makes its counterpart in the receiving realm.
  // That runs on any thread, any number of times, and may outlive this object.
  using Twin = std::function<v8::Local<v8::Value>(Realm&)>;
  virtual Twin share() { return nullptr; }

  // For an object that is ref'd, and so keeps the loop alive: what async_hooks calls it, and its libuv handle.
  struct Hold {
    const char* type = nullptr;
    uv_handle_s* handle = nullptr;
  };
  virtual Hold hold() { return {}; }
  // The realm's objects are a list, from `realm.newestObject()`.
  NativeObject* older() const { return older_; }

  // Keeps the wrapper, and so this object, alive. Pins are counted.
  void pin();
  void unpin();

 protected:
  // Runs once the wrapper exists, which it does not yet in the constructor.
  virtual void onAttached() {}
  // The realm is being torn down. It must not free any native object.
  virtual void onStop() {}
  // From here on the wrapper's methods that return void do nothing, and the others throw EBADF.
  void detach();

 private:
  friend class Realm;

  void makeWeak();

  Realm& realm_;
  v8::Global<v8::Object> wrapper_;
  const ClassInfo* type_ = nullptr;
  NativeObject* older_;
  NativeObject* newer_ = nullptr;
  uint32_t pins_ = 0;
};

}  // namespace eddy

// In the public part of a bound class. `Parent` is its nearest bound base.
#define EDDY_CLASS(Self, Parent) \
  static constexpr eddy::ClassInfo kClass { #Self, &Parent::kClass }
