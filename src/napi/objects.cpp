// The properties of objects.
#include "napi/api.h"

using namespace eddy;
using namespace eddy::napi;
using Object = v8::Local<v8::Object>;

namespace {

// A primitive stands for its wrapper object.
napi_status onObject(napi_env handle, napi_value value, Required required, auto body) {
  return scripted(handle, required, [&](Env& env) {
    if (!value) return napi_invalid_arg;
    Object object;
    return local(value)->ToObject(env.context()).ToLocal(&object) ? body(env, object) : napi_object_expected;
  });
}

napi_status onNamed(napi_env handle, napi_value value, const char* name, Required required, auto body) {
  return onObject(handle, value, required, [&](Env& env, Object object) {
    napi_value key = nullptr;
    NAPI_TRY(makeUtf8(env, name, NAPI_AUTO_LENGTH, &key, v8::NewStringType::kInternalized));
    return body(env, object, local(key));
  });
}

napi_status restrict(napi_env handle, napi_value value, v8::IntegrityLevel level) {
  return onObject(handle, value, {},
                  [&](Env& env, Object object) { return succeeded(object->SetIntegrityLevel(env.context(), level)); });
}

}  // namespace

napi_status napi_get_property(napi_env handle, napi_value value, napi_value key, napi_value* result) {
  return onObject(handle, value, {key, result},
                  [&](Env& env, Object object) { return give(result, object->Get(env.context(), local(key))); });
}

napi_status napi_set_property(napi_env handle, napi_value value, napi_value key, napi_value item) {
  return onObject(handle, value, {key, item}, [&](Env& env, Object object) {
    return succeeded(object->Set(env.context(), local(key), local(item)));
  });
}

napi_status napi_has_property(napi_env handle, napi_value value, napi_value key, bool* result) {
  return onObject(handle, value, {key, result},
                  [&](Env& env, Object object) { return give(result, object->Has(env.context(), local(key))); });
}

napi_status napi_has_own_property(napi_env handle, napi_value value, napi_value key, bool* result) {
  return onObject(handle, value, {key, result}, [&](Env& env, Object object) {
    if (!local(key)->IsName()) return napi_name_expected;
    return give(result, object->HasOwnProperty(env.context(), local<v8::Name>(key)));
  });
}

napi_status napi_delete_property(napi_env handle, napi_value value, napi_value key, bool* result) {
  return onObject(handle, value, {key},
                  [&](Env& env, Object object) { return give(result, object->Delete(env.context(), local(key))); });
}

napi_status napi_get_named_property(napi_env handle, napi_value value, const char* name, napi_value* result) {
  return onNamed(handle, value, name, {result},
                 [&](Env& env, Object object, Value key) { return give(result, object->Get(env.context(), key)); });
}

napi_status napi_set_named_property(napi_env handle, napi_value value, const char* name, napi_value item) {
  return onNamed(handle, value, name, {item}, [&](Env& env, Object object, Value key) {
    return succeeded(object->Set(env.context(), key, local(item)));
  });
}

napi_status napi_has_named_property(napi_env handle, napi_value value, const char* name, bool* result) {
  return onNamed(handle, value, name, {result},
                 [&](Env& env, Object object, Value key) { return give(result, object->Has(env.context(), key)); });
}

napi_status napi_get_element(napi_env handle, napi_value value, uint32_t index, napi_value* result) {
  return onObject(handle, value, {result},
                  [&](Env& env, Object object) { return give(result, object->Get(env.context(), index)); });
}

napi_status napi_set_element(napi_env handle, napi_value value, uint32_t index, napi_value item) {
  return onObject(handle, value, {item},
                  [&](Env& env, Object object) { return succeeded(object->Set(env.context(), index, local(item))); });
}

napi_status napi_has_element(napi_env handle, napi_value value, uint32_t index, bool* result) {
  return onObject(handle, value, {result},
                  [&](Env& env, Object object) { return give(result, object->Has(env.context(), index)); });
}

