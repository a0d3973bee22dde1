// How long values live: handle scopes, references, finalizers, and the native data that objects carry.
#include "napi/api.h"

using namespace eddy;
using namespace eddy::napi;
using Object = v8::Local<v8::Object>;

namespace {

// Holds a value strongly while its count is above zero. Once the value has gone, runs its finalizer.
class Reference final : public Possession {
 public:
  // Without `result`, it frees itself after the value.
  static Reference* make(Env& env, Value value, uint32_t count, Finalizer finalizer, napi_ref* result) {
    auto* reference = new Reference(env, value, count, finalizer, result != nullptr);
    store(result, reinterpret_cast<napi_ref>(reference));
    return reference;
  }
  static Reference& of(napi_ref handle) { return *reinterpret_cast<Reference*>(handle); }

  ~Reference() override {
    if (waiting_) *waiting_ = nullptr;
  }

  Value value() const { return value_.Get(env().isolate()); }
  void* data() const { return finalizer_.data; }
  uint32_t count() const { return count_; }

  uint32_t ref() {
    if (!value_.IsEmpty() && count_++ == 0) value_.ClearWeak();
    return count_;
  }

  uint32_t unref() {
    if (--count_ == 0) weaken();
    return count_;
  }

  void setWrapping(bool isWrapping) {
    isWrapping_ = isWrapping;
    if (!isWrapping) finalizer_.callback = nullptr;
    if (!isWrapping && !isAddons_) delete this;
  }

  // The finalizer is called off, but a wrapped object that is still alive goes on pointing here.
  void disown() {
    if (!isWrapping_ || value_.IsEmpty()) return delete this;
    isAddons_ = false;
    finalizer_.callback = nullptr;
    if (std::exchange(count_, 0) > 0) weaken();
  }

  void onEnvEnd() override {
    value_.Reset();
    env().finalize(takeFinalizer());
  }

 private:
  Reference(Env& env, Value value, uint32_t count, Finalizer finalizer, bool isAddons)
      : Possession(env),
        value_(env.isolate(), value),
        finalizer_(finalizer),
        count_(count),
        isAddons_(isAddons),
        canBeWeak_(value->IsObject() || value->IsSymbol()) {
    if (count == 0) weaken();
  }

  Finalizer takeFinalizer() { return {std::exchange(finalizer_.callback, nullptr), finalizer_.data, finalizer_.hint}; }

  void weaken() {
    if (!canBeWeak_ || value_.IsEmpty()) return value_.Reset();
    const auto onGone = [](const v8::WeakCallbackInfo<Reference>& info) { info.GetParameter()->onCollected(); };
    value_.SetWeak(this, +onGone, v8::WeakCallbackType::kParameter);
  }

  // Only experimental addons promise that their finalizers can run inside a collection.
  void onCollected() {
    value_.Reset();
    if (!finalizer_.callback || env().version == NAPI_VERSION_EXPERIMENTAL) return finish(&Env::finalizeNow);
    waiting_ = std::make_shared<Reference*>(this);
    env().loop.defer([waiting = waiting_] {
      if (*waiting) (*waiting)->finish(&Env::finalize);
    });
  }

  // A finalizer often deletes its own reference.
  void finish(void (Env::*run)(Finalizer)) {
    Env& owner = env();
    const Finalizer finalizer = takeFinalizer();
    if (!isAddons_) delete this;
    if (finalizer.callback) (owner.*run)(finalizer);
  }

  v8::Global<v8::Value> value_;
  Finalizer finalizer_;
  std::shared_ptr<Reference*> waiting_;  // Shared with the task that will run the finalizer.
  uint32_t count_;
  bool isAddons_;  // The addon has the handle, and deletes it.
  bool canBeWeak_;
  bool isWrapping_ = false;
};

template <Literal Name>
struct PrivateKey {
  static v8::Local<v8::Private> in(Env& env) {
    return env.realm.cached<PrivateKey, v8::Private>([&] { return v8::Private::New(env.isolate()); });
  }
  // Undefined if the object has none.
  static Value read(Env& env, napi_value object) {
    return local<v8::Object>(object)->GetPrivate(env.context(), in(env)).FromMaybe(Value(v8::Undefined(env.isolate())));
  }
};
using WrapKey = PrivateKey<"wrap">;
using TagKey = PrivateKey<"type tag">;

Value externalOf(Env& env, void* data) {
  return v8::External::New(env.isolate(), data, v8::kExternalPointerTypeTagDefault);
}
void* dataOf(Value external) { return external.As<v8::External>()->Value(v8::kExternalPointerTypeTagDefault); }

// What an addon's External points to. V8 cannot give an External private properties.
struct ExternalBox final : Possession {
  ExternalBox(Env& env, Finalizer finalizer) : Possession(env), finalizer(finalizer) {}

