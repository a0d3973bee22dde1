// Runs a program while this thread waits, with no event loop.
#pragma once

#include "child/launch.h"
#include "engine/bytes.h"

namespace eddy {

struct RunLimits {
  double timeout = 0;  // In milliseconds. 0 is for ever.
  double maxOutput = 0;
  int32_t killSignal = 0;
};

struct RunResult {
  int32_t status = 0;  // The first thing that went wrong, as a negative errno.
  pid_t pid = 0;       // 0 if it never started.
  Ending ending;
  std::vector<std::optional<OwnedBytes>> output;  // For each pipe but the first, which takes `input`.
};

RunResult runToEnd(const Command& command, Bytes input, const RunLimits& limits);

}  // namespace eddy
