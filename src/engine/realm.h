// A realm is one isolate with its main context and all the native state that belongs to them.
// The main thread has one, and so does each worker.
#pragma once

#include <v8.h>

#include <atomic>
#include <memory>
#include <string_view>
#include <vector>

#include "engine/error.h"
#include "engine/image.h"
#include "engine/literal.h"
#include "engine/options.h"

namespace eddy {

class BufferAllocator;
class NativeObject;
class Realm;
class TaskQueue;

// What an area keeps for each realm. Made by `realm.state<T>()` on first use, with `T(Realm&)`.
// None may be made while the snapshot is built, that is, by the top-level code of a file in it.
class RealmState {
 public:
  virtual ~RealmState() = default;
  // The process is about to end without teardown: send what must not be lost. JavaScript cannot run.
  virtual void onExit() {}
  // Teardown has begun: close libuv handles. They are done closing before any state is freed.
  virtual void onStop() {}
};

size_t allocateSlot();

// A small number for each type, fixed before main, under which a realm keeps things.
template <class Key>
inline const size_t kSlot = allocateSlot();

class Realm {
 public:
  // Starts from the image's snapshot. Its isolate and context stay entered on this thread until it is freed.
  Realm(const Image& image, Options options, const v8::ResourceConstraints& limits = defaultLimits());
  // For the forge, which owns the isolate and gives it a bare context.
  Realm(const Image& image, v8::Isolate* isolate, v8::Local<v8::Context> context);
  ~Realm();
  Realm(Realm&&) = delete;

  static Realm& of(v8::Isolate* isolate) { return *static_cast<Realm*>(isolate->GetData(0)); }
  static v8::ResourceConstraints defaultLimits();

  v8::Isolate* isolate() const { return isolate_; }
  v8::Local<v8::Context> context() const { return context_.Get(isolate_); }
  const Image& image() const { return image_; }
  const Options& options() const { return options_; }
  void setOptions(Options options) { options_ = std::move(options); }
  TaskQueue& tasks() const { return *tasks_; }
  size_t bufferBytes() const;
  NativeObject* newestObject() const { return objects_; }

  // Marks the binding that runs, or with null that JavaScript does, for other threads to see.
  class Running {
   public:
    explicit Running(Realm& realm, v8::FunctionCallback binding = nullptr)
        : mark_(realm.runningBinding_), outer_(realm.runningBinding()) {
      mark_.store(binding, std::memory_order_relaxed);
    }
    ~Running() { mark_.store(outer_, std::memory_order_relaxed); }
    Running(Running&&) = delete;

   private:
    std::atomic<v8::FunctionCallback>& mark_;
    v8::FunctionCallback outer_;
  };
  v8::FunctionCallback runningBinding() const { return runningBinding_.load(std::memory_order_relaxed); }

  template <class T>
  T& state() {
    RealmState* existing = states_[kSlot<T>];
    return static_cast<T&>(existing ? *existing : addState(kSlot<T>, std::make_unique<T>(*this)));
  }

  // Keeps what `make` returns under `Key`, for the life of the realm. Nothing kept enters the snapshot.
  template <class Key, class T>
  v8::Local<T> cached(auto make) {
    v8::Global<v8::Data>& entry = cache_[kSlot<Key>];
    if (entry.IsEmpty()) [[unlikely]] {
      entry.Reset(isolate_, v8::Local<T>(make()));
    }
    return entry.Get(isolate_).template As<T>();
  }

  // An interned string, as a property key: `realm.name<"code">()`.
  template <Literal Text>
  v8::Local<v8::String> name() {
    return cached<NameKey<Text>, v8::String>([this] { return intern(nameOf(Text.view())); });
  }
  v8::Local<v8::String> intern(std::string_view text) const;

  // Holds what native code and lib/ share by name, and so carries it through the snapshot:
  // native modules, hooks and shared arrays.
  v8::Local<v8::Object> registry() const;

  v8::Local<v8::Value> toException(const Error& error);
  void throwError(const Error& error);

  // Calls onExit on every state, newest first.
  void prepareForExit();
  // Calls onStop on every native object and state.
  void stop();

 private:
  friend class NativeObject;
  template <Literal>
  struct NameKey;

  RealmState& addState(size_t slot, std::unique_ptr<RealmState> state);
  void enter(v8::Local<v8::Context> context);

  const Image& image_;
  Options options_;
  v8::Isolate* isolate_;
  std::shared_ptr<TaskQueue> tasks_;            // Null if the isolate is borrowed.
  std::shared_ptr<BufferAllocator> allocator_;  // Shared, as a buffer may outlive the isolate in another thread.
  v8::Global<v8::Context> context_;
  std::vector<v8::Global<v8::Data>> cache_;
  std::vector<RealmState*> states_;
  std::vector<std::unique_ptr<RealmState>> statesByAge_;
  std::atomic<v8::FunctionCallback> runningBinding_ = nullptr;
  NativeObject* objects_ = nullptr;  // A doubly linked list, newest first.
};

}  // namespace eddy
