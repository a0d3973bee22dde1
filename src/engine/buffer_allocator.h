#pragma once

#include <v8.h>

#include <atomic>
#include <cstdlib>

namespace eddy {

// The memory of ArrayBuffers, counted for process.memoryUsage.
class BufferAllocator final : public v8::ArrayBuffer::Allocator {
 public:
  void* Allocate(size_t size) override { return counted(std::calloc(size, 1), size); }
  void* AllocateUninitialized(size_t size) override { return counted(std::malloc(size), size); }

  void Free(void* data, size_t size) override {
    bytes_.fetch_sub(size, std::memory_order_relaxed);
    std::free(data);
  }

  size_t bytes() const { return bytes_.load(std::memory_order_relaxed); }

 private:
  void* counted(void* data, size_t size) {
    if (data) bytes_.fetch_add(size, std::memory_order_relaxed);
    return data;
  }

  std::atomic<size_t> bytes_ = 0;
};

}  // namespace eddy
