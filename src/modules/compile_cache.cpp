#include "modules/compile_cache.h"

#include <sys/stat.h>

#include <ctime>
#include <deque>

#include "engine/bind.h"
#include "engine/library.h"
#include "io/gate.h"
#include "modules/paths.h"

namespace eddy::modules {
namespace {

using Compiler = v8::ScriptCompiler;
using OnUnsaved = bind::Callback<"onUnsavedCode()", void()>;

constexpr uint64_t kLargestCache = uint64_t{256} << 20;
// Less source than this compiles faster than a pack is written.
constexpr size_t kSmallProgram = 16 << 10;
constexpr uint64_t kLeastEffortGain = 100;
constexpr uint64_t kMostEffort = 4000;

uint64_t threadMilliseconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1000 + time.tv_nsec / 1'000'000;
}

// Differs between builds of Eddy, and with V8's flags.
std::string buildIdentity() {
  struct stat status{};
  stat("/proc/self/exe", &status);
  std::string identity = EDDY_VERSION;
  for (const int64_t part : {status.st_size, status.st_mtime, int64_t{Compiler::CachedDataVersionTag()}}) {
    identity += ' ' + std::to_string(part);
  }
  return identity;
}

Result<bool> openCache(CompileCache& cache, const std::string& folder, std::string_view program, bool isThrifty) {
  return cache.open(folder, program, isThrifty);
}
Result<Js<"(load: (id: string) => object) => object">> compileLibrary(Realm& realm, std::string_view id) {
  const LibraryFile* file = realm.image().find(id);
  if (!file) return notImplemented("lib/" + std::string(id) + ".ts");
  return realm.state<CompileCache>().compileLibrary(*file);
}
void disableCache(CompileCache& cache) { cache.disable(); }
void saveCache(CompileCache& cache) { cache.save(); }

std::optional<std::string_view> recall(CompileCache& cache, CompileCache::Kind kind, v8::Local<v8::String> source) {
  return cache.recall(kind, source);
}
void remember(CompileCache& cache, CompileCache::Kind kind, v8::Local<v8::String> source, std::string text) {
  cache.remember(kind, source, std::move(text));
}

}  // namespace

Result<bool> CompileCache::open(const std::string& folder, std::string_view program, bool isThrifty) {
  EDDY_TRY(gate::admit(gate::Right::kWrite, folder));
  EDDY_TRY(gate::admit(gate::Right::kRead, folder));
  if (!folder.starts_with('/') || folder.contains('\0')) return fileError(-EINVAL, "mkdir", folder.c_str());
  if (const int status = isThrifty ? 0 : makePrivateFolder(folder); status < 0) {
    return fileError(status, "mkdir", folder.c_str());
  }
  if (isDisabled_) return false;
  folder_ = folder;
  worthSaving_ = isThrifty ? kSmallProgram : 1;
  const uint64_t name = hashOf(buildIdentity().append(program));
  pack_ = std::make_unique<CodePack>(childOf(folder, std::to_string(name).append(kPackSuffix)));
  return pack_->effort() > 0;
}

void CompileCache::disable() {
  isDisabled_ = true;
  pack_.reset();
  code_.clear();
}

uint64_t CompileCache::keyOf(Kind kind, v8::Local<v8::String> source) const {
  const v8::String::ValueView view(realm_.isolate(), source);
  const size_t width = view.is_one_byte() ? 1 : 2;
  const void* data = view.is_one_byte() ? static_cast<const void*>(view.data8()) : view.data16();
  return hashOf({static_cast<const char*>(data), view.length() * width}) + 2 * std::to_underlying(kind) + width;
}

CompileCache::Lookup CompileCache::find(Kind kind, v8::Local<v8::String> source) {
  if (!pack_) return {};
  const uint64_t key = keyOf(kind, source);
  const Bytes code = asBytes(pack_->read(key));
  return {key, code.empty() ? nullptr : new Compiler::CachedData(code.data(), static_cast<int>(code.size())),
          static_cast<size_t>(source->Length())};
}

