#pragma once

#include <functional>
#include <optional>

#include "engine/convert.h"

namespace eddy::vm {

struct Limits {
  std::optional<uint32_t> timeout;  // Milliseconds.
  bool breakOnSigint = false;
  EDDY_RECORD(timeout, breakOnSigint)
};

// Calls `run`, then the microtasks of a context that has its own, and stops them at the limits.
Result<Value> runWithin(Realm& realm, v8::Local<v8::Context> context, const Limits& limits,
                        const std::function<v8::MaybeLocal<v8::Value>()>& run);

}  // namespace eddy::vm
