#pragma once

namespace eddy {

// The release of Node that Eddy follows. Eddy's own version is the macro EDDY_VERSION.
inline constexpr const char* kNodeVersion = "26.10.0";

}  // namespace eddy
