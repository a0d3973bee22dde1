#include "engine/library.h"

#include <unordered_map>

#include "engine/bind.h"

namespace eddy {
namespace {

class EmbeddedSource final : public v8::String::ExternalOneByteStringResource {
 public:
  explicit EmbeddedSource(std::string_view text) : text_(text) {}
  const char* data() const override { return text_.data(); }
  size_t length() const override { return text_.size(); }

 private:
  std::string_view text_;
};

struct LibraryUse final : RealmState {
  explicit LibraryUse(Realm&) {}

  std::vector<const LibraryFile*> used;
  std::unordered_map<const LibraryFile*, v8::Global<v8::Function>> compiled;
};

// Tools hide the frames whose file starts with "node:".
std::string scriptName(std::string_view id) {
  constexpr std::string_view kPublic = "node/";
  return id.starts_with(kPublic) ? "node:" + std::string(id.substr(kPublic.size()))
                                 : "node:internal/" + std::string(id);
}

Result<Js<"(load: (id: string) => object) => object", v8::Function>> compile(Realm& realm, std::string_view id) {
  const LibraryFile* file = realm.image().find(id);
  if (!file) return notImplemented("lib/" + std::string(id) + ".ts");
  // With no code cache this is the snapshot, and what is compiled now need not be at each start.
  if (file->codeCache.empty()) return compileLibraryFile(realm, *file, true);
  auto& use = realm.state<LibraryUse>();
  use.used.push_back(file);
  const auto ready = use.compiled.extract(file);
  return ready ? ready.mapped().Get(realm.isolate()) : compileLibraryFile(realm, *file, false);
}

Result<v8::Local<v8::Object>> loadNative(Realm& realm, std::string_view id) {
  const v8::Local<v8::Object> exports = bind::loadModule(realm, id.substr(id.find(':') + 1));
  if (exports.IsEmpty()) return notImplemented(id);
  return exports;
}

std::vector<std::string_view> ids(Realm& realm) {
  return realm.image().files | std::views::transform(&LibraryFile::id) | std::ranges::to<std::vector>();
}

}  // namespace

v8::Local<v8::Function> compileLibraryFile(Realm& realm, const LibraryFile& file, bool eagerly) {
  using Compiler = v8::ScriptCompiler;
  const Bytes cache = asBytes(file.codeCache);
  Compiler::Source source(
      v8::String::NewExternalOneByte(realm.isolate(), new EmbeddedSource(file.source)).ToLocalChecked(),
      v8::ScriptOrigin(toJs(realm, scriptName(file.id))),
      cache.empty() ? nullptr : new Compiler::CachedData(cache.data(), static_cast<int>(cache.size())));
  v8::Local<v8::String> parameter = realm.name<"__load">();
  const auto mode = !cache.empty() ? Compiler::kConsumeCodeCache
                    : eagerly      ? Compiler::kEagerCompile
                                   : Compiler::kNoCompileOptions;
  return Compiler::CompileFunction(realm.context(), &source, 1, &parameter, 0, nullptr, mode)
      .FromMaybe(v8::Local<v8::Function>());
}

void compileAhead(Realm& realm, std::span<const LibraryFile* const> files) {
  const v8::HandleScope scope(realm.isolate());
  for (const LibraryFile* file : files) {
    realm.state<LibraryUse>().compiled[file].Reset(realm.isolate(), compileLibraryFile(realm, *file, false));
  }
}

std::vector<const LibraryFile*> filesUsedBy(Realm& realm) { return realm.state<LibraryUse>().used; }

EDDY_MODULE(library, bind::function<&compile>("compile(id)"), bind::function<&loadNative>("loadNative(id)"),
            bind::value<&ids>("ids"));

}  // namespace eddy
