// V8's wire format as v8.Serializer and v8.Deserializer show it: bytes alone, with nothing attached.
#include "engine/bind.h"

namespace eddy {
namespace {

using Object = v8::Local<v8::Object>;
using WriteHost = bind::Callback<"writeHostObject(object)", void(Object)>;
using ReadHost = bind::Callback<"readHostObject()", Object()>;
using ThrowCloneError = bind::Callback<"throwCloneError(message)", void(v8::Local<v8::String>)>;

constexpr int kHalfBits = 32;

class WireWriter final : public NativeObject, v8::ValueSerializer::Delegate {
 public:
  EDDY_CLASS(WireWriter, NativeObject);

  explicit WireWriter(Realm& realm) : NativeObject(realm), serializer_(realm.isolate(), this) {}

  void writeHeader() { serializer_.WriteHeader(); }
  Result<bool> writeValue(Value value) {
    if (serializer_.WriteValue(realm().context(), value).IsNothing()) return alreadyThrown();
    return true;
  }
  void writeUint32(uint32_t value) { serializer_.WriteUint32(value); }
  void writeUint64(uint32_t high, uint32_t low) { serializer_.WriteUint64(uint64_t{high} << kHalfBits | low); }
  void writeDouble(double value) { serializer_.WriteDouble(value); }
  void writeBytes(Bytes bytes) { serializer_.WriteRawBytes(bytes.data(), bytes.size()); }
  void transferBuffer(uint32_t id, v8::Local<v8::ArrayBuffer> buffer) { serializer_.TransferArrayBuffer(id, buffer); }
  void treatViewsAsHostObjects(bool mode) { serializer_.SetTreatArrayBufferViewsAsHostObjects(mode); }

  v8::Local<v8::ArrayBuffer> release() {
    const auto [bytes, size] = serializer_.Release();
    const auto free = [](void* data, size_t, void*) { std::free(data); };
    return v8::ArrayBuffer::New(isolate(), v8::ArrayBuffer::NewBackingStore(bytes, size, free, nullptr));
  }

 private:
  void ThrowDataCloneError(v8::Local<v8::String> message) override {
    ThrowCloneError::callMethod(realm(), wrapper(), message);
  }

  v8::Maybe<bool> WriteHostObject(v8::Isolate*, Object object) override {
    return WriteHost::callMethod(realm(), wrapper(), object).IsEmpty() ? v8::Nothing<bool>() : v8::Just(true);
  }

  v8::ValueSerializer serializer_;
};

class WireReader final : public NativeObject, v8::ValueDeserializer::Delegate {
 public:
  EDDY_CLASS(WireReader, NativeObject);

  WireReader(Realm& realm, SharedBytes source)
      : NativeObject(realm),
        source_(std::move(source)),
        deserializer_(realm.isolate(), source_.bytes.data(), source_.bytes.size(), this) {}

  Result<bool> readHeader() {
    if (deserializer_.ReadHeader(realm().context()).IsNothing()) return alreadyThrown();
    return true;
  }
  Value readValue() { return deserializer_.ReadValue(realm().context()).FromMaybe(Value()); }
  uint32_t version() const { return deserializer_.GetWireFormatVersion(); }

  Result<uint32_t> readUint32() {
    if (uint32_t value = 0; deserializer_.ReadUint32(&value)) return value;
    return failure("", "ReadUint32() failed");
  }
  Result<std::tuple<uint32_t, uint32_t>> readUint64() {
    if (uint64_t value = 0; deserializer_.ReadUint64(&value)) return std::tuple(value >> kHalfBits, value);
    return failure("", "ReadUint64() failed");
  }
  Result<double> readDouble() {
    if (double value = 0; deserializer_.ReadDouble(&value)) return value;
    return failure("", "ReadDouble() failed");
  }
  // Returns where in the source the skipped bytes start.
  Result<size_t> skipBytes(size_t length) {
    const void* start = nullptr;
    if (!deserializer_.ReadRawBytes(length, &start)) return failure("", "ReadRawBytes() failed");
    return static_cast<const uint8_t*>(start) - source_.bytes.data();
  }

  Result<void> transferBuffer(uint32_t id, Value buffer) {
    if (buffer->IsArrayBuffer()) {
      deserializer_.TransferArrayBuffer(id, buffer.As<v8::ArrayBuffer>());
    } else if (buffer->IsSharedArrayBuffer()) {
      deserializer_.TransferSharedArrayBuffer(id, buffer.As<v8::SharedArrayBuffer>());
    } else {
      return typeError("ERR_INVALID_ARG_TYPE", "arrayBuffer must be an ArrayBuffer or SharedArrayBuffer");
    }
    return {};
  }

 private:
  v8::MaybeLocal<v8::Object> ReadHostObject(v8::Isolate* isolate) override {
    const v8::Isolate::AllowJavascriptExecutionScope allowed(isolate);
    const Value object = ReadHost::callMethod(realm(), wrapper());
    if (object.IsEmpty()) return {};
    if (object->IsObject()) return object.As<v8::Object>();
    realm().throwError(typeError("", "readHostObject must return an object").error());
    return {};
  }

  SharedBytes source_;
  v8::ValueDeserializer deserializer_;
};

}  // namespace

constexpr bind::Member kWriter[] = {
    bind::constructor<WireWriter>(),
    bind::method<&WireWriter::writeHeader>("writeHeader()"),
    bind::method<&WireWriter::writeValue>("writeValue(value)"),
    bind::method<&WireWriter::writeUint32>("writeUint32(value)"),
    bind::method<&WireWriter::writeUint64>("writeUint64(high, low)"),
    bind::method<&WireWriter::writeDouble>("writeDouble(value)"),
    bind::method<&WireWriter::writeBytes>("writeBytes(bytes)"),
    bind::method<&WireWriter::transferBuffer>("transferBuffer(id, buffer)"),
    bind::method<&WireWriter::treatViewsAsHostObjects>("treatViewsAsHostObjects(mode)"),
    bind::method<&WireWriter::release>("release()"),
    WriteHost::event(),
    ThrowCloneError::event(),
};

constexpr bind::Member kReader[] = {
    bind::constructor<WireReader, SharedBytes>("(source)"),
    bind::method<&WireReader::readHeader>("readHeader()"),
    bind::method<&WireReader::readValue>("readValue()"),
    bind::method<&WireReader::version>("version()"),
    bind::method<&WireReader::readUint32>("readUint32()"),
    bind::method<&WireReader::readUint64>("readUint64()"),
    bind::method<&WireReader::readDouble>("readDouble()"),
    bind::method<&WireReader::skipBytes>("skipBytes(length)"),
    bind::method<&WireReader::transferBuffer>("transferBuffer(id, buffer)"),
    ReadHost::event(),
};

EDDY_MODULE(serializer, bind::type<WireWriter>(kWriter), bind::type<WireReader>(kReader));

}  // namespace eddy
