#pragma once

#include "engine/realm.h"

namespace eddy {

// Has async_hooks and v8.promiseHooks see the promises of a new context, for as long as it lives.
void followPromiseHooks(Realm& realm, v8::Local<v8::Context> context);

}  // namespace eddy
