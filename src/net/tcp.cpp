#include <netinet/tcp.h>

#include "net/socket_name.h"
#include "net/stream_socket.h"

namespace eddy {
namespace {

class Tcp final : public UvHandle<uv_tcp_t, StreamSocket> {
 public:
  EDDY_CLASS(Tcp, StreamSocket);

  Tcp(Realm& realm, bool isServer) : UvHandle(realm, isServer ? "TCPSERVERWRAP" : "TCPWRAP") {
    uv_tcp_init(loop().uv(), uv());
    useStream(uv());
  }

  int32_t open(int32_t fd) override {
    const int status = uv_tcp_open(uv(), fd);
    mayListen_ = status == 0;
    if (status == 0) onOpened(true);
    return status;
  }

  // A bind that succeeds proves nothing: libuv holds EADDRINUSE back until listen, connect or getsockname.
  Result<int32_t> bind(std::string_view ip, uint16_t port, uint32_t flags) {
    return withEndpoint(ip, port, [&](const Endpoint& local) {
      const int status = uv_tcp_bind(uv(), local.raw(), local.isV6() ? flags : flags & ~UV_TCP_IPV6ONLY);
      mayListen_ = status == 0;
      return status;
    });
  }

  Result<int32_t> connect(std::string_view ip, uint16_t port) {
    return withEndpoint(ip, port, [&](const Endpoint& remote) {
      return connectWith(
          [&](uv_connect_t* request, uv_connect_cb done) { return uv_tcp_connect(request, uv(), remote.raw(), done); });
    });
  }

  int32_t getsockname(NameOut out) { return describeName(realm(), uv_tcp_getsockname, uv(), out); }
  int32_t getpeername(NameOut out) { return describeName(realm(), uv_tcp_getpeername, uv(), out); }

  int32_t setNoDelay(bool enable) { return uv_tcp_nodelay(uv(), enable); }

  // All in seconds. A delay of 0 keeps the system's.
  int32_t setKeepAlive(bool enable, int32_t delay, std::optional<int32_t> interval, std::optional<int32_t> count) {
    const int32_t status = setOption(SOL_SOCKET, SO_KEEPALIVE, enable);
    if (status < 0 || !enable || delay <= 0) return status;
    return std::min({setOption(IPPROTO_TCP, TCP_KEEPIDLE, delay),
                     setOption(IPPROTO_TCP, TCP_KEEPINTVL, interval.value_or(kProbeInterval)),
                     setOption(IPPROTO_TCP, TCP_KEEPCNT, count.value_or(kProbeCount))});
  }

  int32_t setTypeOfService(uint8_t value) {
    return isV6() ? setOption(IPPROTO_IPV6, IPV6_TCLASS, value) : setOption(IPPROTO_IP, IP_TOS, value);
  }
  int32_t getTypeOfService() { return isV6() ? option(IPPROTO_IPV6, IPV6_TCLASS) : option(IPPROTO_IP, IP_TOS); }

  // Makes closing send RST.
  int32_t resetOnClose() { return setOption<linger>(SOL_SOCKET, SO_LINGER, {.l_onoff = 1, .l_linger = 0}); }

 private:
  static constexpr int32_t kProbeInterval = 1;
  static constexpr int32_t kProbeCount = 10;

  StreamSocket* makeClient() override { return makeWrapped<Tcp>(); }

  bool isV6() { return option(SOL_SOCKET, SO_DOMAIN) == AF_INET6; }

  int32_t option(int level, int name) {
    int value = 0;
    socklen_t size = sizeof value;
    return getsockopt(descriptor(), level, name, &value, &size) < 0 ? -errno : value;
  }

  template <class T = int>
  int32_t setOption(int level, int name, std::type_identity_t<T> value) {
    return setsockopt(descriptor(), level, name, &value, sizeof value) < 0 ? -errno : 0;
  }
};

constexpr bind::Member kTcp[] = {
    bind::constructor<Tcp, bool>("(isServer)"),
    bind::method<&Tcp::bind>("bind(ip, port, flags)"),
    bind::method<&Tcp::connect>("connect(ip, port)"),
    bind::method<&Tcp::getsockname>("getsockname(out)"),
    bind::method<&Tcp::getpeername>("getpeername(out)"),
    bind::method<&Tcp::setNoDelay>("setNoDelay(enable)"),
    bind::method<&Tcp::setKeepAlive>("setKeepAlive(enable, delay, interval, count)"),
    bind::method<&Tcp::setTypeOfService>("setTypeOfService(value)"),
    bind::method<&Tcp::getTypeOfService>("getTypeOfService()"),
    bind::method<&Tcp::resetOnClose>("resetOnClose()"),
};

}  // namespace

EDDY_MODULE(tcp, bind::type<Tcp>(kTcp), bind::constant<UV_TCP_IPV6ONLY>("kIpv6Only"),
            bind::constant<UV_TCP_REUSEPORT>("kReusePort"));

}  // namespace eddy
