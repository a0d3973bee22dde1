// Tells lib/ of new work while the JavaScript that asked for it is still on the stack.
#pragma once

#include "engine/realm.h"

namespace eddy {

void noteHandle(Realm& realm, v8::Local<v8::Object> wrapper);
void noteJob(Realm& realm, std::string_view kind);

}  // namespace eddy
