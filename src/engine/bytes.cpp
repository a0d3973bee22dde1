#include "engine/bytes.h"

#include <algorithm>

#include "engine/buffer_pressure.h"

namespace eddy {

bool OwnedBytes::resize(size_t size) {
  auto* moved = static_cast<uint8_t*>(std::realloc(data_.get(), std::max<size_t>(size, 1)));
  if (!moved) return false;
  std::ignore = data_.release();
  data_.reset(moved);
  size_ = size;
  return true;
}

v8::Local<v8::ArrayBuffer> OwnedBytes::toArrayBuffer(v8::Isolate* isolate) && {
  if (!data_) return v8::ArrayBuffer::New(isolate, 0);
  addBufferPressure(isolate, size_);
  const auto release = [](void* data, size_t, void*) { std::free(data); };
  return v8::ArrayBuffer::New(isolate, v8::ArrayBuffer::NewBackingStore(data_.release(), size_, release, nullptr));
}

}  // namespace eddy
