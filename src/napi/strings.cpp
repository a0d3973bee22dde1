// Strings and symbols.
#include "napi/api.h"

using namespace eddy;
using namespace eddy::napi;
using v8::NewStringType;

namespace {

// `Unit` is what V8 calls the characters: char for UTF-8, uint8_t for Latin-1, uint16_t for UTF-16.
template <class Unit>
napi_status makeString(Env& env, const void* text, size_t length, napi_value* result, NewStringType type) {
  if ((length > 0 && !text) || (length != NAPI_AUTO_LENGTH && length > INT_MAX)) return napi_invalid_arg;
  const auto* units = static_cast<const Unit*>(text);
  const int count = length == NAPI_AUTO_LENGTH ? -1 : static_cast<int>(length);
  if constexpr (std::same_as<Unit, char>) {
    return give(result, v8::String::NewFromUtf8(env.isolate(), units, type, count));
  } else if constexpr (std::same_as<Unit, uint8_t>) {
    return give(result, v8::String::NewFromOneByte(env.isolate(), units, type, count));
  } else {
    return give(result, v8::String::NewFromTwoByte(env.isolate(), units, type, count));
  }
}

template <class Unit>
napi_status create(napi_env handle, const void* text, size_t length, napi_value* result, NewStringType type) {
  return plain(handle, {result}, [&](Env& env) { return makeString<Unit>(env, text, length, result, type); });
}

// Lends the addon's characters to V8, which says when it is done, perhaps after the env has ended.
template <class Resource, class Char>
class LentText final : public Resource {
 public:
  LentText(Env& env, Char* text, size_t length, Finalizer finalizer)
      : text_(text), length_(length), finalizer_(finalizer), witness_(new Witness(env, *this)) {}

  ~LentText() override {
    Env* env = witness_ ? &witness_->owner() : nullptr;
    delete witness_;
    if (finalizer_.callback) finalizer_.callback(env ? env->handle() : nullptr, finalizer_.data, finalizer_.hint);
  }

  const Char* data() const override { return text_; }
  size_t length() const override { return length_; }

 private:
  struct Witness final : Possession {
    Witness(Env& env, LentText& text) : Possession(env), text(text) {}
    ~Witness() override { text.witness_ = nullptr; }
    Env& owner() const { return env(); }
    LentText& text;
  };

  Char* text_;
  size_t length_;
  Finalizer finalizer_;
  Witness* witness_;
};

template <class Char>
napi_status lend(napi_env handle, Char* text, size_t length, napi_value* result, bool* copied, auto make) {
  return plain(handle, {result}, [&](Env& env) {
    if (length > 0 && !text) return napi_invalid_arg;
    const size_t count = length == NAPI_AUTO_LENGTH ? std::char_traits<Char>::length(text) : length;
    if (count > v8::String::kMaxLength) return napi_invalid_arg;
    store(copied, false);
    return give(result, text ? make(env, count) : v8::String::Empty(env.isolate()));
  });
}

// Without a buffer, gives the size that `measure` finds. `write` fills one, and returns how much it wrote.
template <class Char>
napi_status read(napi_env handle, napi_value value, Char* buffer, size_t room, size_t* result, auto measure,
                 auto write) {
  return plain(handle, {value}, [&](Env& env) {
    if (!local(value)->IsString()) return napi_string_expected;
    const auto string = local<v8::String>(value);
    if (!buffer) return result ? store(result, measure(env.isolate(), string)) : napi_invalid_arg;
    if (room == 0) return store(result, 0);
    const size_t written = write(env.isolate(), string, room - 1);
    buffer[written] = 0;
    return store(result, written);
  });
}

template <class Unit, auto Write>
napi_status readUnits(napi_env handle, napi_value value, void* buffer, size_t room, size_t* result) {
  auto* units = static_cast<Unit*>(buffer);
  const auto write = [&](v8::Isolate* isolate, v8::Local<v8::String> string, size_t most) {
    const auto count = static_cast<uint32_t>(std::min<size_t>(most, string->Length()));
    (**string.*Write)(isolate, 0, count, units, v8::String::WriteFlags::kNone);
    return count;
  };
  return read(handle, value, units, room, result, [](auto, auto string) { return string->Length(); }, write);
}

}  // namespace

