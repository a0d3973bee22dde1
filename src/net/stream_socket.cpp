#include "net/stream_socket.h"

#include <sys/socket.h>

#include "io/gate.h"
#include "io/owned_fd.h"

namespace eddy {
namespace {

constexpr int kMostAcceptsInTurn = 32;

// libuv accepts one connection in each turn of the loop, which starves new clients when turns are long.
// But asking for one that is not there is costly, so more are sought only once a queue seems to have formed.
struct AcceptHistory final : RealmState {
  explicit AcceptHistory(Realm&) {}

  bool isBusy(uv_loop_t* loop) {
    uv_metrics_t metrics;
    uv_metrics_info(loop, &metrics);
    return metrics.loop_count - std::exchange(lastTurn, metrics.loop_count) <= 1;
  }

  uint64_t lastTurn = UINT64_MAX / 2;
};

}  // namespace

int32_t StreamSocket::listen(int32_t backlog) {
  // With no address, the kernel would pick one that all can reach.
  if (!mayListen_ && !gate::admit(gate::Right::kNetwork, "0.0.0.0:0")) return -EACCES;
  return uv_listen(stream(), backlog, loopCallback<&StreamSocket::onConnection>);
}

// The client is made inside the scope, so that it inherits the server's async context.
void StreamSocket::announce(auto adopt) {
  const CallbackScope scope(*this);
  StreamSocket* client = scope ? makeClient() : nullptr;
  if (!client) return;
  if (const int status = adopt(*client); status < 0) return client->close();
  client->onOpened(true);
  OnConnection::callMethod(realm(), wrapper(), 0, client->wrapper());
}

void StreamSocket::onConnection(int status) {
  if (status < 0) {
    if (const CallbackScope scope{*this})
      OnConnection::callMethod(realm(), wrapper(), status, v8::Undefined(isolate()));
    return;
  }
  announce([&](StreamSocket& client) { return uv_accept(stream(), client.stream()); });
  if (realm().state<AcceptHistory>().isBusy(loop().uv())) acceptUpTo(kMostAcceptsInTurn);
}

void StreamSocket::acceptUpTo(int most) {
  for (int count = 0; count < most && !isClosing() && !loop().isStopping(); count++) {
    OwnedFd accepted(accept4(descriptor(), nullptr, nullptr, SOCK_CLOEXEC));
    if (!accepted) return;
    announce([&](StreamSocket& client) {
      const int32_t opened = client.open(accepted.get());
      if (opened == 0) accepted.release();
      return opened;
    });
  }
}

void StreamSocket::onConnected(uv_connect_t* request, int status) {
  const std::unique_ptr<uv_connect_t> finished(request);
  auto& self = *static_cast<StreamSocket*>(static_cast<Handle*>(request->handle->data));
  if (self.isClosing()) return;
  if (status == 0) self.onOpened(true);
  self.emit<OnConnect>(status);
}

constexpr bind::Member kStreamSocket[] = {
    bind::method<&StreamSocket::listen>("listen(backlog)"),
    bind::method<&StreamSocket::open>("open(fd)"),
    bind::method<&StreamSocket::acceptWaiting>("acceptWaiting()"),
    StreamSocket::OnConnection::event(),
    StreamSocket::OnConnect::event(),
};

EDDY_MODULE(stream_socket, bind::type<StreamSocket>(kStreamSocket));

}  // namespace eddy
