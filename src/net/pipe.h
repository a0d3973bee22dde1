#pragma once

#include "engine/convert.h"
#include "io/descriptor.h"

namespace eddy {

// A Pipe over one end of a socket pair. The realm closes it even if there is no wrapper to return.
Js<"Pipe"> wrapSocket(Realm& realm, Descriptor socket);

}  // namespace eddy
