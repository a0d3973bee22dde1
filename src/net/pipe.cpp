// A Unix socket, or one end of a pipe.
#include "net/pipe.h"

#include "io/gate.h"
#include "net/stream_socket.h"

namespace eddy {
namespace {

class Pipe final : public UvHandle<uv_pipe_t, StreamSocket> {
 public:
  EDDY_CLASS(Pipe, StreamSocket);

  Pipe(Realm& realm, bool isServer) : UvHandle(realm, isServer ? "PIPESERVERWRAP" : "PIPEWRAP") {
    uv_pipe_init(loop().uv(), uv(), 0);
    useStream(uv());
  }

  int32_t open(int32_t fd) override {
    const int status = uv_pipe_open(uv(), fd);
    mayListen_ = status == 0;
    if (status == 0) onOpened(false);
    return status;
  }

  // A name that starts with NUL is abstract. Closing removes the file of any other.
  Result<int32_t> bind(std::string_view path) {
    EDDY_TRY(gate::admitSocketPath(path, true));
    mayListen_ = true;
    return uv_pipe_bind2(uv(), path.data(), path.size(), UV_PIPE_NO_TRUNCATE);
  }

  Result<int32_t> connect(std::string_view path) {
    EDDY_TRY(gate::admitSocketPath(path, false));
    return connectWith([&](uv_connect_t* request, uv_connect_cb done) {
      return uv_pipe_connect2(request, uv(), path.data(), path.size(), UV_PIPE_NO_TRUNCATE, done);
    });
  }

  int32_t openToAll(bool readable, bool writable) {
    return uv_pipe_chmod(uv(), (readable ? UV_READABLE : 0) | (writable ? UV_WRITABLE : 0));
  }

 private:
  StreamSocket* makeClient() override { return makeWrapped<Pipe>(); }
};

constexpr bind::Member kPipe[] = {
    bind::constructor<Pipe, bool>("(isServer)"),
    bind::method<&Pipe::bind>("bind(path)"),
    bind::method<&Pipe::connect>("connect(path)"),
    bind::method<&Pipe::openToAll>("openToAll(readable, writable)"),
};

}  // namespace

Js<"Pipe"> wrapSocket(Realm& realm, OwnedFd socket) {
  auto pipe = std::make_unique<Pipe>(realm, false);
  if (pipe->open(socket.get()) == 0) socket.release();
  return toJs(realm, std::move(pipe));
}

EDDY_MODULE(pipe, bind::type<Pipe>(kPipe));

}  // namespace eddy
