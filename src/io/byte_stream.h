// The one abstract byte stream. TCP, pipes, terminals and TLS implement it, and TLS and HTTP read any
// of them without entering JavaScript.
#pragma once

#include <array>
#include <span>

#include "io/handle.h"

namespace eddy {

// Takes a stream's input in place of its wrapper.
class StreamReader {
 public:
  // The bytes are valid only during the call.
  virtual void onBytes(Bytes bytes) = 0;
  // `status` is UV_EOF or an error. No more input follows.
  virtual void onEnd(int32_t status) = 0;
  // The stream is closing: forget it. This may be called from inside `onBytes`, and must not run JavaScript.
  virtual void onStreamClosing() = 0;

 protected:
  ~StreamReader() = default;
};

// Takes a stream's output events in place of its wrapper.
class StreamWriter {
 public:
  virtual void onDrain(int32_t status) = 0;
  virtual void onShutdown(int32_t status) = 0;

 protected:
  ~StreamWriter() = default;
};

struct Chunk {
  Bytes bytes;
  // If the bytes are in a view, a stream may keep its memory rather than copy what it cannot send yet.
  v8::Local<v8::ArrayBufferView> view = {};
};

class ByteStream : public Handle {
 public:
  EDDY_CLASS(ByteStream, Handle);
  using OnEnd = bind::Callback<"onEnd(status)", void(int32_t)>;
  using OnDrain = bind::Callback<"onDrain(status)", void(int32_t)>;
  using OnShutdown = bind::Callback<"onShutdown(status)", void(int32_t)>;

  // What `write` returns, besides a negative error.
  static constexpr int32_t kSent = 0;
  static constexpr int32_t kQueued = 1;

  class Batch;

  using Handle::Handle;

  // These return 0 or a negative error. A call that fails at once never calls back.
  virtual int32_t startReading() = 0;
  virtual int32_t stopReading() = 0;
  // Ends the sending side after what is queued. onShutdown follows.
  int32_t shutdown();

  // Takes all the chunks, in order: sends what it can now and keeps the rest. After kQueued, one onDrain
  // follows when nothing is left or sending has failed. Neither this nor `close` calls back from inside.
  int32_t write(std::span<const Chunk> chunks);
  virtual size_t queuedBytes() const = 0;

  uint64_t bytesRead() const { return bytesRead_; }
  uint64_t bytesWritten() const { return bytesWritten_; }
  // When bytes last moved, on libuv's clock. An idle timeout reads this when it fires, so traffic costs it nothing.
  uint64_t lastActive() const { return lastActive_; }
  // Milliseconds since then. A queue that has shrunk since the last look counts as movement.
  uint64_t idleTime();

  // Null gives the events back to the wrapper.
  // A reader that another replaces is told to forget the stream.
  void setReader(StreamReader* reader) {
    if (StreamReader* former = std::exchange(reader_, reader); former && reader && former != reader)
      former->onStreamClosing();
  }
  void setWriter(StreamWriter* writer) { writer_ = writer; }
  StreamReader* reader() const { return reader_; }

 protected:
  // Answers as `write` does, with kQueued even for no bytes if earlier ones still wait.
  virtual int32_t send(std::span<const Chunk> chunks) = 0;
  virtual int32_t sendEnd() = 0;

  // For implementations: pass an event on to the reader or writer, or else to the wrapper.
  void deliver(Bytes bytes);
  void deliverEnd(int32_t status);
  void deliverDrain(int32_t status);
  void deliverShutdown(int32_t status);
  void markActive() { lastActive_ = uv_now(loop().uv()); }

 private:
  void onClosing() override;
  int32_t sendAfterBatch(std::span<const Chunk> chunks);

  Batch* batch_ = nullptr;
  StreamReader* reader_ = nullptr;
  StreamWriter* writer_ = nullptr;
  uint64_t bytesRead_ = 0;
  uint64_t bytesWritten_ = 0;
  uint64_t lastActive_ = 0;
  size_t lastQueued_ = 0;
};

// While one is on the stack, small writes to its stream are joined and answer kSent. They go out as it ends, or
// before an empty or large write, `shutdown`, `close` or the end of the process. If they cannot all be sent
// at once, onDrain follows unasked; if sending fails, the destructor itself calls it.
class ByteStream::Batch {
 public:
  explicit Batch(ByteStream& stream);
  ~Batch();
  Batch(Batch&&) = delete;

 private:
  friend class ByteStream;
  struct Open;

  ByteStream& stream_;
  Open& open_;
  Batch* outer_;
  size_t size_ = 0;
  std::array<uint8_t, 32 * 1024> bytes_;
};

}  // namespace eddy
