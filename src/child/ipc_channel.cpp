// The socket between a parent and a child. It carries messages, and descriptors beside them.
#include <fcntl.h>
#include <sys/socket.h>

#include <cstring>
#include <deque>

#include "buffer/encoding.h"
#include "child/message_frames.h"
#include "io/descriptor_stream.h"
#include "io/outgoing.h"
#include "io/owned_fd.h"
#include "io/read_buffer.h"

namespace eddy {
namespace {

constexpr int kMostReadsInTurn = 32;

struct alignas(cmsghdr) Control {
  std::array<char, CMSG_SPACE(sizeof(int))> bytes{};
};

struct Packet {
  std::string frame;
  OwnedFd passed;  // Goes with the first byte.
  size_t sent = 0;
};

class IpcChannel final : public UvHandle<uv_poll_t> {
 public:
  EDDY_CLASS(IpcChannel, Handle);
  using OnMessage = bind::Callback<"onMessage(message)", void(Js<"string | ArrayBuffer">)>;
  using OnSent = bind::Callback<"onSent(status)", void(int32_t)>;
  using OnEnd = bind::Callback<"onEnd()", void()>;

  IpcChannel(Realm& realm, Framing framing) : UvHandle(realm, "PIPEWRAP"), framing_(framing), reader_(framing) {}

  // It takes over a descriptor, or the socket of a stream, which it closes.
  static Result<std::unique_ptr<IpcChannel>> open(Realm& realm, std::variant<int32_t, DescriptorStream*> source,
                                                  bool isBinary) {
    DescriptorStream* const* stream = std::get_if<DescriptorStream*>(&source);
    const int fd = stream ? fcntl((*stream)->descriptor(), F_DUPFD_CLOEXEC, 0) : std::get<int32_t>(source);
    if (stream) (*stream)->close();
    if (fd < 0) return systemError(stream ? UV_EMFILE : UV_EBADF, "open");
    auto channel = std::make_unique<IpcChannel>(realm, isBinary ? Framing::kLengths : Framing::kLines);
    if (const int status = uv_poll_init(channel->loop().uv(), channel->uv(), fd); status < 0) {
      return systemError(status, "open");
    }
    channel->socket_ = OwnedFd(fd);
    channel->watch();
    return channel;
  }

  // Answers as ByteStream::write does. After kQueued, one onSent follows for this message.
  int32_t send(Js<"string | ArrayBufferView"> message, std::optional<int32_t> passed) {
    Outgoing outgoing(isolate());
    if (const int32_t status = outgoing.add(message); status < 0) return status;
    Packet packet{frameMessage(framing_, asText(outgoing.chunks().front().bytes))};
    if (passed) packet.passed = OwnedFd(fcntl(*passed, F_DUPFD_CLOEXEC, 0));
    if (passed && !packet.passed) return -errno;
    if (queue_.empty()) {
      if (const int32_t status = transmit(packet); status != UV_EAGAIN) return status;
      loop().ref();
    }
    queuedBytes_ += packet.frame.size();
    queue_.push_back(std::move(packet));
    if (queue_.size() == 1) watch();
    return ByteStream::kQueued;
  }

  size_t queuedBytes() const { return queuedBytes_; }
  int32_t descriptor() const { return socket_.get(); }
  bool isInsideMessage() const { return reader_.isInsideMessage(); }

  // The oldest descriptor that has arrived, now the caller's to close; or -1.
  int32_t takeDescriptor() {
    if (received_.empty()) return -1;
    const int32_t fd = received_.front().release();
    received_.pop_front();
    return fd;
  }

 private:
  void watch() {
    uv_poll_start(uv(), UV_READABLE | (queue_.empty() ? 0 : UV_WRITABLE), loopCallback<&IpcChannel::onReady>);
  }

  // A reset socket may still hold messages, so an error too is left for reading to find.
  void onReady(int status, int events) {
    if (status < 0 || (events & UV_READABLE) != 0) receive();
    if (!isClosing() && !queue_.empty()) sendQueued();
    if (status < 0 && !isClosing()) watch();
  }

