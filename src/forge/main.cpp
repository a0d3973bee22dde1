// The forge runs at build time: eddy-forge PACK IMAGE DECLARATIONS
// It loads the start-up core of lib/ into a snapshot, and makes a code cache for each of the other files.
#include <v8.h>

#include <cstdio>
#include <deque>
#include <fstream>
#include <iterator>
#include <ranges>

#include "engine/bind.h"
#include "engine/library.h"
#include "engine/platform.h"
#include "forge/declarations.h"
#include "inspector/script_stamp.h"

namespace eddy {
namespace {

[[noreturn]] void reportAndExit(Realm& realm, const v8::TryCatch& caught) {
  const v8::String::Utf8Value stack(realm.isolate(), caught.StackTrace(realm.context()).FromMaybe(caught.Exception()));
  const v8::String::Utf8Value file(realm.isolate(), caught.Message()->GetScriptResourceName());
  std::fprintf(stderr, "%s:%d\n%s\n", *file, caught.Message()->GetLineNumber(realm.context()).FromMaybe(0), *stack);
  std::_Exit(1);
}

// The pack holds each file's id and source, each followed by a NUL.
Image readPack(std::string_view pack) {
  std::vector<std::string_view> parts;
  for (const auto part : std::views::split(pack, '\0')) parts.emplace_back(part);
  Image image;
  for (size_t i = 0; i + 1 < parts.size(); i += 2) image.files.push_back({parts[i], parts[i + 1], {}});
  std::ranges::sort(image.files, {}, &LibraryFile::id);
  return image;
}

// core/bootstrap.ts is the loader of the other files, and so is given the native modules' loader.
void bootstrap(Realm& realm) {
  const v8::TryCatch caught(realm.isolate());
  const v8::Local<v8::Context> context = realm.context();
  const auto body = compileLibraryFile(realm, *realm.image().find("core/bootstrap"), true);
  Value loadNative = bind::loadModule(realm, "library")->Get(context, realm.name<"loadNative">()).ToLocalChecked();
  if (body.IsEmpty() || body->Call(context, context->Global(), 1, &loadNative).IsEmpty()) reportAndExit(realm, caught);
}

std::string makeSnapshot(const Image& image) {
  v8::Isolate* isolate = v8::Isolate::Allocate();
  const std::shared_ptr<TaskQueue> tasks = registerIsolate(isolate);
  v8::Isolate::CreateParams parameters;
  parameters.external_references = bind::externalReferences();
  parameters.array_buffer_allocator = v8::ArrayBuffer::Allocator::NewDefaultAllocator();
  auto& creator = *new v8::SnapshotCreator(isolate, parameters);  // The forge ends soon, so nothing is freed.
  {
    const v8::HandleScope scope(isolate);
    creator.SetDefaultContext(v8::Context::New(isolate));
    const v8::Local<v8::Context> context = v8::Context::New(isolate);
    Realm realm(image, isolate, context);
    inspector::reserveContextId(context);
    bootstrap(realm);
    creator.AddContext(context);
  }
  const v8::StartupData blob = creator.CreateBlob(v8::SnapshotCreator::FunctionCodeHandling::kKeep);
  if (!blob.data || !blob.CanBeRehashed()) {
    std::fputs("The snapshot failed, or would fix V8's hash seed\n", stderr);
    std::_Exit(1);
  }
  return {blob.data, static_cast<size_t>(blob.raw_size)};
}

// A code cache fits only isolates that start from the snapshot that it was made with.
std::vector<std::string> makeCodeCaches(const Image& image) {
  Realm realm(image, {});
  std::vector<std::string> caches;
  for (const LibraryFile& file : image.files) {
    const v8::HandleScope scope(realm.isolate());
    const v8::TryCatch caught(realm.isolate());
    const auto body = compileLibraryFile(realm, file, true);
    if (body.IsEmpty()) reportAndExit(realm, caught);
    const std::unique_ptr<v8::ScriptCompiler::CachedData> cache(v8::ScriptCompiler::CreateCodeCacheForFunction(body));
    caches.emplace_back(reinterpret_cast<const char*>(cache->data), cache->length);
  }
  return caches;
}

bool save(const char* path, std::string_view contents) {
  return static_cast<bool>(std::ofstream(path, std::ios::binary) << contents << std::flush);
}

}  // namespace
}  // namespace eddy

int main(int argc, char** argv) {
  using namespace eddy;
  if (argc != 4 || !save(argv[3], declareNativeModules())) return 2;
  std::ifstream input(argv[1], std::ios::binary);
  const std::string pack{std::istreambuf_iterator<char>(input), {}};
  startEngine({});
  Image image = readPack(pack);
  const std::string snapshot = makeSnapshot(image);
  image.snapshot = snapshot;
  const std::vector<std::string> caches = makeCodeCaches(image);
  for (size_t i = 0; i < caches.size(); i++) image.files[i].codeCache = caches[i];
  std::_Exit(save(argv[2], image.write()) ? 0 : 1);
}
