#pragma once

#include "engine/bind.h"

namespace eddy {

// Which thread a realm runs on. A worker's is filled in before its program starts.
struct ThreadIdentity {
  double threadId;           // 0 for the main thread.
  double tracksDescriptors;  // Files left open are closed when the thread ends.
  EDDY_RECORD(threadId, tracksDescriptors)
};

bool isMainThread(Realm& realm);

}  // namespace eddy