  static void release(napi_env handle, void* self, void*) {
    const auto* box = static_cast<ExternalBox*>(self);
    if (box->finalizer.callback) box->finalizer.callback(handle, box->finalizer.data, box->finalizer.hint);
    // At the end of the env the External is still alive, and later finalizers may read it.
    if (!Env::of(handle).addons.isUnloading) delete box;
  }

  Finalizer finalizer;
  std::optional<std::pair<uint64_t, uint64_t>> tag;
};

ExternalBox& boxOf(napi_value external) { return *static_cast<ExternalBox*>(dataOf(local(external))); }

Reference* wrapperOf(Env& env, napi_value object) {
  if (!local(object)->IsObject()) return nullptr;
  const Value found = WrapKey::read(env, object);
  return found->IsExternal() ? static_cast<Reference*>(dataOf(found)) : nullptr;
}

v8::MaybeLocal<v8::BigInt> tagValue(Env& env, const napi_type_tag& tag) {
  const std::array words{tag.lower, tag.upper};
  return v8::BigInt::NewFromWords(env.context(), 0, words.size(), words.data());
}

// V8 forbids `new` on its scopes, but not on what holds one.
template <class Scope>
struct Held {
  explicit Held(v8::Isolate* isolate) : scope(isolate) {}
  Scope scope;
  bool hasEscaped = false;
};

template <class Scope, class Handle>
napi_status openScope(napi_env handle, Handle* result) {
  return plain(handle, {result}, [&](Env& env) {
    env.openScopes++;
    return store(result, reinterpret_cast<Handle>(new Held<Scope>(env.isolate())));
  });
}

template <class Scope>
napi_status closeScope(napi_env handle, void* scope) {
  return plain(handle, {scope}, [&](Env& env) {
    if (env.openScopes == 0) return napi_handle_scope_mismatch;
    env.openScopes--;
    delete static_cast<Held<Scope>*>(scope);
    return napi_ok;
  });
}

// A finalizer that waits for the loop, or for the end of the env.
class PostedFinalizer final : public Possession {
 public:
  PostedFinalizer(Env& env, Finalizer finalizer) : Possession(env), finalizer_(finalizer) {
    env.loop.defer([this] {
      onEnvEnd();
      delete this;
    });
  }

  void onEnvEnd() override { env().finalize(std::exchange(finalizer_, {})); }

 private:
  Finalizer finalizer_;
};

}  // namespace

napi_status napi_open_handle_scope(napi_env handle, napi_handle_scope* result) {
  return openScope<v8::HandleScope>(handle, result);
}
napi_status napi_close_handle_scope(napi_env handle, napi_handle_scope scope) {
  return closeScope<v8::HandleScope>(handle, scope);
}
napi_status napi_open_escapable_handle_scope(napi_env handle, napi_escapable_handle_scope* result) {
  return openScope<v8::EscapableHandleScope>(handle, result);
}
napi_status napi_close_escapable_handle_scope(napi_env handle, napi_escapable_handle_scope scope) {
  return closeScope<v8::EscapableHandleScope>(handle, scope);
}

napi_status napi_escape_handle(napi_env handle, napi_escapable_handle_scope scope, napi_value value,
                               napi_value* result) {
  return plain(handle, {scope, value, result}, [&](Env&) {
    auto& held = *reinterpret_cast<Held<v8::EscapableHandleScope>*>(scope);
    return std::exchange(held.hasEscaped, true) ? napi_escape_called_twice
                                                : give(result, held.scope.Escape(local(value)));
  });
}

napi_status napi_create_reference(napi_env handle, napi_value value, uint32_t count, napi_ref* result) {
  return plain(handle, {value, result}, [&](Env& env) {
    if (env.version < kNewestVersion && !local(value)->IsObject() && !local(value)->IsSymbol()) return napi_invalid_arg;
    Reference::make(env, local(value), count, {}, result);
    return napi_ok;
  });
}

napi_status napi_delete_reference(napi_env handle, napi_ref reference) {
  return basic(handle, {reference}, [&](Env&) {
    Reference::of(reference).disown();
    return napi_ok;
  });
}

napi_status napi_reference_ref(napi_env handle, napi_ref reference, uint32_t* result) {
  return plain(handle, {reference}, [&](Env&) { return store(result, Reference::of(reference).ref()); });
}

