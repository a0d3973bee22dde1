#pragma once

#include <span>
#include <string>

#include "engine/error.h"
#include "engine/options.h"

namespace eddy {

// The options of this process, from its command line and NODE_OPTIONS. Puts those of --env-file into the environment.
Result<Options> readLaunchOptions(std::span<const std::string> words);

}  // namespace eddy
