// Compiles the files of lib/ that the image holds.
#pragma once

#include <v8.h>

#include "engine/image.h"
#include "engine/realm.h"

namespace eddy {

// A function that takes `__load` and returns the file's exports. Empty if an exception is pending.
v8::Local<v8::Function> compileLibraryFile(Realm& realm, const LibraryFile& file, bool eagerly);

}  // namespace eddy
