// How each C++ type crosses to and from JavaScript, and what TypeScript calls it.
//
// `from` returns false for a value of the wrong type, and never coerces one. `to` returns an empty
// handle if it threw. An area adds a type by specializing Convert, or with EDDY_RECORD.
#pragma once

#include <v8.h>

#include <concepts>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <variant>
#include <vector>

#include "engine/bytes.h"
#include "engine/module.h"
#include "engine/native_object.h"
#include "engine/realm.h"

// In a struct: it crosses as a plain object with these fields.
#define EDDY_RECORD(...)                                   \
  static constexpr const char* kFieldNames = #__VA_ARGS__; \
  auto fields() { return std::tie(__VA_ARGS__); }

namespace eddy {

using Value = v8::Local<v8::Value>;

template <class T>
struct Convert;

template <class... T>
inline constexpr std::array<const TsType*, sizeof...(T)> kTypesOf{&Convert<std::remove_cvref_t<T>>::kType...};

template <class T>
Value toJs(Realm& realm, T&& value) {
  return Convert<std::decay_t<T>>::to(realm, std::forward<T>(value));
}

template <class T>
bool fromJs(Realm& realm, Value value, T& out) {
  return Convert<T>::from(realm, value, out);
}

// A V8 handle under a TypeScript type of one's choice: `Js<"string[]", v8::Array>`. Only `T` is checked.
template <Literal Type, class T = v8::Value>
struct Js : v8::Local<T> {
  Js() = default;
  template <class S>
  Js(v8::Local<S> handle) : v8::Local<T>(handle) {}
};

// A string with one character for each byte.
struct Latin1 {
  std::string_view text;
};

// Appends a string's UTF-8, with U+FFFD for lone surrogates.
void appendUtf8(v8::Isolate* isolate, v8::Local<v8::String> string, std::string& out);
Value makeRecord(Realm& realm, v8::Local<v8::DictionaryTemplate> shape, std::span<v8::MaybeLocal<v8::Value>> values);
v8::Local<v8::DictionaryTemplate> makeRecordShape(Realm& realm, const char* fieldNames);
bool readRecord(Realm& realm, Value record, const char* fieldNames, std::span<Value> values);

template <>
struct Convert<void> {
  static constexpr TsType kType{"void"};
};

template <>
struct Convert<std::nullptr_t> {
  static constexpr TsType kType{"null"};
  static bool from(Realm&, Value value, std::nullptr_t&) { return value->IsNull(); }
  static Value to(Realm& realm, std::nullptr_t) { return v8::Null(realm.isolate()); }
};

template <>
struct Convert<bool> {
  static constexpr TsType kType{"boolean"};
  static bool from(Realm&, Value value, bool& out) { return (out = value->IsTrue()) || value->IsFalse(); }
  static Value to(Realm& realm, bool value) { return v8::Boolean::New(realm.isolate(), value); }
};

template <>
struct Convert<double> {
  static constexpr TsType kType{"number"};
  static bool from(Realm&, Value value, double& out) {
    // A small integer is read in place, as the public way is two calls into the library.
    using v8::internal::Internals;
    if (const auto word = v8::internal::ValueHelper::ValueAsAddress(*value); !Internals::HasHeapObjectTag(word)) {
      out = Internals::SmiValue(word);
      return true;
    }
    if (!value->IsNumber()) return false;
    out = value.As<v8::Number>()->Value();
    return true;
  }
  static Value to(Realm& realm, double value) { return v8::Number::New(realm.isolate(), value); }
};

// A number that does not fit is refused; a fraction is cut off.
template <std::integral T>
struct Convert<T> {
  static constexpr TsType kType{"number"};
  static bool from(Realm& realm, Value value, T& out) {
    constexpr auto kLowest = static_cast<double>(std::numeric_limits<T>::min());
    constexpr double kPastHighest = static_cast<double>(std::numeric_limits<T>::max()) + 1;
    double number = 0;
    if (!fromJs(realm, value, number) || !(number >= kLowest && number < kPastHighest)) return false;
    out = static_cast<T>(number);
    return true;
  }
  static Value to(Realm& realm, T value) {
    if (std::in_range<int32_t>(value)) return v8::Integer::New(realm.isolate(), static_cast<int32_t>(value));
    return v8::Number::New(realm.isolate(), static_cast<double>(value));
  }
};

// An enum that comes from JavaScript ends with kCount.
template <class T>
  requires std::is_enum_v<T>
struct Convert<T> {
  static constexpr TsType kType{"number"};
  static bool from(Realm& realm, Value value, T& out) {
    uint32_t number = 0;
    if (!fromJs(realm, value, number) || number >= static_cast<uint32_t>(T::kCount)) return false;
    out = static_cast<T>(number);
    return true;
  }
  static Value to(Realm& realm, T value) { return toJs(realm, std::to_underlying(value)); }
};

template <>
struct Convert<std::string> {
  static constexpr TsType kType{"string"};
  static bool from(Realm& realm, Value value, std::string& out);
  static Value to(Realm& realm, std::string_view text);
};
template <>
struct Convert<std::string_view> : Convert<std::string> {};
template <>
struct Convert<const char*> : Convert<std::string> {};

template <>
struct Convert<Latin1> {
  static constexpr TsType kType{"string"};
  static Value to(Realm& realm, Latin1 value);
};

template <>
struct Convert<MutableBytes> {
  static constexpr TsType kType{"ArrayBufferView | ArrayBufferLike"};
  static bool from(Realm& realm, Value value, MutableBytes& out);
};

template <>
struct Convert<Bytes> {
  static constexpr TsType kType{"ArrayBuffer"};
  static Value to(Realm& realm, Bytes bytes);
};

template <>
struct Convert<SharedBytes> {
  static constexpr TsType kType{"ArrayBufferView | ArrayBufferLike"};
  static bool from(Realm& realm, Value value, SharedBytes& out);
};

template <>
struct Convert<OwnedBytes> {
  static constexpr TsType kType{"ArrayBuffer"};
  static Value to(Realm& realm, OwnedBytes bytes) { return std::move(bytes).toArrayBuffer(realm.isolate()); }
};

template <class T>
struct HandleTraits;

#define EDDY_HANDLE_TYPE(Name, typeScript, test)                    \
  template <>                                                       \
  struct HandleTraits<v8::Name> {                                   \
    static constexpr const char* kName{typeScript};                 \
    static bool is([[maybe_unused]] Value value) { return (test); } \
  }
EDDY_HANDLE_TYPE(Value, "unknown", true);
EDDY_HANDLE_TYPE(Object, "object", value->IsObject());
EDDY_HANDLE_TYPE(String, "string", value->IsString());
EDDY_HANDLE_TYPE(Symbol, "symbol", value->IsSymbol());
EDDY_HANDLE_TYPE(BigInt, "bigint", value->IsBigInt());
EDDY_HANDLE_TYPE(Array, "unknown[]", value->IsArray());
EDDY_HANDLE_TYPE(Function, "(...args: never[]) => unknown", value->IsFunction());
EDDY_HANDLE_TYPE(Promise, "Promise<unknown>", value->IsPromise());
EDDY_HANDLE_TYPE(ArrayBuffer, "ArrayBuffer", value->IsArrayBuffer());
EDDY_HANDLE_TYPE(ArrayBufferView, "ArrayBufferView", value->IsArrayBufferView());
EDDY_HANDLE_TYPE(Uint8Array, "Uint8Array", value->IsUint8Array());
EDDY_HANDLE_TYPE(Float64Array, "Float64Array", value->IsFloat64Array());
#undef EDDY_HANDLE_TYPE

template <class T>
struct Convert<v8::Local<T>> {
  static constexpr TsType kType{HandleTraits<T>::kName};
  static bool from(Realm&, Value value, v8::Local<T>& out) {
    if (!HandleTraits<T>::is(value)) return false;
    out = value.As<T>();
    return true;
  }
  static Value to(Realm&, v8::Local<T> value) { return value; }
};

template <Literal Type, class T>
struct Convert<Js<Type, T>> : Convert<v8::Local<T>> {
  static constexpr TsType kType{Type.text};
};

// Null is accepted for a missing value too.
template <class T>
struct Convert<std::optional<T>> {
  static constexpr TsType kType{.pattern = "(%) | undefined", .parts = kTypesOf<T>, .optional = true};
  static bool from(Realm& realm, Value value, std::optional<T>& out) {
    return value->IsNullOrUndefined() || fromJs(realm, value, out.emplace());
  }
  static Value to(Realm& realm, std::optional<T> value) {
    return value ? toJs(realm, *std::move(value)) : Value(v8::Undefined(realm.isolate()));
  }
};

// The first alternative that fits is taken.
template <class... T>
struct Convert<std::variant<T...>> {
  static constexpr TsType kType{"%|", kTypesOf<T...>};
  static bool from(Realm& realm, Value value, std::variant<T...>& out) {
    return (fromJs(realm, value, out.template emplace<T>()) || ...);
  }
  static Value to(Realm& realm, std::variant<T...> value) {
    return std::visit([&](auto& each) { return toJs(realm, std::move(each)); }, value);
  }
};

template <class T>
struct Convert<std::vector<T>> {
  static constexpr TsType kType{"(%)[]", kTypesOf<T>};
  static bool from(Realm& realm, Value value, std::vector<T>& out) {
    if (!value->IsArray()) return false;
    const v8::Local<v8::Array> array = value.As<v8::Array>();
    for (uint32_t i = 0, count = array->Length(); i < count; i++) {
      Value item;
      if (!array->Get(realm.context(), i).ToLocal(&item) || !fromJs(realm, item, out.emplace_back())) return false;
    }
    return true;
  }
  static Value to(Realm& realm, std::vector<T> items) {
    v8::LocalVector<v8::Value> values(realm.isolate(), items.size());
    for (size_t i = 0; i < items.size(); i++) {
      values[i] = toJs(realm, std::move(items[i]));
      if (values[i].IsEmpty()) return {};
    }
    return v8::Array::New(realm.isolate(), values.data(), values.size());
  }
};

template <class... T>
struct Convert<std::tuple<T...>> {
  static constexpr TsType kType{"[%...]", kTypesOf<T...>};
  static Value to(Realm& realm, std::tuple<T...> items) {
    auto values = std::apply([&](T&... item) { return std::array{toJs(realm, std::move(item))...}; }, items);
    if (std::ranges::any_of(values, &Value::IsEmpty)) return {};
    return v8::Array::New(realm.isolate(), values.data(), values.size());
  }
};

template <class T>
concept Record = requires { T::kFieldNames; };

template <Record T>
struct Convert<T> {
  template <class... Field>
  static constexpr auto& typesOf(std::type_identity<std::tuple<Field...>>) {
    return kTypesOf<Field...>;
  }
  using Fields = decltype(std::declval<T&>().fields());
  static constexpr TsType kType{.parts = typesOf(std::type_identity<Fields>()), .fieldNames = T::kFieldNames};

