#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/error.h"
#include "engine/options.h"

namespace eddy {

// `words` come after the program's name, and override `nodeOptions`, the text of NODE_OPTIONS.
// Flags that are neither Eddy's nor Node's are left for V8.
Result<Options> parseCommandLine(std::span<const std::string> words, std::string_view nodeOptions = "");

// Splits at spaces, except within double quotes.
Result<std::vector<std::string>> splitNodeOptions(std::string_view text);

// Every spelling that NODE_OPTIONS accepts.
std::vector<std::string> flagsAllowedInEnvironment();

}  // namespace eddy
