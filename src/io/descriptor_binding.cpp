// What lib/ does with a bare descriptor.
#include <sys/uio.h>

#include "engine/bind.h"
#include "io/descriptor.h"
#include "io/outgoing.h"

namespace eddy {
namespace {

using Kind = Js<"'TCP' | 'TTY' | 'UDP' | 'FILE' | 'PIPE' | 'UNKNOWN'">;

const char* kindName(int32_t fd) {
  switch (uv_guess_handle(fd)) {
    case UV_TCP:
      return "TCP";
    case UV_TTY:
      return "TTY";
    case UV_UDP:
      return "UDP";
    case UV_FILE:
      return "FILE";
    case UV_NAMED_PIPE:
      return "PIPE";
    default:
      return "UNKNOWN";
  }
}

Kind descriptorKind(Realm& realm, int32_t fd) { return toJs(realm, kindName(fd)); }

int32_t writeDescriptor(Realm& realm, int32_t fd, Js<"string | ArrayBufferView"> data, bool isLatin1) {
  Outgoing outgoing(realm.isolate());
  const int32_t status = outgoing.add(data, isLatin1);
  return status < 0 ? status : writeFully(fd, outgoing.chunks().front().bytes);
}

// For a pipe or socket, whatever its mode. If it does not take all the text at once, returns how many bytes it took.
std::optional<size_t> writeWithoutWaiting(Realm& realm, int32_t fd, v8::Local<v8::String> text) {
  Outgoing outgoing(realm.isolate());
  if (outgoing.add(text) < 0) return 0;
  const Bytes bytes = outgoing.chunks().front().bytes;
  const iovec part{const_cast<uint8_t*>(bytes.data()), bytes.size()};
  const size_t written = std::max<ssize_t>(pwritev2(fd, &part, 1, -1, RWF_NOWAIT), 0);
  return written == bytes.size() ? std::nullopt : std::optional(written);
}

}  // namespace

EDDY_MODULE(descriptor, bind::function<&descriptorKind>("descriptorKind(fd)"),
            bind::function<&writeWithoutWaiting>("writeWithoutWaiting(fd, text)"),
            bind::function<&writeDescriptor>("writeDescriptor(fd, data, isLatin1)"));

}  // namespace eddy
