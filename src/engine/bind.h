// The binding layer: a binding is a plain function and one row of EDDY_MODULE.
//
//   Result<int32_t> open(std::string_view path, int32_t flags);
//   EDDY_MODULE(files, bind::function<&open>("open(path, flags)"));
//
// Arguments are converted left to right (see convert.h), and a wrong type throws a TypeError. A failed
// Result is thrown. A parameter of type Realm&, or a reference to a RealmState, is supplied by the layer.
#pragma once

#include <v8.h>

#include <array>
#include <memory>
#include <tuple>
#include <utility>

#include "engine/convert.h"
#include "engine/module.h"

namespace eddy::bind {

using CallInfo = v8::FunctionCallbackInfo<v8::Value>;

void throwBadArgument(Realm& realm, Value value, int index);
// A closed handle ignores a method that returns nothing, so that close() and unref() are always safe.
void throwBadReceiver(Realm& realm, Value receiver, bool ignoreIfClosed);

// Holds one argument for the length of a call.
template <class T>
struct Argument {
  static constexpr const TsType* kType = &Convert<T>::kType;
  bool read(Realm& realm, Value source) { return fromJs(realm, source, value); }
  T&& get() { return std::move(value); }

  T value{};
};

template <class T>
struct Argument<const T&> : Argument<T> {};

// UTF-8, followed by a NUL. A short one needs no allocation.
template <>
struct Argument<std::string_view> {
  static constexpr const TsType* kType = &Convert<std::string>::kType;
  Argument() {}  // Leaves `inlined` as it is.
  bool read(Realm& realm, Value source);
  std::string_view get() const { return text; }

  std::string_view text;
  std::string spilled;
  std::array<char, 1024> inlined;
};

// A small typed array lives in V8's heap; copying it is cheaper than moving it out.
template <>
struct Argument<Bytes> {
  static constexpr const TsType* kType = &Convert<MutableBytes>::kType;
  Argument() {}
  bool read(Realm& realm, Value source);
  Bytes get() const { return bytes; }

  Bytes bytes;
  std::array<uint8_t, 64> inlined;
};

template <Native T>
struct Argument<T&> : Argument<T*> {
  T& get() { return *this->value; }
};

template <class T>
  requires std::same_as<T, Realm> || std::derived_from<T, RealmState>
struct Argument<T&> {
  static constexpr const TsType* kType = nullptr;
  static constexpr bool kSupplied = true;
  bool read(Realm& realm, Value) {
    if constexpr (std::same_as<T, Realm>) {
      value = &realm;
    } else {
      value = &realm.state<T>();
    }
    return true;
  }
  T& get() { return *value; }

  T* value = nullptr;
};

template <class... A>
struct Arguments {
  static constexpr std::array<const TsType*, sizeof...(A)> kTypes{Argument<A>::kType...};

  bool read(Realm& realm, const CallInfo& info) {
    return std::apply([&](auto&... argument) { return (readOne(realm, info, argument) && ...); }, held);
  }
  decltype(auto) apply(auto&& function) {
    return std::apply([&](auto&... argument) -> decltype(auto) { return function(argument.get()...); }, held);
  }

  template <class T>
  bool readOne(Realm& realm, const CallInfo& info, T& argument) {
    if (!argument.read(realm, info[count])) [[unlikely]] {
      throwBadArgument(realm, info[count], count);
      return false;
    }
    if constexpr (!requires { T::kSupplied; }) count++;
    return true;
  }

