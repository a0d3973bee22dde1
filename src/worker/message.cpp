// V8 clones the language's own types. Eddy's classes are "host objects" to it: a native one crosses as
// its twin, and one of lib/ as the data that lib/worker/parcel.ts packs for it.
#include "worker/message.h"

#include <algorithm>
#include <cstring>

namespace eddy {
namespace {

using Object = v8::Local<v8::Object>;
using Pack = bind::Callback<"packInstance(instance)", Value(Object)>;
using Unpack = bind::Callback<"unpackInstance(packed)", Object(Value)>;
using UnpackTransferred = bind::Callback<"unpackTransferred(packed)", Js<"object[]">(Value)>;
using ThrowCloneError = bind::Callback<"throwCloneError(message)", void(v8::Local<v8::String>)>;

enum class HostKind : uint8_t { kTransferred, kNative, kPacked };

// What tells an ordinary object from one that needs more.
struct Marks final : RealmState {
  explicit Marks(Realm& realm) {
    v8::Isolate* isolate = realm.isolate();
    uncloneable.Reset(isolate, v8::Private::New(isolate));
    objectPrototype.Reset(isolate, v8::Object::New(isolate)->GetPrototypeV2());
  }

  v8::Global<v8::Private> uncloneable;
  v8::Global<v8::Value> objectPrototype;
  v8::Global<v8::Symbol> registration;
  bool anyUncloneable = false;
};

}  // namespace

struct Message::Attachments {
  std::vector<std::shared_ptr<v8::BackingStore>> buffers;
  std::vector<std::shared_ptr<v8::BackingStore>> sharedBuffers;
  std::vector<v8::CompiledWasmModule> modules;
  std::vector<NativeObject::Twin> twins;
  std::optional<v8::SharedValueConveyor> sharedValues;
  Message enclosed;
};

class Message::Writer final : public v8::ValueSerializer::Delegate {
 public:
  Writer(Realm& realm, const Transfers& transfers)
      : realm_(realm), marks_(realm.state<Marks>()), transfers_(transfers), serializer_(realm.isolate(), this) {}

  Result<Message> write(Value value) {
    EDDY_TRY(checkBuffers());
    for (uint32_t id = 0; const auto buffer : transfers_.buffers) serializer_.TransferArrayBuffer(id++, buffer);
    serializer_.WriteHeader();
    if (serializer_.WriteValue(realm_.context(), value).IsNothing()) return alreadyThrown();
    EDDY_TRY(checkBuffers());  // A getter may have detached one.
    for (const auto buffer : transfers_.buffers) {
      message_.attachments().buffers.push_back(buffer->GetBackingStore());
      if (!detach(buffer)) return refuseTransfer();
    }
    const auto [bytes, size] = serializer_.Release();
    message_.bytes_.reset(bytes);
    message_.size_ = size;
    return std::move(message_);
  }

 private:
  Result<void> checkBuffers() {
    const auto canMove = [](auto buffer) { return buffer->IsDetachable() && !buffer->WasDetached(); };
    if (std::ranges::all_of(transfers_.buffers, canMove)) return {};
    return refuseTransfer();
  }

  // A pool that many Buffers share has a key, and so fails.
  bool detach(v8::Local<v8::ArrayBuffer> buffer) {
    const v8::TryCatch refusal(realm_.isolate());
    return buffer->Detach({}).IsJust();
  }

  Failure refuseTransfer() {
    ThrowDataCloneError(realm_.intern("Cannot transfer object of unsupported type."));
    return alreadyThrown();
  }

  void ThrowDataCloneError(v8::Local<v8::String> message) override { ThrowCloneError::callHook(realm_, message); }

  bool HasCustomHostObject(v8::Isolate*) override { return true; }

  v8::Maybe<bool> IsHostObject(v8::Isolate* isolate, Object object) override {
    if (isMarkedUncloneable(object)) return v8::Just(true);
    if (object->GetPrototypeV2() == marks_.objectPrototype) return v8::Just(false);
    if (NativeObject::isWrapper(object)) return v8::Just(true);
    const v8::Maybe<bool> isRegistered = object->Has(realm_.context(), marks_.registration.Get(isolate));
    if (!isRegistered.FromMaybe(false)) return isRegistered;
    // The prototype of a subclass inherits the registration, but is no instance.
    return v8::Just(!object->HasRealNamedProperty(realm_.context(), realm_.name<"constructor">()).FromMaybe(false));
  }

