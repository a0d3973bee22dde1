#pragma once

#include <memory>

#include "io/byte_stream.h"
#include "io/read_buffer.h"

namespace eddy {

// A ByteStream on a descriptor that libuv watches. A write goes straight to the system; only what
// that refuses gets a request and waits in libuv's queue.
class DescriptorStream : public ByteStream {
 public:
  EDDY_CLASS(DescriptorStream, ByteStream);

  using ByteStream::ByteStream;

  // Asked before there is a connection, it takes effect once there is.
  int32_t startReading() override;
  int32_t stopReading() override;
  size_t queuedBytes() const override { return stream_->write_queue_size; }

  // Negative if it has none yet.
  int32_t descriptor() const;
  int32_t setBlocking(bool blocking) { return uv_stream_set_blocking(stream_, blocking); }
  void limitReads(uint32_t size) { readLimit_ = std::clamp(size, 1U, ReadBuffer::kSize); }
  // For a process that is ending: sends what is queued, however long that takes. From then on, so does each write.
  int32_t flush();

 protected:
  // For the constructor of the class that holds libuv's structure.
  template <class Uv>
  void useStream(Uv* stream) {
    stream_ = reinterpret_cast<uv_stream_t*>(stream);
  }
  uv_stream_t* stream() const { return stream_; }
  // The descriptor has become usable.
  void onOpened(bool isSocket);

 private:
  struct QueuedWrite;

  int32_t send(std::span<const Chunk> chunks) override;
  int32_t sendEnd() override;
  ssize_t sendNow(std::span<const Chunk> chunks);
  int32_t enqueue(std::span<const Chunk> chunks, size_t skipped);
  void onWritten(int status);
  void onAllocate(size_t, uv_buf_t* buffer);
  void onRead(ssize_t size, const uv_buf_t* buffer);

  uv_stream_t* stream_ = nullptr;
  QueuedWrite* newestWrite_ = nullptr;
  uint32_t readLimit_ = ReadBuffer::kSize;
  bool wantsInput_ = false;
  bool isSocket_ = false;
  bool isFlushed_ = false;
};

}  // namespace eddy
