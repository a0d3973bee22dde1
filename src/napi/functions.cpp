// Functions and classes that an addon defines, and its calls into JavaScript.
#include <span>

#include "napi/api.h"

using namespace eddy;
using namespace eddy::napi;

namespace {

// The addon's side of a function. It lives as long as the External that V8 passes back on each call.
class Binding final : public Possession {
 public:
  static Value make(Env& env, napi_callback callback, void* data) {
    auto* binding = new Binding(env, callback, data);
    const Value external = v8::External::New(env.isolate(), binding, v8::kExternalPointerTypeTagDefault);
    const auto free = [](const v8::WeakCallbackInfo<Binding>& info) { delete info.GetParameter(); };
    binding->external_.Reset(env.isolate(), external);
    binding->external_.SetWeak(binding, +free, v8::WeakCallbackType::kParameter);
    return external;
  }

  static Binding& of(const bind::CallInfo& info) {
    return *static_cast<Binding*>(info.Data().As<v8::External>()->Value(v8::kExternalPointerTypeTagDefault));
  }

  static void invoke(const bind::CallInfo& info) {
    const Binding& binding = of(info);
    Env& env = binding.env();
    env.record(napi_ok);
    auto* handle = reinterpret_cast<napi_callback_info>(const_cast<bind::CallInfo*>(&info));
    napi_value result = binding.callback_(env.handle(), handle);
    if (!env.rethrow() && result) info.GetReturnValue().Set(local(result));
  }

  void* data() const { return data_; }

 private:
  Binding(Env& env, napi_callback callback, void* data) : Possession(env), callback_(callback), data_(data) {}

  napi_callback callback_;
  void* data_;
  v8::Global<v8::Value> external_;
};

const bind::CallInfo& callOf(napi_callback_info info) { return *reinterpret_cast<const bind::CallInfo*>(info); }

// With `owner`, the function refuses a receiver that is no instance of that class.
v8::Local<v8::Function> makeFunction(Env& env, napi_callback callback, void* data,
                                     v8::Local<v8::Signature> owner = {}) {
  if (!callback) return {};
  const Value binding = Binding::make(env, callback, data);
  const auto made =
      owner.IsEmpty()
          ? v8::Function::New(env.context(), Binding::invoke, binding)
          : v8::FunctionTemplate::New(env.isolate(), Binding::invoke, binding, owner)->GetFunction(env.context());
  return made.FromMaybe(v8::Local<v8::Function>());
}

napi_status define(Env& env, v8::Local<v8::Object> target, const napi_property_descriptor& property,
                   v8::Local<v8::Signature> owner = {}) {
  napi_value key = property.name;
  if (property.utf8name)
    NAPI_TRY(makeUtf8(env, property.utf8name, NAPI_AUTO_LENGTH, &key, v8::NewStringType::kInternalized));
  if (!key || !local(key)->IsName()) return napi_name_expected;
  const auto apply = [&](v8::PropertyDescriptor&& descriptor) {
    descriptor.set_enumerable((property.attributes & napi_enumerable) != 0);
    descriptor.set_configurable((property.attributes & napi_configurable) != 0);
    const v8::Maybe<bool> defined = target->DefineProperty(env.context(), local<v8::Name>(key), descriptor);
    return defined.IsJust() && !defined.FromJust() ? napi_invalid_arg : succeeded(defined);
  };
  if (property.getter || property.setter) {
    return apply(
        {makeFunction(env, property.getter, property.data), makeFunction(env, property.setter, property.data)});
  }
  const v8::Local<v8::Function> method = makeFunction(env, property.method, property.data, owner);
  if (!method.IsEmpty() && !owner.IsEmpty() && local(key)->IsString()) method->SetName(local<v8::String>(key));
  const Value value = property.method ? Value(method) : local(property.value);
  return value.IsEmpty() ? napi_invalid_arg : apply({value, (property.attributes & napi_writable) != 0});
}

napi_status checkCall(napi_value function, size_t count, const napi_value* arguments) {
  return local(function)->IsFunction() && (count == 0 || arguments) && count <= INT_MAX ? napi_ok : napi_invalid_arg;
}

Value* localsOf(const napi_value* arguments) { return reinterpret_cast<Value*>(const_cast<napi_value*>(arguments)); }

}  // namespace

