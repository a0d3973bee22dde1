// A c-ares channel whose sockets and timeouts a libuv loop watches. Free of V8.
#pragma once

#include <ares.h>
#include <uv.h>

#include <map>
#include <memory>

namespace eddy {

class AresChannel {
 public:
  explicit AresChannel(uv_loop_t* loop);
  AresChannel(AresChannel&&) = delete;
  // Ends the open queries with ARES_EDESTRUCTION.
  ~AresChannel();

  // Times are in milliseconds; -1 and 0 choose the defaults. Returns a status of c-ares.
  int open(int timeout, int tries, int maxTimeout);
  ares_channel_t* get() const { return channel_; }
  // Call this after each new query.
  void watchTimeouts();

 private:
  struct Close {
    template <class Uv>
    void operator()(Uv* handle) const {
      uv_close(reinterpret_cast<uv_handle_t*>(handle), [](uv_handle_t* raw) { delete reinterpret_cast<Uv*>(raw); });
    }
  };

  void watchSocket(ares_socket_t socket, int events);
  void process(ares_socket_t readable, ares_socket_t writable);

  uv_loop_t* loop_;
  ares_channel_t* channel_ = nullptr;
  std::unique_ptr<uv_timer_t, Close> timer_;
  std::map<ares_socket_t, std::unique_ptr<uv_poll_t, Close>> sockets_;
};

}  // namespace eddy
