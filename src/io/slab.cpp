#include "io/slab.h"

#include <algorithm>

#include "engine/buffer_pressure.h"

namespace eddy {
namespace {

constexpr uint32_t kSlabSize = 16 * 1024;
constexpr uint32_t kLargestShared = kSlabSize / 4;

}  // namespace

Slice Slab::copy(Bytes bytes) {
  v8::Isolate* isolate = realm_.isolate();
  const auto length = static_cast<uint32_t>(bytes.size());
  if (length > kLargestShared) {
    addBufferPressure(isolate, length);
    const auto own = v8::ArrayBuffer::New(isolate, length, v8::BackingStoreInitializationMode::kUninitialized);
    std::ranges::copy(bytes, static_cast<uint8_t*>(own->Data()));
    return {own, 0, length};
  }
  if (length >= free_.size()) {
    const auto slab = v8::ArrayBuffer::New(isolate, kSlabSize);
    slab->SetDetachKey(realm_.registry());  // Transferring one chunk must not empty the others.
    current_.Reset(isolate, slab);
    free_ = {static_cast<uint8_t*>(slab->Data()), kSlabSize};
  }
  const auto offset = static_cast<uint32_t>(kSlabSize - free_.size());
  std::ranges::copy(bytes, free_.data());
  free_ = free_.subspan((length + 7) & ~7U);  // So that any typed array can view a chunk.
  return {current_.Get(isolate), offset, length};
}

}  // namespace eddy