  bool isMarkedUncloneable(Object object) {
    return marks_.anyUncloneable &&
           object->HasPrivate(realm_.context(), marks_.uncloneable.Get(realm_.isolate())).FromMaybe(false);
  }

  v8::Maybe<bool> WriteHostObject(v8::Isolate* isolate, Object object) override {
    if (const auto found = std::ranges::find(transfers_.objects, object); found != transfers_.objects.end()) {
      return writeReference(HostKind::kTransferred, found - transfers_.objects.begin());
    }
    if (NativeObject* native = NativeObject::unwrap(isolate, object, NativeObject::kClass)) {
      if (NativeObject::Twin twin = native->share()) {
        return writeReference(HostKind::kNative, append(message_.attachments().twins, std::move(twin)));
      }
    }
    if (NativeObject::isWrapper(object) || isMarkedUncloneable(object)) {
      ThrowDataCloneError(realm_.intern("Cannot clone object of unsupported type."));
      return v8::Nothing<bool>();
    }
    const Value packed = Pack::callHook(realm_, object);
    if (packed.IsEmpty()) return v8::Nothing<bool>();
    serializer_.WriteUint32(std::to_underlying(HostKind::kPacked));
    return serializer_.WriteValue(realm_.context(), packed);
  }

  v8::Maybe<bool> writeReference(HostKind kind, size_t index) {
    serializer_.WriteUint32(std::to_underlying(kind));
    serializer_.WriteUint32(index);
    return v8::Just(true);
  }

  template <class T>
  static uint32_t append(std::vector<T>& list, T item) {
    list.push_back(std::move(item));
    return list.size() - 1;
  }

  v8::Maybe<uint32_t> GetSharedArrayBufferId(v8::Isolate*, v8::Local<v8::SharedArrayBuffer> buffer) override {
    return v8::Just(append(message_.attachments().sharedBuffers, buffer->GetBackingStore()));
  }

  v8::Maybe<uint32_t> GetWasmModuleTransferId(v8::Isolate*, v8::Local<v8::WasmModuleObject> module) override {
    return v8::Just(append(message_.attachments().modules, module->GetCompiledModule()));
  }

  bool AdoptSharedValueConveyor(v8::Isolate*, v8::SharedValueConveyor&& conveyor) override {
    message_.attachments().sharedValues.emplace(std::move(conveyor));
    return true;
  }

  Realm& realm_;
  const Marks& marks_;
  const Transfers& transfers_;
  Message message_;
  v8::ValueSerializer serializer_;
};

class Message::Reader final : public v8::ValueDeserializer::Delegate {
 public:
  Reader(Realm& realm, v8::Local<v8::Context> context, const Message& message)
      : realm_(realm),
        context_(context),
        attached_(message.attachments_.get()),
        deserializer_(realm.isolate(), message.bytes_.get(), message.size_, this) {}

  Value read() {
    if (attached_ && !adoptTransfers()) return {};
    if (deserializer_.ReadHeader(context_).IsNothing()) return {};
    return deserializer_.ReadValue(context_).FromMaybe(Value());
  }

 private:
  bool adoptTransfers() {
    const v8::Context::Scope inContext(context_);
    for (uint32_t id = 0; const auto& store : attached_->buffers) {
      deserializer_.TransferArrayBuffer(id++, v8::ArrayBuffer::New(realm_.isolate(), store));
    }
    if (attached_->enclosed.isEmpty()) return true;
    const Value packed = attached_->enclosed.read(realm_, realm_.context());
    if (!packed.IsEmpty()) transferred_ = UnpackTransferred::callHook(realm_, packed).As<v8::Object>();
    return !transferred_.IsEmpty();
  }

  v8::MaybeLocal<v8::Object> ReadHostObject(v8::Isolate* isolate) override {
    const v8::Isolate::AllowJavascriptExecutionScope allowed(isolate);
    const Value object = readHostValue();
    return !object.IsEmpty() && object->IsObject() ? object.As<v8::Object>() : Object();
  }

