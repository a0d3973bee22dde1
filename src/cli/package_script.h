#pragma once

#include <span>
#include <string>

#include "engine/error.h"

namespace eddy {

// Replaces the process with a shell that runs a script of the nearest package.json. Returns only why it could not.
Error runPackageScript(const std::string& name, std::span<const std::string> arguments);

}  // namespace eddy