  std::tuple<Argument<A>...> held;
  int count = 0;  // Of those read from JavaScript.
};

template <class F>
struct Signature;

template <class R, class... A>
struct Signature<R (*)(A...)> {
  using Return = R;
  using Receiver = void;
  using Parameters = Arguments<A...>;
};
template <class R, class... A>
struct Signature<R (*)(A...) noexcept> : Signature<R (*)(A...)> {};

template <class R, class C, class... A>
struct Signature<R (C::*)(A...)> : Signature<R (*)(A...)> {
  using Receiver = C;
};
template <class R, class C, class... A>
struct Signature<R (C::*)(A...) const> : Signature<R (C::*)(A...)> {};

template <class Return>
void returnFrom(Realm& realm, const CallInfo& info, auto&& call) {
  if constexpr (std::is_void_v<Return>) {
    call();
  } else if constexpr (std::is_same_v<Return, bool> || std::is_same_v<Return, int32_t> ||
                       std::is_same_v<Return, uint32_t> || std::is_same_v<Return, int64_t> ||
                       std::is_same_v<Return, uint64_t> || std::is_same_v<Return, double>) {
    info.GetReturnValue().Set(call());
  } else if (const Value result = toJs(realm, call()); !result.IsEmpty()) {
    info.GetReturnValue().Set(result);
  }
}

// `entry` is the callback that the module's table holds, by which diagnostics name the call.
template <auto Function>
void invokeAs(v8::FunctionCallback entry, const CallInfo& info) {
  using S = Signature<decltype(Function)>;
  using Return = S::Return;
  Realm& realm = Realm::of(info.GetIsolate());
  const Realm::Running running(realm, entry);
  typename S::Parameters arguments;
  if (!arguments.read(realm, info)) return;
  if constexpr (std::is_void_v<typename S::Receiver>) {
    returnFrom<Return>(realm, info, [&]() -> Return { return arguments.apply(Function); });
  } else {
    // Last, since reading an argument may run a getter that closes the receiver.
    typename S::Receiver* self = nullptr;
    if (!fromJs(realm, info.This(), self)) return throwBadReceiver(realm, info.This(), std::is_void_v<Return>);
    const auto call = [self](auto&&... each) -> Return {
      return (self->*Function)(std::forward<decltype(each)>(each)...);
    };
    returnFrom<Return>(realm, info, [&]() -> Return { return arguments.apply(call); });
  }
}

template <auto Function>
void invoke(const CallInfo& info) {
  invokeAs<Function>(invoke<Function>, info);
}

template <auto Factory>
void invokeConstructor(const CallInfo& info) {
  Realm& realm = Realm::of(info.GetIsolate());
  typename Signature<decltype(Factory)>::Parameters arguments;
  if (!arguments.read(realm, info)) return;
  auto made = arguments.apply(Factory);
  if (!made) return realm.throwError(made.error());
  auto* object = made->release();
  object->attach(info.This(), object->kClass);
}

template <class T, class... A>
Result<std::unique_ptr<T>> makeObject(Realm& realm, A... arguments) {
  return std::make_unique<T>(realm, std::forward<A>(arguments)...);
}

// A function of the module, or a method if `Function` is a member of a native class.
template <auto Function>
consteval Member function(const char* signature) {
  using S = Signature<decltype(Function)>;
  return {Member::Kind::kFunction, signature, invoke<Function>,
          &Convert<std::remove_cvref_t<typename S::Return>>::kType, S::Parameters::kTypes};
}

template <auto Method>
consteval Member method(const char* signature) {
  static_assert(std::is_member_function_pointer_v<decltype(Method)>);
  return function<Method>(signature);
}

// `new T(...)` calls a function that returns Result<std::unique_ptr<T>>.
template <auto Factory>
consteval Member factory(const char* signature = "()") {
  return {Member::Kind::kConstructor, signature, invokeConstructor<Factory>, nullptr,
          Signature<decltype(Factory)>::Parameters::kTypes};
}

// `new T(...)` calls T(Realm&, A...).
template <class T, class... A>
consteval Member constructor(const char* signature = "()") {
  return factory<&makeObject<T, A...>>(signature);
}

// A class, with its constructor, methods and events. JavaScript may extend it.
template <Native T>
consteval Member type(std::span<const Member> members) {
  return {.kind = Member::Kind::kClass,
          .signature = T::kClass.name,
          .type = &T::kClass,
          .members = members.data(),
          .memberCount = members.size()};
}

// An export that `Make(realm)` computes when the module loads, which for some is at build time.
template <auto Make>
consteval Member value(const char* name) {
  return {.kind = Member::Kind::kValue,
          .signature = name,
          .result = &Convert<std::invoke_result_t<decltype(Make), Realm&>>::kType,
          .value = [](Realm& realm) { return toJs(realm, Make(realm)); }};
}

template <auto Constant>
consteval Member constant(const char* name) {
  return value<[](Realm&) { return Constant; }>(name);
}

// A record of doubles that both sides read and write with no call. JavaScript gets a Float64Array under
// `name`, and the index of each field as a constant: kTicksQueued for ticksQueued.
template <Record T>
consteval Member shared(const char* name) {
  return {.kind = Member::Kind::kShared, .signature = name, .result = &Convert<T>::kType};
}

// The native view of a `shared` record. It stays valid for the life of the realm: keep the reference.
template <Record T>
T& sharedRecord(Realm& realm) {
  const v8::HandleScope scope(realm.isolate());
  return *static_cast<T*>(sharedArray(realm, T::kFieldNames)->Buffer()->Data());
}

// A function that lib/ defines and native code calls. As an event it is a method of an object's wrapper;
// as a hook it is a property of the module's `hooks`.
//
//   using OnRead = bind::Callback<"onRead(chunk)", void(Bytes)>;
template <Literal Text, class F>
struct Callback;

template <Literal Text, class R, class... A>
struct Callback<Text, R(A...)> {
  static consteval Member event() { return row(Member::Kind::kEvent); }
  static consteval Member hook() { return row(Member::Kind::kHook); }

  // These call straight into JavaScript, and return an empty handle if it threw. From the event loop,
  // go through its door instead: AsyncObject::emit, or a CallbackScope around the call.
  static Value callMethod(Realm& realm, v8::Local<v8::Object> receiver, A... arguments) {
    Value method;
    if (!receiver->Get(realm.context(), realm.name<Text>()).ToLocal(&method)) return {};
    if (!method->IsFunction()) return v8::Undefined(realm.isolate());
    return call(realm, method.As<v8::Function>(), receiver, std::move(arguments)...);
  }
  // The function is looked up once, on the first call.
  static Value callHook(Realm& realm, A... arguments) {
    const auto find = [&] { return hooks(realm)->Get(realm.context(), realm.name<Text>()).FromMaybe(Value()); };
    const Value hook = realm.cached<Callback, v8::Value>(find);
    if (hook.IsEmpty() || !hook->IsFunction()) return {};
    return call(realm, hook.As<v8::Function>(), v8::Undefined(realm.isolate()), std::move(arguments)...);
  }

 private:
  static consteval Member row(Member::Kind kind) {
    return {kind, Text.text, nullptr, &Convert<R>::kType, kTypesOf<A...>};
  }

  static Value call(Realm& realm, v8::Local<v8::Function> function, Value receiver, A... arguments) {
    std::array<Value, sizeof...(A)> values{toJs(realm, std::move(arguments))...};
    if (std::ranges::any_of(values, &Value::IsEmpty)) return {};
    const Realm::Running script(realm);
    return function->Call(realm.isolate(), realm.context(), receiver, values.size(), values.data()).FromMaybe(Value());
  }
};

}  // namespace eddy::bind
