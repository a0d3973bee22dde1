// What scripts, functions and modules share: where their source came from.
#pragma once

#include <memory>
#include <optional>

#include "engine/convert.h"

namespace eddy::vm {

struct Origin {
  v8::Local<v8::String> filename;
  int32_t lineOffset = 0;
  int32_t columnOffset = 0;
  // Tells `import()` whom to ask. Without it, the main loader answers.
  std::optional<v8::Local<v8::Symbol>> importer;
  std::optional<SharedBytes> cachedData;
  EDDY_RECORD(filename, lineOffset, columnOffset, importer, cachedData)

  v8::ScriptOrigin toV8(v8::Isolate* isolate, bool isModule = false) const;
  // For a ScriptCompiler::Source, which frees it. Null if there is none.
  v8::ScriptCompiler::CachedData* takeCachedData() const;
  v8::ScriptCompiler::CompileOptions mode() const;
};

// Empty if the source had no cached data.
std::optional<bool> wasRejected(const v8::ScriptCompiler::Source& source);
// Frees `data`, which may be null.
OwnedBytes toBytes(v8::ScriptCompiler::CachedData* data);

}  // namespace eddy::vm
