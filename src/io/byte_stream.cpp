#include "io/byte_stream.h"

#include "io/slab.h"

namespace eddy {

int32_t ByteStream::write(std::span<const Chunk> chunks) {
  if (isClosing()) return UV_EBADF;
  for (const Chunk& chunk : chunks) bytesWritten_ += chunk.bytes.size();
  markActive();
  return send(chunks);
}

void ByteStream::deliver(Bytes bytes) {
  bytesRead_ += bytes.size();
  markActive();
  if (reader_) return reader_->onBytes(bytes);
  if (const CallbackScope scope{*this}) {
    const Slice slice = realm().state<Slab>().copy(bytes);
    OnRead::callMethod(realm(), wrapper(), slice.buffer, slice.offset, slice.length);
  }
}

void ByteStream::deliverEnd(int32_t status) { reader_ ? reader_->onEnd(status) : emit<OnEnd>(status); }

void ByteStream::deliverDrain(int32_t status) {
  markActive();
  writer_ ? writer_->onDrain(status) : emit<OnDrain>(status);
}

void ByteStream::deliverShutdown(int32_t status) { writer_ ? writer_->onShutdown(status) : emit<OnShutdown>(status); }

void ByteStream::onClosing() {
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
    ByteStream::OnRead::event(),
    ByteStream::OnEnd::event(),
    ByteStream::OnDrain::event(),
    ByteStream::OnShutdown::event(),
};

EDDY_MODULE(byte_stream, bind::type<ByteStream>(kByteStream), bind::constant<ByteStream::kSent>("kSent"),
            bind::constant<ByteStream::kQueued>("kQueued"));

}  // namespace eddy
