#pragma once

#include "engine/error.h"
#include "engine/options.h"

namespace eddy::permission {

// Puts the flags of the permission model into force. Call it before any thread starts, since Landlock holds
// only those that start later.
Result<void> start(const Options& options);

}  // namespace eddy::permission
