// Primitives, dates and promises, and the tests of a value's type.
#include <cmath>

#include "napi/api.h"

using namespace eddy;
using namespace eddy::napi;

namespace {

template <class T>
napi_status create(napi_env handle, napi_value* result, auto... arguments) {
  return plain(handle, {result}, [&](Env& env) { return give(result, T::New(env.isolate(), arguments...)); });
}

napi_status readNumber(napi_env handle, napi_value value, auto* result, auto read) {
  return plain(handle, {value, result}, [&](Env& env) {
    return local(value)->IsNumber() ? store(result, read(env.context(), local<v8::Number>(value)))
                                    : napi_number_expected;
  });
}

napi_status readBigInt(napi_env handle, napi_value value, auto* result, bool* lossless, auto read) {
  return plain(handle, {value, result, lossless}, [&](Env&) {
    return local(value)->IsBigInt() ? store(result, (**local<v8::BigInt>(value).*read)(lossless))
                                    : napi_bigint_expected;
  });
}

napi_status coerce(napi_env handle, napi_value value, napi_value* result, auto convert, napi_status ifThrown) {
  return scripted(handle, {value, result}, [&](Env& env) {
    return give(result, (**local(value).*convert)(env.context())) == napi_ok ? napi_ok : ifThrown;
  });
}

napi_valuetype typeOf(Value value) {
  if (value->IsNumber()) return napi_number;
  if (value->IsString()) return napi_string;
  if (value->IsFunction()) return napi_function;
  if (value->IsExternal()) return napi_external;
  if (value->IsObject()) return napi_object;
  if (value->IsBoolean()) return napi_boolean;
  if (value->IsUndefined()) return napi_undefined;
  if (value->IsSymbol()) return napi_symbol;
  return value->IsBigInt() ? napi_bigint : napi_null;
}

struct Deferred final : Possession {
  using Possession::Possession;
  v8::Global<v8::Promise::Resolver> resolver;
};

napi_status settle(napi_env handle, napi_deferred deferred, napi_value value, auto how) {
  return scripted(handle, {deferred, value}, [&](Env& env) {
    const std::unique_ptr<Deferred> owner(reinterpret_cast<Deferred*>(deferred));
    return succeeded((**owner->resolver.Get(env.isolate()).*how)(env.context(), local(value)));
  });
}

}  // namespace

napi_status napi_get_undefined(napi_env handle, napi_value* result) {
  return plain(handle, {result}, [&](Env& env) { return give(result, v8::Undefined(env.isolate())); });
}

napi_status napi_get_null(napi_env handle, napi_value* result) {
  return plain(handle, {result}, [&](Env& env) { return give(result, v8::Null(env.isolate())); });
}

napi_status napi_get_global(napi_env handle, napi_value* result) {
  return plain(handle, {result}, [&](Env& env) { return give(result, env.context()->Global()); });
}

napi_status napi_get_boolean(napi_env handle, bool value, napi_value* result) {
  return create<v8::Boolean>(handle, result, value);
}
napi_status napi_create_double(napi_env handle, double value, napi_value* result) {
  return create<v8::Number>(handle, result, value);
}
napi_status napi_create_int32(napi_env handle, int32_t value, napi_value* result) {
  return create<v8::Integer>(handle, result, value);
}
napi_status napi_create_uint32(napi_env handle, uint32_t value, napi_value* result) {
  return napi_create_double(handle, value, result);
}
napi_status napi_create_int64(napi_env handle, int64_t value, napi_value* result) {
  return napi_create_double(handle, static_cast<double>(value), result);
}
napi_status napi_create_bigint_int64(napi_env handle, int64_t value, napi_value* result) {
  return create<v8::BigInt>(handle, result, value);
}
napi_status napi_create_object(napi_env handle, napi_value* result) { return create<v8::Object>(handle, result); }
napi_status napi_create_array(napi_env handle, napi_value* result) { return create<v8::Array>(handle, result, 0); }
napi_status napi_create_array_with_length(napi_env handle, size_t length, napi_value* result) {
  return create<v8::Array>(handle, result, static_cast<int>(length));
}

napi_status napi_create_bigint_uint64(napi_env handle, uint64_t value, napi_value* result) {
  return plain(handle, {result},
               [&](Env& env) { return give(result, v8::BigInt::NewFromUnsigned(env.isolate(), value)); });
}

napi_status napi_create_bigint_words(napi_env handle, int sign, size_t count, const uint64_t* words,
                                     napi_value* result) {
  return scripted(handle, {words, result}, [&](Env& env) {
    if (count > INT_MAX) return napi_invalid_arg;
    return give(result, v8::BigInt::NewFromWords(env.context(), sign, static_cast<int>(count), words));
  });
}

napi_status napi_get_value_bool(napi_env handle, napi_value value, bool* result) {
  return plain(handle, {value, result}, [&](Env&) {
    return local(value)->IsBoolean() ? store(result, local(value)->IsTrue()) : napi_boolean_expected;
  });
}

napi_status napi_get_value_double(napi_env handle, napi_value value, double* result) {
  return readNumber(handle, value, result, [](auto, auto number) { return number->Value(); });
}

