// Landlock: the kernel's own check of the file rules, which holds native code too. Linux only.
#pragma once

#include "io/owned_fd.h"

namespace eddy::landlock {

// The kernel knows files, not names. It can be given those that a grant matches now, or else the folder above,
// so that the granted name itself can be made, removed and replaced. That leaves the rest to the gate.
enum class Fit : uint8_t { kNarrow, kWide };

// The gate's present rules, and the system files that programs need to start. -1 if there is nothing to
// restrict or the kernel lacks Landlock; another negative number is an errno.
OwnedFd makeRuleset(Fit fit);

// Holds this thread, and all that it starts, to the ruleset. Safe between clone and exec. False sets errno.
bool enter(const OwnedFd& ruleset);

}  // namespace eddy::landlock
