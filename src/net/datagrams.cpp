// A UDP socket. Its calls return 0, a count or a negative error.
#include "io/gate.h"
#include "io/outgoing.h"
#include "io/slab.h"
#include "net/socket_name.h"

namespace eddy {
namespace {

// Room for several datagrams, which libuv reads in one call. Only the pages that they touch take memory.
struct DatagramBuffer final : RealmState {
  explicit DatagramBuffer(Realm&) {}

  std::array<char, size_t{16} * 64 * 1024> bytes;
};

struct QueuedDatagram {
  uv_udp_send_t request;
  std::string bytes;
};

class Datagrams final : public UvHandle<uv_udp_t> {
 public:
  EDDY_CLASS(Datagrams, Handle);
  using OnMessage = bind::Callback<"onMessage(buffer, offset, length, ip, port)",
                                   void(v8::Local<v8::ArrayBuffer>, uint32_t, uint32_t, std::string_view, uint16_t)>;
  using OnError = bind::Callback<"onError(status)", void(int32_t)>;
  using OnSent = bind::Callback<"onSent(result)", void(int32_t)>;
  using Text = const std::optional<std::string>&;

  explicit Datagrams(Realm& realm) : UvHandle(realm, "UDPWRAP") {
    uv_udp_init_ex(loop().uv(), uv(), AF_UNSPEC | UV_UDP_RECVMMSG);
  }

  int32_t open(int32_t fd) {
    mayBeShared_ = true;
    return uv_udp_open(uv(), fd);
  }
  int32_t descriptor() {
    int fd = -1;
    const int status = uv_fileno(asHandle(uv()), &fd);
    return status < 0 ? status : fd;
  }

  Result<int32_t> bind(std::string_view ip, uint16_t port, uint32_t flags) {
    const auto bindTo = [&](const Endpoint& local) { return uv_udp_bind(uv(), local.raw(), flags); };
    if (port != 0 || (ip != "0.0.0.0" && ip != "::")) return withEndpoint(ip, port, bindTo);
    return gate::admitSomeNetwork().transform([&] { return bindTo(*Endpoint::parse(ip, 0)); });
  }
  Result<int32_t> connect(std::string_view ip, uint16_t port) {
    return withEndpoint(ip, port, [&](const Endpoint& remote) { return uv_udp_connect(uv(), remote.raw()); });
  }
  int32_t disconnect() { return uv_udp_connect(uv(), nullptr); }
  int32_t getsockname(NameOut out) { return describeName(realm(), uv_udp_getsockname, uv(), out); }
  int32_t getpeername(NameOut out) { return describeName(realm(), uv_udp_getpeername, uv(), out); }

  int32_t startReceiving() {
    if (descriptor() < 0 && !gate::admitSomeNetwork()) return -EACCES;  // libuv would bind it.
    return uv_udp_recv_start(uv(), loopCallback<&Datagrams::onAllocate>, loopCallback<&Datagrams::onReceived>);
  }

  // With no `ip`, to the connected peer. EAGAIN means that it was queued: onSent follows, in order.
  Result<int32_t> send(Js<"string | ArrayBufferView"> data, std::string_view ip, uint16_t port) {
    Outgoing outgoing(isolate());
    if (const int32_t status = outgoing.add(data); status < 0) return status;
    const std::string_view bytes = asText(outgoing.chunks().front().bytes);
    if (ip.empty()) return sendTo(bytes, nullptr);
    return withEndpoint(ip, port, [&](const Endpoint& remote) { return sendTo(bytes, remote.raw()); });
  }

  size_t queuedBytes() { return uv_udp_get_send_queue_size(uv()); }

  int32_t setBroadcast(bool enable) { return uv_udp_set_broadcast(uv(), enable); }
  int32_t setTTL(int32_t hops) { return uv_udp_set_ttl(uv(), hops); }
  int32_t setMulticastTTL(int32_t hops) { return uv_udp_set_multicast_ttl(uv(), hops); }
  int32_t setMulticastLoopback(bool enable) { return uv_udp_set_multicast_loop(uv(), enable); }
  int32_t setMulticastInterface(const std::string& name) { return uv_udp_set_multicast_interface(uv(), name.c_str()); }

  Result<int32_t> setMembership(bool joins, const std::string& group, Text interface, Text source) {
    const uv_membership change = joins ? UV_JOIN_GROUP : UV_LEAVE_GROUP;
    const char* through = interface ? interface->c_str() : nullptr;
    return withEndpoint(group, 0, [&](const Endpoint&) {
      return source ? uv_udp_set_source_membership(uv(), group.c_str(), through, source->c_str(), change)
                    : uv_udp_set_membership(uv(), group.c_str(), through, change);
    });
  }