napi_status eddy::napi::makeUtf8(Env& env, const char* text, size_t length, napi_value* result, NewStringType type) {
  return makeString<char>(env, text, length, result, type);
}

#define EDDY_ENCODING(name, Char, Unit)                                                                         \
  napi_status napi_create_string_##name(napi_env handle, const Char* text, size_t length, napi_value* result) { \
    return create<Unit>(handle, text, length, result, NewStringType::kNormal);                                  \
  }                                                                                                             \
  napi_status node_api_create_property_key_##name(napi_env handle, const Char* text, size_t length,             \
                                                  napi_value* result) {                                         \
    return create<Unit>(handle, text, length, result, NewStringType::kInternalized);                            \
  }
EDDY_ENCODING(utf8, char, char)
EDDY_ENCODING(latin1, char, uint8_t)
EDDY_ENCODING(utf16, char16_t, uint16_t)

napi_status node_api_create_external_string_latin1(napi_env handle, char* text, size_t length, napi_finalize finalize,
                                                   void* hint, napi_value* result, bool* copied) {
  return lend(handle, text, length, result, copied, [&](Env& env, size_t count) {
    using Text = LentText<v8::String::ExternalOneByteStringResource, char>;
    return v8::String::NewExternalOneByte(env.isolate(), new Text(env, text, count, {finalize, text, hint}));
  });
}

napi_status node_api_create_external_string_utf16(napi_env handle, char16_t* text, size_t length,
                                                  napi_finalize finalize, void* hint, napi_value* result,
                                                  bool* copied) {
  return lend(handle, text, length, result, copied, [&](Env& env, size_t count) {
    using Text = LentText<v8::String::ExternalStringResource, uint16_t>;
    auto* units = reinterpret_cast<uint16_t*>(text);
    return v8::String::NewExternalTwoByte(env.isolate(), new Text(env, units, count, {finalize, text, hint}));
  });
}

napi_status napi_get_value_string_utf8(napi_env handle, napi_value value, char* buffer, size_t room, size_t* result) {
  const auto measure = [](v8::Isolate* isolate, v8::Local<v8::String> string) { return string->Utf8LengthV2(isolate); };
  const auto write = [&](v8::Isolate* isolate, v8::Local<v8::String> string, size_t most) {
    return string->WriteUtf8V2(isolate, buffer, most, v8::String::WriteFlags::kReplaceInvalidUtf8);
  };
  return read(handle, value, buffer, room, result, measure, write);
}

napi_status napi_get_value_string_latin1(napi_env handle, napi_value value, char* buffer, size_t room, size_t* result) {
  return readUnits<uint8_t, &v8::String::WriteOneByteV2>(handle, value, buffer, room, result);
}

napi_status napi_get_value_string_utf16(napi_env handle, napi_value value, char16_t* buffer, size_t room,
                                        size_t* result) {
  return readUnits<uint16_t, &v8::String::WriteV2>(handle, value, buffer, room, result);
}

napi_status napi_create_symbol(napi_env handle, napi_value description, napi_value* result) {
  return plain(handle, {result}, [&](Env& env) {
    if (description && !local(description)->IsString()) return napi_string_expected;
    return give(result, v8::Symbol::New(env.isolate(), local<v8::String>(description)));
  });
}

napi_status node_api_symbol_for(napi_env handle, const char* text, size_t length, napi_value* result) {
  return plain(handle, {result}, [&](Env& env) {
    napi_value key = nullptr;
    NAPI_TRY(makeUtf8(env, text, length, &key));
    return give(result, v8::Symbol::For(env.isolate(), local<v8::String>(key)));
  });
}
