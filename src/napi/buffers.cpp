// ArrayBuffers, their views, and Buffers.
#include <cstring>

#include "napi/api.h"

using namespace eddy;
using namespace eddy::napi;
using v8::ArrayBuffer;

namespace {

struct ViewKind {
  const char* name;
  size_t width;
  bool (v8::Value::*test)() const;
  Value (*make)(Value buffer, size_t offset, size_t length);
};

template <class View>
Value makeView(Value buffer, size_t offset, size_t length) {
  return buffer->IsArrayBuffer() ? View::New(buffer.As<ArrayBuffer>(), offset, length)
                                 : View::New(buffer.As<v8::SharedArrayBuffer>(), offset, length);
}

#define EDDY_VIEW(Name, width) \
  ViewKind { #Name, width, &v8::Value::Is##Name, makeView<v8::Name> }
// By napi_typedarray_type.
constexpr std::array kViewKinds{
    EDDY_VIEW(Int8Array, 1),     EDDY_VIEW(Uint8Array, 1),     EDDY_VIEW(Uint8ClampedArray, 1),
    EDDY_VIEW(Int16Array, 2),    EDDY_VIEW(Uint16Array, 2),    EDDY_VIEW(Int32Array, 4),
    EDDY_VIEW(Uint32Array, 4),   EDDY_VIEW(Float32Array, 4),   EDDY_VIEW(Float64Array, 8),
    EDDY_VIEW(BigInt64Array, 8), EDDY_VIEW(BigUint64Array, 8), EDDY_VIEW(Float16Array, 2),
};

std::optional<MutableBytes> bytesOf(Value buffer) {
  const auto span = [](auto each) { return MutableBytes(static_cast<uint8_t*>(each->Data()), each->ByteLength()); };
  if (buffer->IsArrayBuffer()) return span(buffer.As<ArrayBuffer>());
  if (buffer->IsSharedArrayBuffer()) return span(buffer.As<v8::SharedArrayBuffer>());
  return std::nullopt;
}

bool fits(MutableBytes bytes, size_t offset, size_t length, size_t width = 1) {
  return offset <= bytes.size() && length <= (bytes.size() - offset) / width;
}

// Asking for the buffer moves a small array out of V8's heap, so its address stays put.
napi_status describeView(napi_value value, void** data, napi_value* buffer, size_t* offset) {
  const auto view = local<v8::ArrayBufferView>(value);
  if (data) *data = static_cast<uint8_t*>(view->Buffer()->Data()) + view->ByteOffset();
  if (buffer) *buffer = valueOf(view->Buffer());
  return store(offset, view->ByteOffset());
}

napi_status giveBuffer(Env& env, napi_value* result, Value memory, size_t offset, size_t length) {
  const auto view = makeView<v8::Uint8Array>(memory, offset, length).As<v8::Object>();
  NAPI_TRY(succeeded(view->SetPrototypeV2(env.context(), env.addons.bufferPrototype.Get(env.isolate()))));
  return give(result, view);
}

napi_status refuseSize(Env& env) { return raise(env, rangeError("", "Array buffer allocation failed")); }

// The addon's memory behind an ArrayBuffer. V8 lets go of it on any thread; the finalizer runs on the env's.
class LentMemory final : public Possession {
 public:
  static v8::Local<ArrayBuffer> wrap(Env& env, size_t length, Finalizer finalizer) {
    auto* memory = new LentMemory(env, finalizer);
    const auto release = [](void*, size_t, void* argument) {
      const std::unique_ptr<Notice> notice(static_cast<Notice*>(argument));
      notice->mailbox->post([self = notice->self] {
        if (*self) std::unique_ptr<LentMemory>(*self)->finalize();
      });
    };
    auto* notice = new Notice{env.loop.mailbox(), memory->self_};
    // V8 never calls the deleter of a null pointer.
    if (!finalizer.data) release(nullptr, 0, notice);
    const auto buffer =
        finalizer.data
            ? ArrayBuffer::New(env.isolate(), ArrayBuffer::NewBackingStore(finalizer.data, length, release, notice))
            : ArrayBuffer::New(env.isolate(), 0);
    if (!finalizer.data) std::ignore = buffer->Detach({});
    memory->buffer_.Reset(env.isolate(), buffer);
    memory->buffer_.SetWeak();
    MarkUntransferable::callHook(env.realm, buffer);
    return buffer;
  }

  ~LentMemory() override { *self_ = nullptr; }

  void onEnvEnd() override {
    const v8::HandleScope scope(env().isolate());
    if (!buffer_.IsEmpty()) std::ignore = buffer_.Get(env().isolate())->Detach({});
    finalize();
  }

 private:
  struct Notice {
    std::shared_ptr<Mailbox> mailbox;
    std::shared_ptr<LentMemory*> self;
  };

  LentMemory(Env& env, Finalizer finalizer) : Possession(env), finalizer_(finalizer) {}

  void finalize() { env().finalize(std::exchange(finalizer_, {})); }

  Finalizer finalizer_;
  v8::Global<ArrayBuffer> buffer_;
  std::shared_ptr<LentMemory*> self_ = std::make_shared<LentMemory*>(this);
};

}  // namespace

napi_status napi_create_arraybuffer(napi_env handle, size_t length, void** data, napi_value* result) {
  return scripted(handle, {result}, [&](Env& env) {
    if (length > ArrayBuffer::kMaxByteLength || give(result, ArrayBuffer::MaybeNew(env.isolate(), length)) != napi_ok)
      return refuseSize(env);
    return store(data, local<ArrayBuffer>(*result)->Data());
  });
}

napi_status node_api_create_sharedarraybuffer(napi_env handle, size_t length, void** data, napi_value* result) {
  return scripted(handle, {result}, [&](Env& env) {
    if (length > ArrayBuffer::kMaxByteLength ||
        give(result, v8::SharedArrayBuffer::MaybeNew(env.isolate(), length)) != napi_ok)
      return refuseSize(env);
    return store(data, local<v8::SharedArrayBuffer>(*result)->Data());
  });
}

napi_status napi_create_external_arraybuffer(napi_env handle, void* data, size_t length, napi_finalize finalize,
                                             void* hint, napi_value* result) {
  return scripted(handle, {result}, [&](Env& env) {
    if (length > ArrayBuffer::kMaxByteLength) return refuseSize(env);
    return give(result, LentMemory::wrap(env, length, {finalize, data, hint}));
  });
}

napi_status node_api_create_external_sharedarraybuffer(napi_env handle, void* data, size_t length,
                                                       node_api_noenv_finalize finalize, void* hint,
                                                       napi_value* result) {
  using Release = std::pair<node_api_noenv_finalize, void*>;
  const auto release = [](void* memory, size_t, void* argument) {
    const std::unique_ptr<Release> owner(static_cast<Release*>(argument));
    if (owner->first) owner->first(memory, owner->second);
  };
  return scripted(handle, {result}, [&](Env& env) {
    if (length > ArrayBuffer::kMaxByteLength) return refuseSize(env);
    auto memory = v8::SharedArrayBuffer::NewBackingStore(data, length, release, new Release(finalize, hint));
    return give(result, v8::SharedArrayBuffer::New(env.isolate(), std::move(memory)));
  });
}

napi_status napi_get_arraybuffer_info(napi_env handle, napi_value buffer, void** data, size_t* length) {
  return plain(handle, {buffer}, [&](Env&) {
    const std::optional<MutableBytes> bytes = bytesOf(local(buffer));
    if (!bytes) return napi_invalid_arg;
    store(data, bytes->data());
    return store(length, bytes->size());
  });
}

napi_status napi_detach_arraybuffer(napi_env handle, napi_value buffer) {
  return plain(handle, {buffer}, [&](Env&) {
    if (!local(buffer)->IsArrayBuffer()) return napi_arraybuffer_expected;
    if (!local<ArrayBuffer>(buffer)->IsDetachable()) return napi_detachable_arraybuffer_expected;
    return succeeded(local<ArrayBuffer>(buffer)->Detach({}));
  });
}

napi_status napi_is_detached_arraybuffer(napi_env handle, napi_value value, bool* result) {
  return plain(handle, {value, result}, [&](Env&) {
    return store(result, local(value)->IsArrayBuffer() && local<ArrayBuffer>(value)->WasDetached());
  });
}

napi_status napi_create_typedarray(napi_env handle, napi_typedarray_type type, size_t length, napi_value buffer,
                                   size_t offset, napi_value* result) {
  return scripted(handle, {buffer, result}, [&](Env& env) {
    const std::optional<MutableBytes> bytes = bytesOf(local(buffer));
    if (!bytes || static_cast<size_t>(type) >= kViewKinds.size()) return napi_invalid_arg;
    const ViewKind& kind = kViewKinds.at(type);
    if (offset % kind.width != 0) {
      return raise(env, rangeError("ERR_NAPI_INVALID_TYPEDARRAY_ALIGNMENT",
                                   "start offset of " + std::string(kind.name) + " should be a multiple of " +
                                       std::to_string(kind.width)));
    }
    if (!fits(*bytes, offset, length, kind.width)) {
      return raise(env, rangeError("ERR_NAPI_INVALID_TYPEDARRAY_LENGTH", "Invalid typed array length"));
    }
    return give(result, kind.make(local(buffer), offset, length));
  });
}

napi_status napi_get_typedarray_info(napi_env handle, napi_value array, napi_typedarray_type* type, size_t* length,
                                     void** data, napi_value* buffer, size_t* offset) {
  return plain(handle, {array}, [&](Env&) {
    if (!local(array)->IsTypedArray()) return napi_invalid_arg;
    const auto isKind = [&](const ViewKind& kind) { return (**local(array).*kind.test)(); };
    if (type) *type = static_cast<napi_typedarray_type>(std::ranges::find_if(kViewKinds, isKind) - kViewKinds.begin());
    store(length, local<v8::TypedArray>(array)->Length());
    return describeView(array, data, buffer, offset);
  });
}

napi_status napi_create_dataview(napi_env handle, size_t length, napi_value buffer, size_t offset, napi_value* result) {
  return scripted(handle, {buffer, result}, [&](Env& env) {
    const std::optional<MutableBytes> bytes = bytesOf(local(buffer));
    if (!bytes) return napi_invalid_arg;
    if (fits(*bytes, offset, length)) return give(result, makeView<v8::DataView>(local(buffer), offset, length));
    return raise(
        env, rangeError(
                 "ERR_NAPI_INVALID_DATAVIEW_ARGS",
                 "byte_offset + byte_length should be less than or equal to the size in bytes of the array passed in"));
  });
}

napi_status napi_get_dataview_info(napi_env handle, napi_value view, size_t* length, void** data, napi_value* buffer,
                                   size_t* offset) {
  return plain(handle, {view}, [&](Env&) {
    if (!local(view)->IsDataView()) return napi_invalid_arg;
    store(length, local<v8::DataView>(view)->ByteLength());
    return describeView(view, data, buffer, offset);
  });
}

napi_status napi_create_buffer(napi_env handle, size_t length, void** data, napi_value* result) {
  return scripted(handle, {result}, [&](Env& env) {
    NAPI_TRY(napi_create_arraybuffer(handle, length, data, result));
    return giveBuffer(env, result, local(*result), 0, length);
  });
}

napi_status napi_create_buffer_copy(napi_env handle, size_t length, const void* source, void** data,
                                    napi_value* result) {
  void* copy = nullptr;
  NAPI_TRY(napi_create_buffer(handle, length, &copy, result));
  if (length > 0) std::memcpy(copy, source, length);
  return store(data, copy);
}

napi_status napi_create_external_buffer(napi_env handle, size_t length, void* data, napi_finalize finalize, void* hint,
                                        napi_value* result) {
  return scripted(handle, {result}, [&](Env& env) {
    NAPI_TRY(napi_create_external_arraybuffer(handle, data, length, finalize, hint, result));
    return giveBuffer(env, result, local(*result), 0, data ? length : 0);
  });
}

napi_status node_api_create_buffer_from_arraybuffer(napi_env handle, napi_value buffer, size_t offset, size_t length,
                                                    napi_value* result) {
  return scripted(handle, {buffer, result}, [&](Env& env) {
    if (!local(buffer)->IsArrayBuffer()) return napi_invalid_arg;
    if (fits(bytesOf(local(buffer)).value_or(MutableBytes()), offset, length))
      return giveBuffer(env, result, local(buffer), offset, length);
    return raise(env, rangeError("ERR_OUT_OF_RANGE", "The byte offset + length is out of range"));
  });
}

napi_status napi_get_buffer_info(napi_env handle, napi_value buffer, void** data, size_t* length) {
  return plain(handle, {buffer}, [&](Env&) {
    if (!local(buffer)->IsArrayBufferView()) return napi_invalid_arg;
    store(length, local<v8::ArrayBufferView>(buffer)->ByteLength());
    return describeView(buffer, data, nullptr, nullptr);
  });
}