  static bool from(Realm& realm, Value value, T& out) {
    std::array<Value, std::tuple_size_v<Fields>> values;
    if (!readRecord(realm, value, T::kFieldNames, values)) return false;
    size_t next = 0;
    return std::apply([&](auto&... field) { return (fromJs(realm, values[next++], field) && ...); }, out.fields());
  }
  static Value to(Realm& realm, T record) {
    const auto convert = [&](auto&... field) {
      return std::array{v8::MaybeLocal<v8::Value>(toJs(realm, std::move(field)))...};
    };
    auto values = std::apply(convert, record.fields());
    const auto shape = [&] { return makeRecordShape(realm, T::kFieldNames); };
    return makeRecord(realm, realm.cached<Convert, v8::DictionaryTemplate>(shape), values);
  }
};

// An Error as a value, rather than thrown.
template <>
struct Convert<Error> {
  static constexpr TsType kType{"Error"};
  static Value to(Realm& realm, const Error& error) { return realm.toException(error); }
};

template <class T>
struct Convert<Result<T>> {
  static constexpr const TsType& kType = Convert<T>::kType;
  static Value to(Realm& realm, Result<T> result) {
    if (!result) {
      realm.throwError(result.error());
      return {};
    }
    if constexpr (std::is_void_v<T>) {
      return v8::Undefined(realm.isolate());
    } else {
      return toJs(realm, *std::move(result));
    }
  }
};

template <class T>
concept Native = std::derived_from<T, NativeObject>;

template <Native T>
struct Convert<T*> {
  static constexpr TsType kType{T::kClass.name};
  static bool from(Realm& realm, Value value, T*& out) {
    out = static_cast<T*>(NativeObject::unwrap(realm.isolate(), value, T::kClass));
    return out != nullptr;
  }
  static Value to(Realm&, T* object) { return object->wrapper(); }
};

// A new object: it gets a wrapper, which owns it from then on.
template <Native T>
struct Convert<std::unique_ptr<T>> {
  static constexpr TsType kType{T::kClass.name};
  static Value to(Realm& realm, std::unique_ptr<T> object) {
    const auto find = [&] { return bind::constructorOf(realm, T::kClass); };
    const v8::Local<v8::Object> wrapper = bind::newWrapper(realm, realm.cached<Convert, v8::Function>(find));
    T* owned = object.release();  // By the realm, if there is no wrapper: libuv may already hold it.
    if (!wrapper.IsEmpty()) owned->attach(wrapper, T::kClass);
    return wrapper;
  }
};

}  // namespace eddy
