// The gate that every path, address and spawn passes before the system sees it. It allows everything
// until the permission model gives it rules. Any thread may ask.
#pragma once

#include <cstdint>
#include <string_view>

#include "engine/error.h"

namespace eddy::gate {

enum class Right : uint8_t { kRead, kWrite, kNetwork, kSpawn, kWorker, kAddon, kInspector, kCount };

// `resource` is a path, "host:port", or a program. The caller then acts on those same bytes.
Result<void> admit(Right right, std::string_view resource);

}  // namespace eddy::gate