  // A size of 0 only asks.
  int32_t bufferSize(bool ofReceiving, uint32_t size) {
    if (size > INT32_MAX) return UV_EINVAL;
    auto value = static_cast<int>(size);
    const int status = (ofReceiving ? uv_recv_buffer_size : uv_send_buffer_size)(asHandle(uv()), &value);
    return status < 0 ? status : value;
  }

 private:
  int32_t sendTo(std::string_view bytes, const sockaddr* remote) {
    uv_buf_t buffer{const_cast<char*>(bytes.data()), bytes.size()};
    if (const int sent = uv_udp_try_send(uv(), &buffer, 1, remote); sent != UV_EAGAIN) return sent;
    auto queued = std::make_unique<QueuedDatagram>(uv_udp_send_t{}, std::string(bytes));
    queued->request.data = queued.get();
    buffer.base = queued->bytes.data();
    const int status = uv_udp_send(&queued->request, uv(), &buffer, 1, remote, [](uv_udp_send_t* request, int status) {
      const std::unique_ptr<QueuedDatagram> sent(static_cast<QueuedDatagram*>(request->data));
      loopCallback<&Datagrams::onSent>(request->handle, status < 0 ? status : static_cast<int>(sent->bytes.size()));
    });
    if (status < 0) return status;
    std::ignore = queued.release();
    return UV_EAGAIN;
  }

  void onSent(int result) { emit<OnSent>(result); }

  void onAllocate(size_t, uv_buf_t* buffer) {
    auto& bytes = realm().state<DatagramBuffer>().bytes;
    // If this process closed its socket in the middle of a batch, the rest would be lost to the others.
    constexpr size_t kOneDatagram = 64 * 1024;
    *buffer = {bytes.data(), mayBeShared_ ? kOneDatagram : bytes.size()};
  }

  void onReceived(ssize_t size, const uv_buf_t* buffer, const sockaddr* sender, unsigned) {
    if (isClosing()) return;  // libuv goes on through the datagrams that it read in one call.
    if (size < 0) return emit<OnError>(static_cast<int32_t>(size));
    if (!sender) return;
    if (const CallbackScope scope{*this}) {
      const Slice slice = realm().state<Slab>().copy(asBytes({buffer->base, static_cast<size_t>(size)}));
      const Endpoint from(sender);
      OnMessage::callMethod(realm(), wrapper(), slice.buffer, slice.offset, slice.length, from.ip(), from.port());
    }
  }
  bool mayBeShared_ = false;
};

constexpr bind::Member kDatagrams[] = {
    bind::constructor<Datagrams>(),
    bind::method<&Datagrams::open>("open(fd)"),
    bind::method<&Datagrams::descriptor>("descriptor()"),
    bind::method<&Datagrams::bind>("bind(ip, port, flags)"),
    bind::method<&Datagrams::connect>("connect(ip, port)"),
    bind::method<&Datagrams::disconnect>("disconnect()"),
    bind::method<&Datagrams::getsockname>("getsockname(out)"),
    bind::method<&Datagrams::getpeername>("getpeername(out)"),
    bind::method<&Datagrams::startReceiving>("startReceiving()"),
    bind::method<&Datagrams::send>("send(data, ip, port)"),
    bind::method<&Datagrams::queuedBytes>("queuedBytes()"),
    bind::method<&Datagrams::setBroadcast>("setBroadcast(enable)"),
    bind::method<&Datagrams::setTTL>("setTTL(hops)"),
    bind::method<&Datagrams::setMulticastTTL>("setMulticastTTL(hops)"),
    bind::method<&Datagrams::setMulticastLoopback>("setMulticastLoopback(enable)"),
    bind::method<&Datagrams::setMulticastInterface>("setMulticastInterface(name)"),
    bind::method<&Datagrams::setMembership>("setMembership(joins, group, through, source)"),
    bind::method<&Datagrams::bufferSize>("bufferSize(ofReceiving, size)"),
    Datagrams::OnMessage::event(),
    Datagrams::OnError::event(),
    Datagrams::OnSent::event(),
};

}  // namespace

EDDY_MODULE(datagrams, bind::type<Datagrams>(kDatagrams), bind::constant<UV_UDP_IPV6ONLY>("kIpv6Only"),
            bind::constant<UV_UDP_REUSEADDR>("kReuseAddress"), bind::constant<UV_UDP_REUSEPORT>("kReusePort"));

}  // namespace eddy
