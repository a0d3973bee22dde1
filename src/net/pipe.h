#pragma once

#include "engine/convert.h"
#include "io/owned_fd.h"

namespace eddy {

// A Pipe over one end of a socket pair. The realm closes it even if there is no wrapper to return.
Js<"Pipe"> wrapSocket(Realm& realm, OwnedFd socket);

}  // namespace eddy
