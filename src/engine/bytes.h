// The forms that bytes take between JavaScript and native code.
#pragma once

#include <v8.h>

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>
#include <string_view>

namespace eddy {

// As arguments, these borrow from a view or buffer until the call returns or JavaScript runs.
// As a result, Bytes is copied into a new ArrayBuffer.
using Bytes = std::span<const uint8_t>;
using MutableBytes = std::span<uint8_t>;

inline Bytes asBytes(std::string_view text) { return {reinterpret_cast<const uint8_t*>(text.data()), text.size()}; }
inline std::string_view asText(Bytes bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

// An argument that keeps its memory alive, for a job or a queued write. The bytes of a resizable
// buffer are copied, since shrinking unmaps them.
struct SharedBytes {
  std::shared_ptr<v8::BackingStore> owner;
  MutableBytes bytes;
};

// Memory that becomes an ArrayBuffer without a copy. Any thread may make one.
class OwnedBytes {
 public:
  OwnedBytes() = default;

  // New bytes are not initialized. False if there is no memory for them.
  [[nodiscard]] bool resize(size_t size);
  uint8_t* data() const { return data_.get(); }
  size_t size() const { return data_ ? size_ : 0; }
  MutableBytes span() const { return {data(), size()}; }

  v8::Local<v8::ArrayBuffer> toArrayBuffer(v8::Isolate* isolate) &&;

 private:
  struct Free {
    void operator()(uint8_t* data) const { std::free(data); }
  };

  std::unique_ptr<uint8_t, Free> data_;
  size_t size_ = 0;
};

}  // namespace eddy
