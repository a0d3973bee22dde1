#pragma once

#include <uv.h>

namespace eddy {

// When the process began, on the clock of uv_hrtime.
inline const uint64_t kStartTime = uv_hrtime();

}  // namespace eddy
