// Keeps compiled code, and other text derived from sources, between runs.
//
// Items are keyed by the source's contents, so an edited file never gets stale code. Code is saved
// late, so that it includes the functions that V8 compiled as they first ran.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <unordered_map>

#include "engine/convert.h"
#include "modules/code_pack.h"

namespace eddy::modules {

class CompileCache final : public RealmState {
 public:
  enum class Kind : uint8_t { kCommonJs, kModule, kStrippedTypes, kExportNames, kLibrary, kCount };

  // What the cache has for one source.
  struct Lookup {
    std::optional<uint64_t> key;                     // Empty if the cache is off.
    v8::ScriptCompiler::CachedData* code = nullptr;  // For a ScriptCompiler::Source, which frees it.
    size_t sourceLength = 0;

    v8::ScriptCompiler::CompileOptions mode() const {
      return code ? v8::ScriptCompiler::kConsumeCodeCache : v8::ScriptCompiler::kNoCompileOptions;
    }
  };

  explicit CompileCache(Realm& realm) : realm_(realm) {}

  // `program` names the pack. A thrifty cache saves nothing for a program that compiles in no time.
  // Returns whether an earlier run has left a pack.
  Result<bool> open(const std::string& folder, std::string_view program, bool isThrifty);
  // For good: cached code has no counters for coverage.
  void disable();
  void save();

  Lookup find(Kind kind, v8::Local<v8::String> source);
  // `compiled` is the function, or the unbound module script, that `lookup` led to.
  void track(const Lookup& lookup, v8::Local<v8::Data> compiled);

  v8::Local<v8::Function> compileLibrary(LibraryFile file);

  std::optional<std::string_view> recall(Kind kind, v8::Local<v8::String> source);
  void remember(Kind kind, v8::Local<v8::String> source, std::string text);

 private:
  struct Code {
    v8::Global<v8::Data> compiled;
    bool isNew;
  };

  void onExit() override { save(); }
  void onStop() override { save(); }
  uint64_t keyOf(Kind kind, v8::Local<v8::String> source) const;
  void keep(uint64_t key, v8::Local<v8::Data> compiled, bool isNew, size_t sourceLength);
  void noteMiss(size_t cost);

  Realm& realm_;
  std::string folder_;
  std::unique_ptr<CodePack> pack_;
  std::unordered_map<uint64_t, Code> code_;
  std::unordered_map<uint64_t, std::string> texts_;
  size_t missed_ = 0;
  size_t worthSaving_ = 1;
  bool isDisabled_ = false;
};

}  // namespace eddy::modules