napi_status napi_create_function(napi_env handle, const char* name, size_t length, napi_callback callback, void* data,
                                 napi_value* result) {
  return scripted(handle, {result, callback}, [&](Env& env) {
    napi_value text = nullptr;
    if (name) NAPI_TRY(makeUtf8(env, name, length, &text));
    NAPI_TRY(give(result, makeFunction(env, callback, data)));
    if (name) local<v8::Function>(*result)->SetName(local<v8::String>(text));
    return napi_ok;
  });
}

napi_status napi_define_properties(napi_env handle, napi_value value, size_t count,
                                   const napi_property_descriptor* properties) {
  return scripted(handle, {value}, [&](Env& env) {
    if (count > 0 && !properties) return napi_invalid_arg;
    v8::Local<v8::Object> object;
    if (!local(value)->ToObject(env.context()).ToLocal(&object)) return napi_object_expected;
    for (const auto& property : std::span(properties, count)) NAPI_TRY(define(env, object, property));
    return napi_ok;
  });
}

napi_status napi_define_class(napi_env handle, const char* name, size_t length, napi_callback constructor, void* data,
                              size_t count, const napi_property_descriptor* properties, napi_value* result) {
  return scripted(handle, {name, constructor, result}, [&](Env& env) {
    if (count > 0 && !properties) return napi_invalid_arg;
    napi_value text = nullptr;
    NAPI_TRY(makeUtf8(env, name, length, &text));
    const auto shape = v8::FunctionTemplate::New(env.isolate(), Binding::invoke, Binding::make(env, constructor, data));
    shape->SetClassName(local<v8::String>(text));
    NAPI_TRY(give(result, shape->GetFunction(env.context())));
    const auto function = local<v8::Object>(*result);
    napi_value prototype = nullptr;
    NAPI_TRY(give(&prototype, function->Get(env.context(), env.realm.name<"prototype">())));
    const v8::Local<v8::Signature> owner = v8::Signature::New(env.isolate(), shape);
    for (const auto& property : std::span(properties, count)) {
      NAPI_TRY(property.attributes & napi_static ? define(env, function, property)
                                                 : define(env, local<v8::Object>(prototype), property, owner));
    }
    return napi_ok;
  });
}

napi_status napi_get_cb_info(napi_env handle, napi_callback_info info, size_t* count, napi_value* arguments,
                             napi_value* receiver, void** data) {
  return basic(handle, {info}, [&](Env&) {
    const bind::CallInfo& call = callOf(info);
    if (arguments && !count) return napi_invalid_arg;
    for (size_t i = 0; arguments && i < *count; i++) arguments[i] = valueOf(call[static_cast<int>(i)]);
    if (data) *data = Binding::of(call).data();
    store(receiver, valueOf(call.This()));
    return store(count, call.Length());
  });
}

napi_status napi_get_new_target(napi_env handle, napi_callback_info info, napi_value* result) {
  return plain(handle, {info, result}, [&](Env&) {
    return store(result, callOf(info).IsConstructCall() ? valueOf(callOf(info).NewTarget()) : nullptr);
  });
}

napi_status napi_call_function(napi_env handle, napi_value receiver, napi_value function, size_t count,
                               const napi_value* arguments, napi_value* result) {
  return scripted(handle, {receiver, function}, [&](Env& env) {
    NAPI_TRY(checkCall(function, count, arguments));
    return give(result, local<v8::Function>(function)->Call(env.context(), local(receiver), static_cast<int>(count),
                                                            localsOf(arguments)));
  });
}

napi_status napi_new_instance(napi_env handle, napi_value constructor, size_t count, const napi_value* arguments,
                              napi_value* result) {
  return scripted(handle, {constructor, result}, [&](Env& env) {
    NAPI_TRY(checkCall(constructor, count, arguments));
    return give(
        result,
        local<v8::Function>(constructor)->NewInstance(env.context(), static_cast<int>(count), localsOf(arguments)));
  });
}

napi_status napi_run_script(napi_env handle, napi_value source, napi_value* result) {
  return scripted(handle, {source, result}, [&](Env& env) {
    if (!local(source)->IsString()) return napi_string_expected;
    v8::Local<v8::Script> script;
    if (!v8::Script::Compile(env.context(), local<v8::String>(source)).ToLocal(&script)) return napi_generic_failure;
    return give(result, script->Run(env.context()));
  });
}
