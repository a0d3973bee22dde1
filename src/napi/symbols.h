// Reads a shared object's dynamic names without loading it, since loading runs its code.
#pragma once

#include <string_view>

namespace eddy::napi {

// The first name by which `image` shows that it was built on node.h, or nothing. Any bytes may be given.
std::string_view findNodeInternalName(std::string_view image);

}  // namespace eddy::napi
