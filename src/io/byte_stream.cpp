#include "io/byte_stream.h"

#include "io/read_buffer.h"
#include "io/slab.h"

namespace eddy {

// A hook, since finding a method at the root of the prototype chain for each chunk is slow.
using OnRead = bind::Callback<"onRead(stream, buffer, offset, length)",
                              void(v8::Local<v8::Object>, v8::Local<v8::ArrayBuffer>, uint32_t, uint32_t)>;

struct ByteStream::Batch::Open final : RealmState {
  explicit Open(Realm&) {}

  void onExit() override {
    for (const Batch* batch = innermost; batch; batch = batch->outer_) {
      if (batch->size_ > 0) batch->stream_.sendAfterBatch({});
    }
  }

  Batch* innermost = nullptr;
};

ByteStream::Batch::Batch(ByteStream& stream)
    : stream_(stream), open_(stream.realm().state<Open>()), outer_(std::exchange(open_.innermost, this)) {
  if (!stream.batch_) stream.batch_ = this;
}

ByteStream::Batch::~Batch() {
  open_.innermost = outer_;
  if (stream_.batch_ != this) return;
  const int32_t status = size_ > 0 ? stream_.sendAfterBatch({}) : kSent;
  stream_.batch_ = nullptr;
  if (status < 0) stream_.deliverDrain(status);
}

int32_t ByteStream::write(std::span<const Chunk> chunks) {
  if (isClosing()) return UV_EBADF;
  size_t size = 0;
  for (const Chunk& chunk : chunks) size += chunk.bytes.size();
  bytesWritten_ += size;
  markActive();
  if (!batch_ || size == 0 || size > batch_->bytes_.size() - batch_->size_ || lastQueued_ > 0) {
    return sendAfterBatch(chunks);
  }
  for (const Chunk& chunk : chunks) {
    std::ranges::copy(chunk.bytes, batch_->bytes_.data() + batch_->size_);
    batch_->size_ += chunk.bytes.size();
  }
  return kSent;
}

int32_t ByteStream::sendAfterBatch(std::span<const Chunk> chunks) {
  int32_t status = 0;
  if (!batch_ || batch_->size_ == 0) {
    status = send(chunks);
  } else if (const Chunk joined{{batch_->bytes_.data(), std::exchange(batch_->size_, 0)}}; chunks.empty()) {
    status = send({&joined, 1});
  } else {
    std::vector<Chunk> all{joined};
    all.insert(all.end(), chunks.begin(), chunks.end());
    status = send(all);
  }
  lastQueued_ = status == kQueued ? queuedBytes() : 0;
  return status;
}

int32_t ByteStream::shutdown() {
  const int32_t status = batch_ && batch_->size_ > 0 ? sendAfterBatch({}) : 0;
  return status < 0 ? status : sendEnd();
}

uint64_t ByteStream::idleTime() {
  if (const size_t queued = queuedBytes(); std::exchange(lastQueued_, queued) > queued) markActive();
  return uv_now(loop().uv()) - lastActive_;
}

void ByteStream::deliver(Bytes bytes) {
  bytesRead_ += bytes.size();
  markActive();
  if (reader_) return reader_->onBytes(bytes);
  if (const CallbackScope scope{*this}) {
    std::optional<OwnedBytes> whole = realm().state<ReadBuffer>().surrender(bytes);
    const Slice slice = whole
                            ? Slice{std::move(*whole).toArrayBuffer(isolate()), 0, static_cast<uint32_t>(bytes.size())}
                            : realm().state<Slab>().copy(bytes);
    OnRead::callHook(realm(), wrapper(), slice.buffer, slice.offset, slice.length);
  }
}

void ByteStream::deliverEnd(int32_t status) { reader_ ? reader_->onEnd(status) : emit<OnEnd>(status); }

void ByteStream::deliverDrain(int32_t status) {
  lastQueued_ = 0;
  markActive();
  writer_ ? writer_->onDrain(status) : emit<OnDrain>(status);
}

void ByteStream::deliverShutdown(int32_t status) { writer_ ? writer_->onShutdown(status) : emit<OnShutdown>(status); }

void ByteStream::onClosing() {
  if (batch_ && batch_->size_ > 0) sendAfterBatch({});
  writer_ = nullptr;
  if (StreamReader* reader = std::exchange(reader_, nullptr)) reader->onStreamClosing();
}

constexpr bind::Member kByteStream[] = {
    bind::method<&ByteStream::startReading>("startReading()"),
    bind::method<&ByteStream::stopReading>("stopReading()"),
    bind::method<&ByteStream::shutdown>("shutdown()"),
    bind::method<&ByteStream::queuedBytes>("queuedBytes()"),
    bind::method<&ByteStream::bytesRead>("bytesRead()"),
    bind::method<&ByteStream::bytesWritten>("bytesWritten()"),
    bind::method<&ByteStream::idleTime>("idleTime()"),
    ByteStream::OnEnd::event(),
    ByteStream::OnDrain::event(),
    ByteStream::OnShutdown::event(),
};

EDDY_MODULE(byte_stream, bind::type<ByteStream>(kByteStream), OnRead::hook(),
            bind::constant<ByteStream::kSent>("kSent"), bind::constant<ByteStream::kQueued>("kQueued"));

}  // namespace eddy
