// What any thread can tell of a realm, and how it asks that realm for the rest.
#pragma once

#include <string>

#include "loop/loop.h"

namespace eddy::doctor {

const char* phaseName(Phase phase);
// The state of the pool, as a JSON array.
std::string describeLanes();
// The binding that the realm is inside, as "module.function", or "" if it is in V8.
std::string runningBinding(const Realm& realm);

// For the main loop: runs `task` once on its thread, as soon as its JavaScript can be interrupted or has returned.
void interject(Loop& loop, Task task);

}  // namespace eddy::doctor
