#pragma once

#include <span>
#include <string>

#include "engine/error.h"
#include "engine/options.h"

namespace eddy {

// `words` come after the program's name. Flags that are not in the table are left for V8.
Result<Options> parseCommandLine(std::span<const std::string> words);

}  // namespace eddy
