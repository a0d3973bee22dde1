#pragma once

#include <v8.h>

#include <algorithm>

namespace eddy {

// V8 collects young objects when they fill its nursery, and hardly counts the memory of their buffers:
// a stream of large chunks piles up 64 MB of dead ones first. So each new chunk takes room in the nursery
// in proportion to its size. The dead ones then go while their memory is still in the processor's cache.
inline void addBufferPressure(v8::Isolate* isolate, size_t size) {
  constexpr size_t kBytesPerSlot = 128;
  constexpr size_t kMostSlots = 8192;  // A larger array would be allocated outside the nursery.
  constexpr size_t kSmallest = 4096;
  if (size < kSmallest) return;
  const v8::HandleScope scope(isolate);
  v8::Array::New(isolate, static_cast<int>(std::min(size / kBytesPerSlot, kMostSlots)));
}

}  // namespace eddy
