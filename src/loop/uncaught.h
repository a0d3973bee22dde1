#pragma once

#include "engine/realm.h"

namespace eddy {

// Sends uncaught exceptions and unhandled rejections to lib/process.
void watchUncaughtErrors(Realm& realm);

}  // namespace eddy