napi_status napi_reference_unref(napi_env handle, napi_ref reference, uint32_t* result) {
  return plain(handle, {reference}, [&](Env&) {
    Reference& held = Reference::of(reference);
    return held.count() == 0 ? napi_generic_failure : store(result, held.unref());
  });
}

napi_status napi_get_reference_value(napi_env handle, napi_ref reference, napi_value* result) {
  return plain(handle, {reference, result},
               [&](Env&) { return store(result, valueOf(Reference::of(reference).value())); });
}

napi_status napi_add_finalizer(napi_env handle, napi_value object, void* data, napi_finalize finalize, void* hint,
                               napi_ref* result) {
  return plain(handle, {object, finalize}, [&](Env& env) {
    if (!local(object)->IsObject()) return napi_invalid_arg;
    Reference::make(env, local(object), 0, {finalize, data, hint}, result);
    return napi_ok;
  });
}

napi_status node_api_post_finalizer(napi_env handle, napi_finalize finalize, void* data, void* hint) {
  return basic(handle, {}, [&](Env& env) {
    new PostedFinalizer(env, {finalize, data, hint});
    return napi_ok;
  });
}

napi_status napi_create_external(napi_env handle, void* data, napi_finalize finalize, void* hint, napi_value* result) {
  return scripted(handle, {result}, [&](Env& env) {
    auto* box = new ExternalBox(env, {finalize, data, hint});
    const Value external = externalOf(env, box);
    Reference::make(env, external, 0, {ExternalBox::release, box}, nullptr);
    return give(result, external);
  });
}

napi_status napi_get_value_external(napi_env handle, napi_value value, void** result) {
  return plain(handle, {value, result}, [&](Env&) {
    return local(value)->IsExternal() ? store(result, boxOf(value).finalizer.data) : napi_invalid_arg;
  });
}

napi_status napi_wrap(napi_env handle, napi_value object, void* data, napi_finalize finalize, void* hint,
                      napi_ref* result) {
  return scripted(handle, {object}, [&](Env& env) {
    if (!local(object)->IsObject() || local(object)->IsExternal()) return napi_invalid_arg;
    if (wrapperOf(env, object) || (result && !finalize)) return napi_invalid_arg;
    Reference* wrapper = Reference::make(env, local(object), 0, {finalize, data, hint}, result);
    wrapper->setWrapping(true);
    return succeeded(local<v8::Object>(object)->SetPrivate(env.context(), WrapKey::in(env), externalOf(env, wrapper)));
  });
}

napi_status napi_unwrap(napi_env handle, napi_value object, void** result) {
  return scripted(handle, {object, result}, [&](Env& env) {
    const Reference* wrapper = wrapperOf(env, object);
    return wrapper ? store(result, wrapper->data()) : napi_invalid_arg;
  });
}

napi_status napi_remove_wrap(napi_env handle, napi_value object, void** result) {
  return scripted(handle, {object}, [&](Env& env) {
    Reference* wrapper = wrapperOf(env, object);
    if (!wrapper) return napi_invalid_arg;
    NAPI_TRY(succeeded(local<v8::Object>(object)->DeletePrivate(env.context(), WrapKey::in(env))));
    store(result, wrapper->data());
    wrapper->setWrapping(false);
    return napi_ok;
  });
}

napi_status napi_type_tag_object(napi_env handle, napi_value object, const napi_type_tag* tag) {
  return scripted(handle, {object, tag}, [&](Env& env) {
    if (!local(object)->IsObject()) return napi_object_expected;
    if (local(object)->IsExternal()) {
      return boxOf(object).tag ? napi_invalid_arg : store(&boxOf(object).tag, std::pair(tag->lower, tag->upper));
    }
    if (!TagKey::read(env, object)->IsUndefined()) return napi_invalid_arg;
    napi_value value = nullptr;
    NAPI_TRY(give(&value, tagValue(env, *tag)));
    return succeeded(local<v8::Object>(object)->SetPrivate(env.context(), TagKey::in(env), local(value)));
  });
}

napi_status napi_check_object_type_tag(napi_env handle, napi_value object, const napi_type_tag* tag, bool* result) {
  return scripted(handle, {object, tag, result}, [&](Env& env) {
    if (!local(object)->IsObject()) return napi_object_expected;
    if (local(object)->IsExternal()) return store(result, boxOf(object).tag == std::pair(tag->lower, tag->upper));
    napi_value value = nullptr;
    NAPI_TRY(give(&value, tagValue(env, *tag)));
    return store(result, TagKey::read(env, object)->StrictEquals(local(value)));
  });
}
