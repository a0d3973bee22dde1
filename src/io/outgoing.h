#pragma once

#include <array>
#include <vector>

#include "io/byte_stream.h"

namespace eddy {

// Turns the strings and views of one write into chunks, for the length of a call. Small ones are joined
// in a buffer on the stack, so the usual write allocates nothing and is a single chunk.
class Outgoing {
 public:
  explicit Outgoing(v8::Isolate* isolate) : isolate_(isolate) {}

  // Text becomes UTF-8 unless `isLatin1`. Returns 0 or a negative error.
  int32_t add(Value data, bool isLatin1 = false);
  std::span<const Chunk> chunks() const { return more_.empty() ? std::span(&first_, 1) : more_; }

 private:
  int32_t addText(v8::Local<v8::String> text, bool isLatin1);
  void addView(v8::Local<v8::ArrayBufferView> view);
  void addJoined(size_t size);
  void append(Chunk chunk);
  MutableBytes room() { return std::span(joined_).subspan(used_); }

  v8::Isolate* isolate_;
  Chunk first_;
  std::vector<Chunk> more_;  // All of them, once there are two.
  std::vector<OwnedBytes> encoded_;
  size_t used_ = 0;
  std::array<uint8_t, 16 * 1024> joined_;
};

}  // namespace eddy
