// The contexts of `vm`. JavaScript names one by its sandbox: the object that its global forwards to, or
// the global itself if there is none. Each keeps the other alive, and nothing native holds either.
#pragma once

#include <optional>

#include "engine/convert.h"

namespace eddy::vm {

using Sandbox = std::optional<v8::Local<v8::Object>>;

// The main context if `sandbox` is empty.
Result<v8::Local<v8::Context>> contextOf(Realm& realm, Sandbox sandbox);
// Empty for a context that `vm` did not make, or is still making.
Sandbox sandboxOf(v8::Local<v8::Context> context);

// Makes globals that forward to their context's sandbox.
v8::Local<v8::ObjectTemplate> forwardingGlobal(Realm& realm);

}  // namespace eddy::vm