napi_status napi_delete_element(napi_env handle, napi_value value, uint32_t index, bool* result) {
  return onObject(handle, value, {},
                  [&](Env& env, Object object) { return give(result, object->Delete(env.context(), index)); });
}

napi_status napi_get_array_length(napi_env handle, napi_value value, uint32_t* result) {
  return scripted(handle, {value, result}, [&](Env&) {
    return local(value)->IsArray() ? store(result, local<v8::Array>(value)->Length()) : napi_array_expected;
  });
}

napi_status napi_get_all_property_names(napi_env handle, napi_value value, napi_key_collection_mode mode,
                                        napi_key_filter filter, napi_key_conversion conversion, napi_value* result) {
  constexpr int kEveryFilter = 0b11111;  // Node-API's bits are V8's.
  static_assert(int{napi_key_skip_symbols} == v8::SKIP_SYMBOLS && int{napi_key_writable} == v8::ONLY_WRITABLE);
  return onObject(handle, value, {result}, [&](Env& env, Object object) {
    if (mode > napi_key_own_only || conversion > napi_key_numbers_to_strings) return napi_invalid_arg;
    const auto reach =
        mode == napi_key_own_only ? v8::KeyCollectionMode::kOwnOnly : v8::KeyCollectionMode::kIncludePrototypes;
    const auto numbers = conversion == napi_key_keep_numbers ? v8::KeyConversionMode::kKeepNumbers
                                                             : v8::KeyConversionMode::kConvertToString;
    return give(result,
                object->GetPropertyNames(env.context(), reach, static_cast<v8::PropertyFilter>(filter & kEveryFilter),
                                         v8::IndexFilter::kIncludeIndices, numbers));
  });
}

napi_status napi_get_property_names(napi_env handle, napi_value value, napi_value* result) {
  const auto filter = static_cast<napi_key_filter>(napi_key_enumerable | napi_key_skip_symbols);
  return napi_get_all_property_names(handle, value, napi_key_include_prototypes, filter, napi_key_numbers_to_strings,
                                     result);
}

napi_status napi_get_prototype(napi_env handle, napi_value value, napi_value* result) {
  return onObject(handle, value, {result}, [&](Env&, Object object) { return give(result, object->GetPrototypeV2()); });
}

napi_status node_api_set_prototype(napi_env handle, napi_value value, napi_value prototype) {
  return onObject(handle, value, {prototype}, [&](Env& env, Object object) {
    return succeeded(object->SetPrototypeV2(env.context(), local(prototype)));
  });
}

napi_status napi_object_freeze(napi_env handle, napi_value value) {
  return restrict(handle, value, v8::IntegrityLevel::kFrozen);
}

napi_status napi_object_seal(napi_env handle, napi_value value) {
  return restrict(handle, value, v8::IntegrityLevel::kSealed);
}

napi_status napi_instanceof(napi_env handle, napi_value value, napi_value constructor, bool* result) {
  return onObject(handle, constructor, {value, result}, [&](Env& env, Object object) {
    *result = false;
    if (object->IsFunction()) return give(result, local(value)->InstanceOf(env.context(), object));
    raise(env, typeError("ERR_NAPI_CONS_FUNCTION", "Constructor must be a function"));
    return napi_function_expected;
  });
}

napi_status node_api_create_object_with_properties(napi_env handle, napi_value prototype, const napi_value* names,
                                                   const napi_value* values, size_t count, napi_value* result) {
  return plain(handle, {result}, [&](Env& env) {
    if (count > 0 && (!names || !values)) return napi_invalid_arg;
    v8::LocalVector<v8::Name> keys(env.isolate());
    v8::LocalVector<v8::Value> items(env.isolate());
    for (size_t i = 0; i < count; i++) {
      if (!local(names[i])->IsName()) return napi_name_expected;
      keys.push_back(local<v8::Name>(names[i]));
      items.push_back(local(values[i]));
    }
    const Value parent = prototype ? local(prototype) : Value(v8::Null(env.isolate()));
    if (!parent->IsNull() && !parent->IsObject()) return napi_object_expected;
    return give(result, v8::Object::New(env.isolate(), parent, keys.data(), items.data(), count));
  });
}
