#pragma once

#include <string>

namespace eddy {

// The TypeScript declarations of every native module.
std::string declareNativeModules();

}  // namespace eddy