napi_status napi_get_value_int32(napi_env handle, napi_value value, int32_t* result) {
  return readNumber(handle, value, result,
                    [](auto context, auto number) { return number->Int32Value(context).FromMaybe(0); });
}

napi_status napi_get_value_uint32(napi_env handle, napi_value value, uint32_t* result) {
  return readNumber(handle, value, result,
                    [](auto context, auto number) { return number->Uint32Value(context).FromMaybe(0); });
}

napi_status napi_get_value_int64(napi_env handle, napi_value value, int64_t* result) {
  return readNumber(handle, value, result, [](auto context, auto number) {
    return std::isfinite(number->Value()) ? number->IntegerValue(context).FromMaybe(0) : 0;
  });
}

napi_status napi_get_value_bigint_int64(napi_env handle, napi_value value, int64_t* result, bool* lossless) {
  return readBigInt(handle, value, result, lossless, &v8::BigInt::Int64Value);
}

napi_status napi_get_value_bigint_uint64(napi_env handle, napi_value value, uint64_t* result, bool* lossless) {
  return readBigInt(handle, value, result, lossless, &v8::BigInt::Uint64Value);
}

napi_status napi_get_value_bigint_words(napi_env handle, napi_value value, int* sign, size_t* count, uint64_t* words) {
  return plain(handle, {value, count}, [&](Env&) {
    if (!local(value)->IsBigInt()) return napi_bigint_expected;
    if (!sign && !words) return store(count, local<v8::BigInt>(value)->WordCount());
    if (!sign || !words) return napi_invalid_arg;
    int room = static_cast<int>(std::min<size_t>(*count, INT_MAX));
    local<v8::BigInt>(value)->ToWordsArray(sign, &room, words);
    return store(count, room);
  });
}

napi_status napi_coerce_to_bool(napi_env handle, napi_value value, napi_value* result) {
  return scripted(handle, {value, result},
                  [&](Env& env) { return give(result, local(value)->ToBoolean(env.isolate())); });
}

napi_status napi_coerce_to_number(napi_env handle, napi_value value, napi_value* result) {
  return coerce(handle, value, result, &v8::Value::ToNumber, napi_number_expected);
}

napi_status napi_coerce_to_object(napi_env handle, napi_value value, napi_value* result) {
  return coerce(handle, value, result, &v8::Value::ToObject, napi_object_expected);
}

napi_status napi_coerce_to_string(napi_env handle, napi_value value, napi_value* result) {
  return coerce(handle, value, result, &v8::Value::ToString, napi_string_expected);
}

napi_status napi_typeof(napi_env handle, napi_value value, napi_valuetype* result) {
  return plain(handle, {value, result}, [&](Env&) { return store(result, typeOf(local(value))); });
}

napi_status napi_strict_equals(napi_env handle, napi_value left, napi_value right, bool* result) {
  return scripted(handle, {left, right, result},
                  [&](Env&) { return store(result, local(left)->StrictEquals(local(right))); });
}

#define EDDY_TYPE_TEST(name, test)                                                                    \
  napi_status name(napi_env handle, napi_value value, bool* result) {                                 \
    return plain(handle, {value, result}, [&](Env&) { return store(result, local(value)->test()); }); \
  }
EDDY_TYPE_TEST(napi_is_array, IsArray)
EDDY_TYPE_TEST(napi_is_arraybuffer, IsArrayBuffer)
EDDY_TYPE_TEST(napi_is_buffer, IsArrayBufferView)
EDDY_TYPE_TEST(napi_is_dataview, IsDataView)
EDDY_TYPE_TEST(napi_is_date, IsDate)
EDDY_TYPE_TEST(napi_is_error, IsNativeError)
EDDY_TYPE_TEST(napi_is_promise, IsPromise)
EDDY_TYPE_TEST(napi_is_typedarray, IsTypedArray)
EDDY_TYPE_TEST(node_api_is_sharedarraybuffer, IsSharedArrayBuffer)

napi_status napi_create_date(napi_env handle, double time, napi_value* result) {
  return scripted(handle, {result}, [&](Env& env) { return give(result, v8::Date::New(env.context(), time)); });
}

napi_status napi_get_date_value(napi_env handle, napi_value value, double* result) {
  return scripted(handle, {value, result}, [&](Env&) {
    return local(value)->IsDate() ? store(result, local<v8::Date>(value)->ValueOf()) : napi_date_expected;
  });
}

napi_status napi_create_promise(napi_env handle, napi_deferred* deferred, napi_value* promise) {
  return scripted(handle, {deferred, promise}, [&](Env& env) {
    v8::Local<v8::Promise::Resolver> resolver;
    if (!v8::Promise::Resolver::New(env.context()).ToLocal(&resolver)) return napi_generic_failure;
    auto* kept = new Deferred(env);
    kept->resolver.Reset(env.isolate(), resolver);
    *deferred = reinterpret_cast<napi_deferred>(kept);
    return give(promise, resolver->GetPromise());
  });
}

napi_status napi_resolve_deferred(napi_env handle, napi_deferred deferred, napi_value value) {
  return settle(handle, deferred, value, &v8::Promise::Resolver::Resolve);
}

napi_status napi_reject_deferred(napi_env handle, napi_deferred deferred, napi_value reason) {
  return settle(handle, deferred, reason, &v8::Promise::Resolver::Reject);
}
