// Threads for blocking work. Each kind has a lane of its own, so that none can starve another.
// The lanes belong to the process, and every realm shares them.
#pragma once

#include "loop/loop.h"

namespace eddy {

enum class Lane : uint8_t { kFiles, kDns, kCpu, kCount };

// Runs `task` on a thread of the lane. Threads start on demand and are never joined.
void runInLane(Lane lane, Task task);

}  // namespace eddy
