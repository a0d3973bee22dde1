// Compiles the files of lib/ that the image holds.
#pragma once

#include <v8.h>

#include "engine/image.h"
#include "engine/realm.h"

namespace eddy {

// A function that takes `__load` and returns the file's exports. Empty if an exception is pending.
v8::Local<v8::Function> compileLibraryFile(Realm& realm, const LibraryFile& file, bool eagerly);

// Compiles files that the realm is likely to load, and runs none of them.
void compileAhead(Realm& realm, std::span<const LibraryFile* const> files);
// Those that it has loaded since it left the snapshot.
std::vector<const LibraryFile*> filesUsedBy(Realm& realm);

}  // namespace eddy
