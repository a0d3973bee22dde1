#pragma once

#include <v8.h>

namespace eddy::inspector {

// V8 stamps each script with the debug id of its context as it first runs, and lists no unstamped script to a
// debugger. This gives a bare context the id that its Agent will, so that the snapshot holds it, and no realm needs
// an Agent until a client comes.
void reserveContextId(v8::Local<v8::Context> context);

}  // namespace eddy::inspector
