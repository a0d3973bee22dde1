#include "io/descriptor_stream.h"

#include <sys/socket.h>
#include <sys/uio.h>

#include <ranges>

#include "io/descriptor.h"

namespace eddy {
namespace {

constexpr size_t kMostChunksAtOnce = 256;
// Keeping a view's memory costs more than copying this much.
constexpr size_t kLargestCopied = 4096;

DescriptorStream& ownerOf(uv_stream_t* stream) {
  return *static_cast<DescriptorStream*>(static_cast<Handle*>(stream->data));
}

// Null if the bytes must be copied. Shrinking a resizable buffer would unmap them.
std::shared_ptr<v8::BackingStore> keepMemory(const Chunk& chunk) {
  if (chunk.view.IsEmpty() || chunk.bytes.size() <= kLargestCopied) return nullptr;
  std::shared_ptr<v8::BackingStore> store = chunk.view->Buffer()->GetBackingStore();
  return store->IsResizableByUserJavaScript() ? nullptr : store;
}

}  // namespace

// libuv holds it from uv_write until its callback, and calls back in order.
struct DescriptorStream::QueuedWrite {
  uv_write_t request;
  std::vector<uv_buf_t> parts;
  std::vector<std::shared_ptr<v8::BackingStore>> kept;
  std::vector<OwnedBytes> copies;
  QueuedWrite* older = nullptr;
  QueuedWrite* newer = nullptr;
};

int32_t DescriptorStream::descriptor() const {
  int fd = -1;
  const int status = uv_fileno(asHandle(stream_), &fd);
  return status < 0 ? status : fd;
}

void DescriptorStream::onOpened(bool isSocket) {
  isSocket_ = isSocket;
  markActive();
  if (wantsInput_) startReading();
}

int32_t DescriptorStream::startReading() {
  wantsInput_ = true;
  const int status =
      uv_read_start(stream_, loopCallback<&DescriptorStream::onAllocate>, loopCallback<&DescriptorStream::onRead>);
  return status == UV_EALREADY || (status == UV_ENOTCONN && descriptor() < 0) ? 0 : status;
}

int32_t DescriptorStream::stopReading() {
  wantsInput_ = false;
  return uv_read_stop(stream_);
}

void DescriptorStream::onAllocate(size_t, uv_buf_t* buffer) {
  const std::span<char> room = realm().state<ReadBuffer>().room();
  *buffer = {room.data(), std::min<size_t>(room.size(), readLimit_)};
}

void DescriptorStream::onRead(ssize_t size, const uv_buf_t* buffer) {
  if (size > 0) deliver(asBytes({buffer->base, static_cast<size_t>(size)}));
  if (size < 0) deliverEnd(static_cast<int32_t>(size));
}

int32_t DescriptorStream::sendEnd() {
  auto request = std::make_unique<uv_shutdown_t>();
  const int status = uv_shutdown(request.get(), stream_, [](uv_shutdown_t* raw, int status) {
    const std::unique_ptr<uv_shutdown_t> finished(raw);
    if (DescriptorStream& self = ownerOf(raw->handle); !self.isClosing()) self.deliverShutdown(status);
  });
  if (status == 0) std::ignore = request.release();
  return status;
}

int32_t DescriptorStream::send(std::span<const Chunk> chunks) {
  if (descriptor() < 0) return UV_EBADF;
  if (!uv_is_writable(stream_)) return UV_EPIPE;
  if (isFlushed_) {
    for (const Chunk& chunk : chunks) {
      if (const int32_t status = writeFully(descriptor(), chunk.bytes); status < 0) return status;
    }
    return kSent;
  }
  size_t size = 0;
  for (const Chunk& chunk : chunks) size += chunk.bytes.size();
  if (size == 0) return newestWrite_ ? kQueued : kSent;
  if (newestWrite_) return enqueue(chunks, 0);
  const ssize_t sent = sendNow(chunks);
  if (std::cmp_equal(sent, size)) return kSent;
  if (sent < 0 && sent != UV_EAGAIN) return static_cast<int32_t>(sent);
  return enqueue(chunks, std::max<ssize_t>(sent, 0));
}

// The calls for sockets skip the checks that the kernel makes for files.
ssize_t DescriptorStream::sendNow(std::span<const Chunk> chunks) {
  const int fd = descriptor();
  if (isSocket_ && chunks.size() == 1) {
    return attempt([&] { return ::send(fd, chunks[0].bytes.data(), chunks[0].bytes.size(), MSG_NOSIGNAL); });
  }
  std::array<iovec, kMostChunksAtOnce> parts;
  const size_t count = std::min(chunks.size(), parts.size());
  for (size_t i = 0; i < count; i++) parts[i] = {const_cast<uint8_t*>(chunks[i].bytes.data()), chunks[i].bytes.size()};
  const msghdr message{.msg_iov = parts.data(), .msg_iovlen = count};
  return attempt([&] { return isSocket_ ? sendmsg(fd, &message, MSG_NOSIGNAL) : writev(fd, parts.data(), count); });
}

int32_t DescriptorStream::enqueue(std::span<const Chunk> chunks, size_t skipped) {
  auto write = std::make_unique<QueuedWrite>();
  for (Chunk chunk : chunks) {
    const size_t gone = std::min(skipped, chunk.bytes.size());
    skipped -= gone;
    chunk.bytes = chunk.bytes.subspan(gone);
    if (chunk.bytes.empty()) continue;
    if (auto store = keepMemory(chunk)) {
      write->kept.push_back(std::move(store));
    } else {
      OwnedBytes& copy = write->copies.emplace_back();
      if (!copy.resize(chunk.bytes.size())) return UV_ENOBUFS;
      std::ranges::copy(chunk.bytes, copy.data());
      chunk.bytes = copy.span();
    }
    write->parts.push_back({const_cast<char*>(asText(chunk.bytes).data()), chunk.bytes.size()});
  }
  write->request.data = write.get();
  const auto onFinished = [](uv_write_t* request, int status) {
    DescriptorStream& self = ownerOf(request->handle);
    std::unique_ptr<QueuedWrite> finished(static_cast<QueuedWrite*>(request->data));
    (finished->newer ? finished->newer->older : self.newestWrite_) = nullptr;
    finished.reset();
    self.onWritten(status);
  };
  const int status = uv_write(&write->request, stream_, write->parts.data(), write->parts.size(), onFinished);
  if (status < 0) return status;
  write->older = newestWrite_;
  if (newestWrite_) newestWrite_->newer = write.get();
  newestWrite_ = write.release();
  return kQueued;
}

void DescriptorStream::onWritten(int status) {
  if (!isClosing() && (status < 0 || !newestWrite_)) deliverDrain(status);
}

int32_t DescriptorStream::flush() {
  if (std::exchange(isFlushed_, true)) return 0;
  // libuv tells only how much is unsent. That is the end of what was queued.
  std::vector<Bytes> unsent;
  size_t left = queuedBytes();
  for (const QueuedWrite* write = newestWrite_; write; write = write->older) {
    for (const uv_buf_t& part : write->parts | std::views::reverse) {
      left -= unsent.emplace_back(asBytes({part.base, part.len}).last(std::min(left, part.len))).size();
    }
  }
  for (const Bytes bytes : unsent | std::views::reverse) {
    if (const int32_t status = writeFully(descriptor(), bytes); status < 0) return status;
  }
  return 0;
}

constexpr bind::Member kDescriptorStream[] = {
    bind::method<&DescriptorStream::descriptor>("descriptor()"),
    bind::method<&DescriptorStream::setBlocking>("setBlocking(blocking)"),
    bind::method<&DescriptorStream::limitReads>("limitReads(size)"),
    bind::method<&DescriptorStream::flush>("flush()"),
};

EDDY_MODULE(descriptor_stream, bind::type<DescriptorStream>(kDescriptorStream));

}  // namespace eddy
