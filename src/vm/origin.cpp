#include "vm/origin.h"

namespace eddy::vm {

using Compiler = v8::ScriptCompiler;

v8::ScriptOrigin Origin::toV8(v8::Isolate* isolate, bool isModule) const {
  v8::Local<v8::PrimitiveArray> hostOptions;
  if (importer) {
    hostOptions = v8::PrimitiveArray::New(isolate, 1);
    hostOptions->Set(isolate, 0, *importer);
  }
  return {filename, lineOffset, columnOffset, true, -1, {}, false, false, isModule, hostOptions};
}

Compiler::CachedData* Origin::takeCachedData() const {
  if (!cachedData) return nullptr;
  return new Compiler::CachedData(cachedData->bytes.data(),
                                  static_cast<int>(std::min<size_t>(cachedData->bytes.size(), INT32_MAX)));
}

Compiler::CompileOptions Origin::mode() const {
  return cachedData ? Compiler::kConsumeCodeCache : Compiler::kNoCompileOptions;
}

std::optional<bool> wasRejected(const Compiler::Source& source) {
  return source.GetCachedData() ? std::optional(source.GetCachedData()->rejected) : std::nullopt;
}

OwnedBytes toBytes(Compiler::CachedData* data) {
  const std::unique_ptr<Compiler::CachedData> owner(data);
  OwnedBytes bytes;
  if (data && bytes.resize(data->length)) std::copy_n(data->data, data->length, bytes.data());
  return bytes;
}

}  // namespace eddy::vm
