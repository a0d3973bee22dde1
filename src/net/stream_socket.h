#pragma once

#include "io/descriptor_stream.h"

namespace eddy {

// What TCP and Unix sockets share: listening, accepting and connecting.
class StreamSocket : public DescriptorStream {
 public:
  EDDY_CLASS(StreamSocket, DescriptorStream);
  using OnConnection = bind::Callback<"onconnection(status, client)", void(int32_t, Js<"StreamSocket | undefined">)>;
  using OnConnect = bind::Callback<"onConnect(status)", void(int32_t)>;

  using DescriptorStream::DescriptorStream;

  int32_t listen(int32_t backlog);
  // Announces the connections that are waiting in the backlog.
  void acceptWaiting() { acceptUpTo(SOMAXCONN); }
  // Takes over `fd`, unless this fails.
  virtual int32_t open(int32_t fd) = 0;

 protected:
  // A new socket of this kind, with its wrapper. Null if the realm is stopping.
  virtual StreamSocket* makeClient() = 0;

  template <class Self>
  Self* makeWrapped() {
    auto made = std::make_unique<Self>(realm(), false);
    Self* client = made.get();
    return toJs(realm(), std::move(made)).IsEmpty() ? nullptr : client;
  }

  // `start(request, callback)` begins the connection. If it returns 0, onConnect follows.
  int32_t connectWith(auto start) {
    auto request = std::make_unique<uv_connect_t>();
    const int status = start(request.get(), onConnected);
    if (status == 0) std::ignore = request.release();
    return status;
  }

  bool mayListen_ = false;  // Its address has passed the gate, or it came from another process.

 private:
  static void onConnected(uv_connect_t* request, int status);
  void onConnection(int status);
  void acceptUpTo(int most);
  void announce(auto adopt);
};

}  // namespace eddy
