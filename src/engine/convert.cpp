#include "engine/convert.h"

#include <algorithm>

namespace eddy {
namespace {

bool fitsInString(Realm& realm, size_t length) {
  if (length <= v8::String::kMaxLength) return true;
  realm.throwError(failure("ERR_STRING_TOO_LONG", "Cannot create a string longer than 0x1fffffe8 characters").error());
  return false;
}

std::shared_ptr<v8::BackingStore> copyOf(Realm& realm, Bytes bytes) {
  std::shared_ptr<v8::BackingStore> store = v8::ArrayBuffer::NewBackingStore(
      realm.isolate(), bytes.size(), v8::BackingStoreInitializationMode::kUninitialized,
      v8::BackingStoreOnFailureMode::kReturnNull);
  if (store) {
    std::ranges::copy(bytes, static_cast<uint8_t*>(store->Data()));
  } else {
    realm.throwError(rangeError("ERR_MEMORY_ALLOCATION_FAILED", "Array buffer allocation failed").error());
  }
  return store;
}

}  // namespace

void appendUtf8(v8::Isolate* isolate, v8::Local<v8::String> string, std::string& out) {
  constexpr size_t kWorthMeasuring = 256;
  const size_t start = out.size();
  const size_t length = string->Length();
  const size_t room = length < kWorthMeasuring ? length * 3 : string->Utf8LengthV2(isolate);
  out.resize_and_overwrite(start + room, [&](char* data, size_t) {
    return start + string->WriteUtf8V2(isolate, data + start, room, v8::String::WriteFlags::kReplaceInvalidUtf8);
  });
}

bool Convert<std::string>::from(Realm& realm, Value value, std::string& out) {
  if (!value->IsString()) return false;
  out.clear();
  appendUtf8(realm.isolate(), value.As<v8::String>(), out);
  return true;
}

Value Convert<std::string>::to(Realm& realm, std::string_view text) {
  if (!fitsInString(realm, text.size())) return {};
  return v8::String::NewFromUtf8(realm.isolate(), text.data(), v8::NewStringType::kNormal,
                                 static_cast<int>(text.size()))
      .FromMaybe(v8::Local<v8::String>());
}

Value Convert<Latin1>::to(Realm& realm, Latin1 value) {
  if (!fitsInString(realm, value.text.size())) return {};
  return v8::String::NewFromOneByte(realm.isolate(), asBytes(value.text).data(), v8::NewStringType::kNormal,
                                    static_cast<int>(value.text.size()))
      .FromMaybe(v8::Local<v8::String>());
}

bool Convert<MutableBytes>::from(Realm&, Value value, MutableBytes& out) {
  if (value->IsArrayBufferView()) {
    const auto view = value.As<v8::ArrayBufferView>();
    if (!view->HasBuffer()) view->Buffer();  // Moves a small array out of V8's heap.
    const auto contents = view->GetContents({});
    out = {contents.data(), contents.size()};
  } else if (value->IsArrayBuffer()) {
    const auto buffer = value.As<v8::ArrayBuffer>();
    out = {static_cast<uint8_t*>(buffer->Data()), buffer->ByteLength()};
  } else if (value->IsSharedArrayBuffer()) {
    const auto buffer = value.As<v8::SharedArrayBuffer>();
    out = {static_cast<uint8_t*>(buffer->Data()), buffer->ByteLength()};
  } else {
    return false;
  }
  return true;
}

Value Convert<Bytes>::to(Realm& realm, Bytes bytes) {
  std::shared_ptr<v8::BackingStore> store = copyOf(realm, bytes);
  return store ? v8::ArrayBuffer::New(realm.isolate(), std::move(store)) : Value();
}

bool Convert<SharedBytes>::from(Realm& realm, Value value, SharedBytes& out) {
  if (!fromJs(realm, value, out.bytes)) return false;
  const Value buffer = value->IsArrayBufferView() ? value.As<v8::ArrayBufferView>()->Buffer() : value;
  out.owner = buffer->IsArrayBuffer() ? buffer.As<v8::ArrayBuffer>()->GetBackingStore()
                                      : buffer.As<v8::SharedArrayBuffer>()->GetBackingStore();
  if (out.owner->IsResizableByUserJavaScript() && !out.owner->IsShared()) {
    out.owner = copyOf(realm, out.bytes);
    if (!out.owner) return false;
    out.bytes = {static_cast<uint8_t*>(out.owner->Data()), out.bytes.size()};
  }
  return true;
}

v8::Local<v8::DictionaryTemplate> makeRecordShape(Realm& realm, const char* fieldNames) {
  const std::vector<std::string_view> names = bind::splitNames(fieldNames);
  return v8::DictionaryTemplate::New(realm.isolate(), {names.data(), names.size()});
}

Value makeRecord(Realm& realm, v8::Local<v8::DictionaryTemplate> shape, std::span<v8::MaybeLocal<v8::Value>> values) {
  if (std::ranges::any_of(values, &v8::MaybeLocal<v8::Value>::IsEmpty)) return {};
  return shape->NewInstance(realm.context(), {values.data(), values.size()});
}

bool readRecord(Realm& realm, Value record, const char* fieldNames, std::span<Value> values) {
  if (!record->IsObject()) return false;
  auto next = values.begin();
  return std::ranges::all_of(bind::splitNames(fieldNames), [&](std::string_view name) {
    return record.As<v8::Object>()->Get(realm.context(), realm.intern(name)).ToLocal(&*next++);
  });
}

}  // namespace eddy