void CompileCache::track(const Lookup& lookup, v8::Local<v8::Data> compiled) {
  if (lookup.key) keep(*lookup.key, compiled, !lookup.code || lookup.code->rejected, lookup.sourceLength);
}

void CompileCache::keep(uint64_t key, v8::Local<v8::Data> compiled, bool isNew, size_t sourceLength) {
  const bool isFirst = code_.try_emplace(key, v8::Global<v8::Data>(realm_.isolate(), compiled), isNew).second;
  if (isNew && isFirst) noteMiss(sourceLength + 1);
}

// A pack belongs to one build, so the file's name is key enough.
v8::Local<v8::Function> CompileCache::compileLibrary(LibraryFile file) {
  if (!pack_) return compileLibraryFile(realm_, file, false);
  const uint64_t key = hashOf(file.id) + 2 * std::to_underlying(Kind::kLibrary);
  file.codeCache = pack_->read(key);
  const v8::Local<v8::Function> body = compileLibraryFile(realm_, file, false);
  if (!body.IsEmpty()) keep(key, body, file.codeCache.empty(), file.source.size());
  return body;
}

std::optional<std::string_view> CompileCache::recall(Kind kind, v8::Local<v8::String> source) {
  const std::string_view text = pack_ ? pack_->read(keyOf(kind, source)) : "";
  return text.empty() ? std::nullopt : std::optional(text);
}

void CompileCache::remember(Kind kind, v8::Local<v8::String> source, std::string text) {
  if (!pack_) return;
  texts_[keyOf(kind, source)] = std::move(text);
  noteMiss(kSmallProgram);
}

void CompileCache::noteMiss(size_t cost) {
  const bool wasWorthSaving = missed_ >= worthSaving_;
  missed_ += cost;
  if (!wasWorthSaving && missed_ >= worthSaving_) OnUnsaved::callHook(realm_);
}

void CompileCache::save() {
  if (!pack_) return;
  // A run that did far more than the one that wrote the pack has compiled functions that the pack lacks.
  const uint64_t effort = std::min(threadMilliseconds(), kMostEffort);
  const bool renewsAll = pack_->effort() > 0 && effort > 2 * pack_->effort() + kLeastEffortGain && !code_.empty();
  if (missed_ < worthSaving_ && !renewsAll) return;
  missed_ = 0;
  const auto code = std::exchange(code_, {});
  const auto texts = std::exchange(texts_, {});
  if (!gate::admit(gate::Right::kWrite, folder_) || makePrivateFolder(folder_) < 0) return;

  const v8::HandleScope scope(realm_.isolate());
  std::deque<std::unique_ptr<Compiler::CachedData>> serialized;
  std::vector<CodePack::Item> items;
  for (const auto& [key, each] : code) {
    if (!each.isNew && !renewsAll) continue;
    const v8::Local<v8::Data> compiled = each.compiled.Get(realm_.isolate());
    const auto& data = serialized.emplace_back(compiled->IsValue()
                                                   ? Compiler::CreateCodeCacheForFunction(compiled.As<v8::Function>())
                                                   : Compiler::CreateCodeCache(compiled.As<v8::UnboundModuleScript>()));
    if (data) items.push_back({key, asText({data->data, static_cast<size_t>(data->length)})});
  }
  for (const auto& [key, text] : texts) items.push_back({key, text});
  const uint64_t recorded = renewsAll || pack_->effort() == 0 ? std::max<uint64_t>(effort, 1) : pack_->effort();
  if (pack_->write(items, recorded)) trimPacks(folder_, kLargestCache);
}

EDDY_MODULE(compile_cache, bind::function<&openCache>("openCache(folder, program, isThrifty)"),
            bind::function<&compileLibrary>("compileLibrary(id)"), bind::function<&disableCache>("disableCache()"),
            bind::function<&saveCache>("saveCache()"), bind::function<&recall>("recall(kind, source)"),
            bind::function<&remember>("remember(kind, source, text)"),
            bind::constant<CompileCache::Kind::kStrippedTypes>("kStrippedTypes"),
            bind::constant<CompileCache::Kind::kExportNames>("kExportNames"), OnUnsaved::hook());

}  // namespace eddy::modules