  // 0 once all of it has gone.
  int32_t transmit(Packet& packet) {
    while (packet.sent < packet.frame.size()) {
      iovec part{packet.frame.data() + packet.sent, packet.frame.size() - packet.sent};
      msghdr header{.msg_iov = &part, .msg_iovlen = 1};
      Control control;
      if (const int fd = packet.passed.get(); fd >= 0) {
        header.msg_control = &control;
        header.msg_controllen = sizeof control;
        cmsghdr* rights = CMSG_FIRSTHDR(&header);
        rights->cmsg_len = CMSG_LEN(sizeof fd);
        rights->cmsg_level = SOL_SOCKET;
        rights->cmsg_type = SCM_RIGHTS;
        std::memcpy(CMSG_DATA(rights), &fd, sizeof fd);
      }
      const ssize_t count = attempt([&] { return sendmsg(socket_.get(), &header, MSG_DONTWAIT | MSG_NOSIGNAL); });
      if (count < 0) return static_cast<int32_t>(count);
      packet.sent += count;
      packet.passed = OwnedFd();
    }
    return 0;
  }

  void sendQueued() {
    while (!isClosing() && !queue_.empty()) {
      const int32_t status = transmit(queue_.front());
      if (status == UV_EAGAIN) return;
      queuedBytes_ -= queue_.front().frame.size();
      queue_.pop_front();
      if (queue_.empty()) {
        loop().unref();
        watch();
      }
      emit<OnSent>(status);
    }
  }

  void receive() {
    for (int turn = 0; turn < kMostReadsInTurn && !isClosing(); turn++) {
      const std::span<char> buffer = realm().state<ReadBuffer>().room();
      iovec part{buffer.data(), buffer.size()};
      Control control;
      msghdr header{.msg_iov = &part, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
      const ssize_t count = attempt([&] { return recvmsg(socket_.get(), &header, MSG_DONTWAIT | MSG_CMSG_CLOEXEC); });
      if (count == UV_EAGAIN) return;
      if (count <= 0) return emit<OnEnd>();
      keepDescriptors(header);
      reader_.append({buffer.data(), static_cast<size_t>(count)});
      announceMessages();
    }
  }

  void keepDescriptors(msghdr& header) {
    const cmsghdr* rights = CMSG_FIRSTHDR(&header);
    if (!rights || rights->cmsg_type != SCM_RIGHTS) return;
    for (size_t at = 0; CMSG_LEN(at) < rights->cmsg_len; at += sizeof(int)) {
      int fd = -1;
      std::memcpy(&fd, CMSG_DATA(rights) + at, sizeof fd);
      received_.emplace_back(fd);
    }
  }

  void announceMessages() {
    while (!isClosing()) {
      const std::optional<std::string_view> message = reader_.next();
      if (!message) return;
      const CallbackScope scope(*this);
      if (!scope) return;
      const Value value = framing_ == Framing::kLengths
                              ? toJs(realm(), asBytes(*message))
                              : toJs(realm(), decodeBytes(isolate(), asBytes(*message), Encoding::kUtf8));
      OnMessage::callMethod(realm(), wrapper(), value);
    }
  }

  void startClosing() override {
    if (!queue_.empty()) loop().unref();
    queue_.clear();
    UvHandle::startClosing();
    socket_ = OwnedFd();
  }

  Framing framing_;
  OwnedFd socket_;
  MessageReader reader_;
  std::deque<Packet> queue_;
  std::deque<OwnedFd> received_;
  size_t queuedBytes_ = 0;
};

constexpr bind::Member kIpcChannel[] = {
    bind::factory<&IpcChannel::open>("(source, isBinary)"),
    bind::method<&IpcChannel::send>("send(message, passed)"),
    bind::method<&IpcChannel::queuedBytes>("queuedBytes()"),
    bind::method<&IpcChannel::descriptor>("descriptor()"),
    bind::method<&IpcChannel::isInsideMessage>("isInsideMessage()"),
    bind::method<&IpcChannel::takeDescriptor>("takeDescriptor()"),
    IpcChannel::OnMessage::event(),
    IpcChannel::OnSent::event(),
    IpcChannel::OnEnd::event(),
};

}  // namespace

EDDY_MODULE(ipc_channel, bind::type<IpcChannel>(kIpcChannel));

}  // namespace eddy
