#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/error.h"
#include "engine/options.h"

namespace eddy {

// A worker inherits its parent's options, unless it has an `execArgv` or a NODE_OPTIONS of its own.
Result<Options> optionsForWorker(const Options& parent, const std::optional<std::vector<std::string>>& execArgv,
                                 const std::optional<std::string>& parentNodeOptions,
                                 const std::optional<std::string>& nodeOptions);

}  // namespace eddy
