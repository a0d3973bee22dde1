// The threads that workers run on, each with a realm that serves one worker.
#pragma once

#include <functional>

#include "engine/convert.h"

namespace eddy {

// In megabytes. One that is negative is left to the default.
struct ResourceLimits {
  double maxYoungGenerationSizeMb = -1;
  double maxOldGenerationSizeMb = -1;
  double codeRangeSizeMb = -1;
  double stackSizeMb = -1;
  EDDY_RECORD(maxYoungGenerationSizeMb, maxOldGenerationSizeMb, codeRangeSizeMb, stackSizeMb)

  ResourceLimits withDefaults() const;
  bool operator==(const ResourceLimits&) const = default;
};

using Guest = std::move_only_function<void(Realm&)>;

// Runs `guest` on a thread of its own with a fresh realm, which is freed when it returns.
// Returns 0 or a negative errno.
int hostOnThread(const Image& image, const ResourceLimits& limits, Guest guest);

}  // namespace eddy
