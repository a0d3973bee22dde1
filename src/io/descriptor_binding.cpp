// What lib/ does with a bare descriptor.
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

}  // namespace

EDDY_MODULE(descriptor, bind::function<&descriptorKind>("descriptorKind(fd)"),
            bind::function<&writeDescriptor>("writeDescriptor(fd, data, isLatin1)"));

}  // namespace eddy