  Value readHostValue() {
    uint32_t kind = 0;
    uint32_t index = 0;
    if (!deserializer_.ReadUint32(&kind)) return {};
    if (kind == std::to_underlying(HostKind::kPacked)) {
      Value packed;
      return deserializer_.ReadValue(context_).ToLocal(&packed) ? Unpack::callHook(realm_, packed) : Value();
    }
    if (!deserializer_.ReadUint32(&index)) return {};
    if (kind == std::to_underlying(HostKind::kNative)) return attached_->twins[index](realm_);
    return transferred_.IsEmpty() ? Value() : transferred_->Get(context_, index).FromMaybe(Value());
  }

  v8::MaybeLocal<v8::SharedArrayBuffer> GetSharedArrayBufferFromId(v8::Isolate* isolate, uint32_t id) override {
    return v8::SharedArrayBuffer::New(isolate, attached_->sharedBuffers[id]);
  }

  v8::MaybeLocal<v8::WasmModuleObject> GetWasmModuleFromId(v8::Isolate* isolate, uint32_t id) override {
    return v8::WasmModuleObject::FromCompiledModule(isolate, attached_->modules[id]);
  }

  const v8::SharedValueConveyor* GetSharedValueConveyor(v8::Isolate*) override {
    return attached_->sharedValues ? &*attached_->sharedValues : nullptr;
  }

  Realm& realm_;
  v8::Local<v8::Context> context_;
  const Attachments* attached_;
  Object transferred_;
  v8::ValueDeserializer deserializer_;
};

Result<Message> Message::write(Realm& realm, Value value, const Transfers& transfers) {
  return Writer(realm, transfers).write(value);
}

Value Message::read(Realm& realm, v8::Local<v8::Context> context) const { return Reader(realm, context, *this).read(); }

Message::Attachments& Message::attachments() {
  if (!attachments_) attachments_ = std::make_shared<Attachments>();
  return *attachments_;
}

void Message::enclose(Message contents) { attachments().enclosed = std::move(contents); }

Message Message::copy() const {
  Message twin;
  twin.bytes_.reset(static_cast<uint8_t*>(std::malloc(size_)));
  twin.size_ = twin.bytes_ ? size_ : 0;  // Without memory, the receiver gets a 'messageerror'.
  std::copy_n(bytes_.get(), twin.size_, twin.bytes_.get());
  twin.attachments_ = attachments_;
  return twin;
}

namespace {

Result<std::unique_ptr<Parcel>> makeParcel(Realm& realm, Value value,
                                           const std::vector<v8::Local<v8::ArrayBuffer>>& buffers,
                                           const std::vector<Object>& objects) {
  return Message::write(realm, value, {buffers, objects}).transform([&](Message message) {
    return std::make_unique<Parcel>(realm, std::move(message));
  });
}

Result<Value> clone(Realm& realm, Value value) {
  return Message::write(realm, value).transform([&](const Message& message) {
    return message.read(realm, realm.context());
  });
}

void setRegistrationKey(Realm& realm, Marks& marks, v8::Local<v8::Symbol> key) {
  marks.registration.Reset(realm.isolate(), key);
}

void markAsUncloneable(Realm& realm, Marks& marks, Value value) {
  if (!value->IsObject() || value->IsExternal()) return;  // An External takes no mark, and needs none.
  marks.anyUncloneable = true;
  v8::Isolate* isolate = realm.isolate();
  std::ignore = value.As<v8::Object>()->SetPrivate(realm.context(), marks.uncloneable.Get(isolate), v8::True(isolate));
}

}  // namespace

constexpr bind::Member kParcel[] = {
    bind::factory<&makeParcel>("(value, buffers, objects)"),
    bind::method<&Parcel::enclose>("enclose(contents)"),
    bind::method<&Parcel::open>("open()"),
    bind::method<&Parcel::discard>("discard()"),
};

EDDY_MODULE(message, bind::type<Parcel>(kParcel), bind::function<&clone>("clone(value)"),
            bind::function<&setRegistrationKey>("setRegistrationKey(key)"),
            bind::function<&markAsUncloneable>("markAsUncloneable(value)"), Pack::hook(), Unpack::hook(),
            UnpackTransferred::hook(), ThrowCloneError::hook());

}  // namespace eddy
