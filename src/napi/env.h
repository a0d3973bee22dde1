// One addon as loaded into one realm: what a napi_env points to.
#pragma once

// Eddy defines the functions of every version, for addons of any.
#define NAPI_EXPERIMENTAL
#define NODE_API_EXPERIMENTAL_NO_WARNING
#define NODE_API_EXPERIMENTAL_BASIC_ENV_OPT_OUT
#include <node_api.h>

#include <functional>
#include <list>
#include <memory>
#include <string>

#include "loop/loop.h"

namespace eddy::napi {

constexpr int32_t kNewestVersion = 10;

class Env;

struct Finalizer {
  napi_finalize callback = nullptr;
  void* data = nullptr;
  void* hint = nullptr;
};

// Something that an addon made. Its env frees it at the latest.
class Possession {
 public:
  explicit Possession(Env& env);
  virtual ~Possession();
  Possession(Possession&&) = delete;

  // Runs once if the env ends first. It may free this object.
  virtual void onEnvEnd() {}

 protected:
  Env& env() const { return env_; }

 private:
  friend class Env;

  Env& env_;
  std::list<Possession*>* list_;
  std::list<Possession*>::iterator place_;
};

// The addons of one realm, and their orderly end.
class Addons final : public RealmState {
 public:
  struct Hook {
    napi_cleanup_hook function;
    void* argument;
    bool operator==(const Hook&) const = default;
  };

  explicit Addons(Realm& realm);
  ~Addons() override;

  // Waits for unfinished work, then runs the hooks, newest first, then the finalizers.
  void unload();

  Loop& loop;
  std::vector<std::unique_ptr<Env>> envs;
  std::list<Hook> hooks;
  size_t unfinished = 0;  // Queued work, and asynchronous hooks that have started.
  bool isUnloading = false;
  v8::Global<v8::Value> bufferPrototype;

 private:
  void onStop() override { unload(); }
  void waitForUnfinished();
};

class Env {
 public:
  Env(Addons& addons, int32_t version, std::string url)
      : addons(addons), loop(addons.loop), realm(loop.realm()), version(version), url(std::move(url)) {}
  ~Env();
  Env(Env&&) = delete;

  static Env& of(napi_env handle) { return *reinterpret_cast<Env*>(handle); }
  napi_env handle() { return reinterpret_cast<napi_env>(this); }
  v8::Isolate* isolate() const { return realm.isolate(); }
  v8::Local<v8::Context> context() const { return realm.context(); }

  napi_status record(napi_status status) { return lastError.error_code = status; }
  // Why JavaScript may not run now, or napi_ok.
  napi_status readiness() const;
  void refuseDuringCollection() const;

  void setPending(Value exception) { pending_.Reset(isolate(), exception); }
  bool hasPending() const { return !pending_.IsEmpty(); }
  // Empty if there is none.
  Value takePending();

  // After a call into the addon from JavaScript: throws what it left pending. True if there was something.
  bool rethrow();
  // After a call into the addon from the loop: what it left pending is uncaught.
  // Addons of old versions count on a thread-safe function's error being only a warning.
  void report(bool isThreadSafeCall = false);

  // From the loop.
  void finalize(Finalizer finalizer);
  // From inside a collection.
  void finalizeNow(Finalizer finalizer);
  void finalizeAll();

  Addons& addons;
  Loop& loop;
  Realm& realm;
  const int32_t version;
  const std::string url;
  napi_extended_error_info lastError{};
  Finalizer instanceData;
  size_t openScopes = 0;
  size_t openCallbackScopes = 0;

 private:
  friend class Possession;

  v8::Global<v8::Value> pending_;
  std::list<Possession*> live_;
  std::list<Possession*> ended_;  // A later finalizer may still use or delete these.
  bool isInCollection_ = false;
};

// Defined by lib/napi/addon.ts.
using OnUncaught = bind::Callback<"onAddonError(error, isLenient)", void(Value, bool)>;
using MarkUntransferable = bind::Callback<"markAsUntransferable(buffer)", void(Value)>;
using EnterResource = bind::Callback<"enterResource(resource)", void(v8::Local<v8::Object>)>;
using LeaveResource = bind::Callback<"leaveResource(resource)", void(v8::Local<v8::Object>)>;

}  // namespace eddy::napi
