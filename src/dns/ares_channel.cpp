#include "dns/ares_channel.h"

namespace eddy {

AresChannel::AresChannel(uv_loop_t* loop) : loop_(loop), timer_(new uv_timer_t{.data = this}) {
  uv_timer_init(loop, timer_.get());
  uv_unref(reinterpret_cast<uv_handle_t*>(timer_.get()));
}

AresChannel::~AresChannel() { ares_destroy(channel_); }

int AresChannel::open(int timeout, int tries, int maxTimeout) {
  static const int kLibraryStatus = ares_library_init(ARES_LIB_INIT_ALL);
  if (kLibraryStatus != ARES_SUCCESS) return kLibraryStatus;
  ares_options options{};
  options.flags = ARES_FLAG_NOCHECKRESP;
  options.timeout = timeout == 0 ? 1 : timeout;  // c-ares would take 0 for its default.
  options.tries = tries;
  options.maxtimeout = maxTimeout;
  options.qcache_max_ttl = 0;
  options.sock_state_cb_data = this;
  options.sock_state_cb = [](void* self, ares_socket_t socket, int reads, int writes) {
    static_cast<AresChannel*>(self)->watchSocket(socket, (reads ? UV_READABLE : 0) | (writes ? UV_WRITABLE : 0));
  };
  const int chosen = ARES_OPT_FLAGS | ARES_OPT_TIMEOUTMS | ARES_OPT_TRIES | ARES_OPT_SOCK_STATE_CB |
                     ARES_OPT_QUERY_CACHE | (maxTimeout > 0 ? ARES_OPT_MAXTIMEOUTMS : 0);
  return ares_init_options(&channel_, &options, chosen);
}

void AresChannel::watchTimeouts() {
  timeval left{};
  if (!ares_timeout(channel_, nullptr, &left)) {
    uv_timer_stop(timer_.get());
    return;
  }
  const auto onDue = [](uv_timer_t* timer) {
    static_cast<AresChannel*>(timer->data)->process(ARES_SOCKET_BAD, ARES_SOCKET_BAD);
  };
  uv_timer_start(timer_.get(), onDue, (left.tv_sec * 1000) + (left.tv_usec / 1000) + 1, 0);
}

// A socket that cannot be watched leaves its queries to time out.
void AresChannel::watchSocket(ares_socket_t socket, int events) {
  if (events == 0) {
    sockets_.erase(socket);
    return;
  }
  if (!sockets_.contains(socket)) {
    auto poll = std::make_unique<uv_poll_t>(uv_poll_t{.data = this});
    if (uv_poll_init_socket(loop_, poll.get(), socket) < 0) return;
    uv_unref(reinterpret_cast<uv_handle_t*>(poll.get()));
    sockets_[socket].reset(poll.release());
  }
  uv_poll_start(sockets_[socket].get(), events, [](uv_poll_t* poll, int status, int ready) {
    int fd = ARES_SOCKET_BAD;
    uv_fileno(reinterpret_cast<uv_handle_t*>(poll), &fd);
    const auto when = [&](int event) { return status < 0 || (ready & event) != 0 ? fd : ARES_SOCKET_BAD; };
    static_cast<AresChannel*>(poll->data)->process(when(UV_READABLE), when(UV_WRITABLE));
  });
}

void AresChannel::process(ares_socket_t readable, ares_socket_t writable) {
  ares_process_fd(channel_, readable, writable);
  watchTimeouts();
}

}  // namespace eddy
