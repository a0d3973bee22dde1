// A context's global shows its sandbox's properties over its own, the language's built-ins. Writes go
// to the sandbox. Declining one lets V8 apply it to the real global too, and raise the usual errors.
#include "vm/context.h"

namespace eddy::vm {
namespace {

using enum v8::Intercepted;
using Name = v8::Local<v8::Name>;
template <class T>
using Info = v8::PropertyCallbackInfo<T>;

struct Scope {
  template <class T>
  explicit Scope(const Info<T>& info)
      : isolate(info.GetIsolate()),
        context(info.HolderV2()->GetCreationContextChecked(isolate)),
        sandbox(sandboxOf(context).value_or(v8::Local<v8::Object>())) {}

  explicit operator bool() const { return !sandbox.IsEmpty(); }
  bool threw() const { return isolate->HasPendingException(); }

  std::optional<v8::PropertyAttribute> attributes(v8::Local<v8::Object> object, Name name) const {
    v8::PropertyAttribute found = v8::None;
    return object->GetRealNamedPropertyAttributes(context, name).To(&found) ? std::optional(found) : std::nullopt;
  }

  v8::Isolate* isolate;
  v8::Local<v8::Context> context;
  v8::Local<v8::Object> sandbox;
};

bool has(std::optional<v8::PropertyAttribute> attributes, int flags) {
  return attributes && (*attributes & flags) == flags;
}

v8::Intercepted get(Name name, const Info<v8::Value>& info) {
  const Scope scope(info);
  if (!scope) return kNo;
  Value value;
  if (!scope.sandbox->GetRealNamedProperty(scope.context, name).ToLocal(&value)) return scope.threw() ? kYes : kNo;
  info.GetReturnValue().Set(value == scope.sandbox ? Value(scope.context->Global()) : value);
  return kYes;
}

v8::Intercepted query(Name name, const Info<v8::Integer>& info) {
  const Scope scope(info);
  if (!scope) return kNo;
  const bool isOwn = scope.sandbox->HasRealNamedProperty(scope.context, name).FromMaybe(false);
  const auto attributes = isOwn ? scope.attributes(scope.sandbox, name) : std::nullopt;
  if (!attributes) return scope.threw() ? kYes : kNo;
  info.GetReturnValue().Set(*attributes);
  return kYes;
}

bool isOwnAccessor(const Scope& scope, Name name) {
  Value descriptor;
  return scope.sandbox->GetOwnPropertyDescriptor(scope.context, name).ToLocal(&descriptor) && descriptor->IsObject() &&
         descriptor.As<v8::Object>()
             ->HasOwnProperty(scope.context, Realm::of(scope.isolate).name<"get">())
             .FromMaybe(false);
}

v8::Intercepted set(Name name, Value value, const Info<void>& info) {
  const Scope scope(info);
  if (!scope || has(scope.attributes(scope.context->Global(), name), v8::ReadOnly)) return kNo;
  const auto before = scope.attributes(scope.sandbox, name);
  if (scope.threw()) return kYes;
  if (has(before, v8::ReadOnly)) return kNo;
  if (scope.sandbox->Set(scope.context, name, value).IsNothing()) return kYes;
  // The real global may hold a copy of an accessor, which must not run a second time.
  return (before && isOwnAccessor(scope, name)) || scope.threw() ? kYes : kNo;
}

v8::Intercepted describe(Name name, const Info<v8::Value>& info) {
  const Scope scope(info);
  if (!scope) return kNo;
  Value descriptor;
  if (!scope.sandbox->GetOwnPropertyDescriptor(scope.context, name).ToLocal(&descriptor)) return kYes;
  if (descriptor->IsUndefined()) return kNo;
  info.GetReturnValue().Set(descriptor);
  return kYes;
}

v8::Intercepted define(Name name, const v8::PropertyDescriptor& descriptor, const Info<void>& info) {
  const Scope scope(info);
  if (!scope || has(scope.attributes(scope.context->Global(), name), v8::ReadOnly | v8::DontDelete)) return kNo;
  // V8 takes a mutable reference only to fill in what is absent, which it is about to do anyway.
  auto& writable = const_cast<v8::PropertyDescriptor&>(descriptor);
  return scope.sandbox->DefineProperty(scope.context, name, writable).IsNothing() ? kYes : kNo;
}

v8::Intercepted remove(Name name, const Info<v8::Boolean>& info) {
  const Scope scope(info);
  if (!scope || scope.sandbox->Delete(scope.context, name).FromMaybe(false)) return kNo;
  info.GetReturnValue().Set(false);
  return kYes;
}

template <bool kIndices>
void list(const Info<v8::Array>& info) {
  const Scope scope(info);
  v8::Local<v8::Array> keys;
  if (!scope || !scope.sandbox
                     ->GetPropertyNames(scope.context, v8::KeyCollectionMode::kOwnOnly, v8::ALL_PROPERTIES,
                                        v8::IndexFilter::kIncludeIndices, v8::KeyConversionMode::kKeepNumbers)
                     .ToLocal(&keys)) {
    return;
  }
  v8::LocalVector<v8::Value> wanted(scope.isolate);
  for (uint32_t i = 0; i < keys->Length(); i++) {
    Value key;
    if (keys->Get(scope.context, i).ToLocal(&key) && key->IsNumber() == kIndices) wanted.push_back(key);
  }
  info.GetReturnValue().Set(v8::Array::New(scope.isolate, wanted.data(), wanted.size()));
}

// The same handler, for an index.
template <auto Handler, class... Rest>
v8::Intercepted indexed(uint32_t index, Rest... rest) {
  const std::string text = std::to_string(index);
  return Handler(Realm::of(v8::Isolate::GetCurrent()).intern(text), rest...);
}

}  // namespace

v8::Local<v8::ObjectTemplate> forwardingGlobal(Realm& realm) {
  return realm.cached<Scope, v8::ObjectTemplate>([&] {
    const auto flags = v8::PropertyHandlerFlags::kHasNoSideEffect;
    const v8::Local<v8::ObjectTemplate> shape = v8::FunctionTemplate::New(realm.isolate())->InstanceTemplate();
    shape->SetHandler(
        v8::NamedPropertyHandlerConfiguration(get, set, query, remove, list<false>, define, describe, {}, flags));
    shape->SetHandler(v8::IndexedPropertyHandlerConfiguration(
        indexed<get, const Info<v8::Value>&>, indexed<set, Value, const Info<void>&>,
        indexed<query, const Info<v8::Integer>&>, indexed<remove, const Info<v8::Boolean>&>, list<true>,
        indexed<define, const v8::PropertyDescriptor&, const Info<void>&>, indexed<describe, const Info<v8::Value>&>,
        {}, flags));
    return shape;
  });
}

}  // namespace eddy::vm
