#pragma once

#include <map>
#include <string>
#include <string_view>

#include "engine/error.h"

namespace eddy {

using EnvEntries = std::map<std::string, std::string>;

// The NAME=value lines of a .env file. Other lines are skipped, and the last of a name wins.
EnvEntries parseEnv(std::string_view text);
Result<EnvEntries> readEnvFile(const std::string& path);

}  // namespace eddy
