// Native modules as constant tables. The V8 functions, the snapshot's external references and the
// TypeScript declarations are all read from these, so they cannot disagree. bind.h makes the rows.
#pragma once

#include <v8.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace eddy {

class Realm;
struct ClassInfo;

// A TypeScript type. Each '%' in `pattern` stands for the next of `parts`; "%..." for all that are left, as
// a list; "%|" for them as a union. With `fieldNames` it is an object type whose fields are the parts.
struct TsType {
  const char* pattern = nullptr;
  std::span<const TsType* const> parts = {};
  const char* fieldNames = nullptr;
  bool optional = false;
};

namespace bind {

struct Member {
  enum class Kind : uint8_t {
    kFunction,
    kJob,  // A function whose last argument is a callback for the result.
    kConstructor,
    kEvent,  // A method that JavaScript defines and native code calls.
    kHook,   // The same for a whole realm.
    kClass,
    kValue,
    kShared,
  };

  Kind kind;
  const char* signature;  // "listen(ip, port)"
  v8::FunctionCallback callback = nullptr;
  const TsType* result = nullptr;
  std::span<const TsType* const> parameters = {};  // Null for one that JavaScript does not pass.
  v8::Local<v8::Value> (*value)(Realm&) = nullptr;
  const ClassInfo* type = nullptr;
  const Member* members = nullptr;
  size_t memberCount = 0;

  constexpr std::span<const Member> children() const { return {members, memberCount}; }
};

struct Module {
  const char* name;
  std::span<const Member> members;
};

// Sorted by name.
const std::vector<Module>& allModules();
const intptr_t* externalReferences();

// The exports of `native:<name>`, made on first use. Empty if there is no such module.
v8::Local<v8::Object> loadModule(Realm& realm, std::string_view name);
// A wrapper of that class with no object attached. Empty if an exception is pending.
v8::Local<v8::Object> newWrapper(Realm& realm, v8::Local<v8::Function> constructor);
v8::Local<v8::Function> constructorOf(Realm& realm, const ClassInfo& type);
// The object on which lib/ sets every module's hooks.
v8::Local<v8::Object> hooks(Realm& realm);
// The typed array that a `shared` row names, made on first use.
v8::Local<v8::Float64Array> sharedArray(Realm& realm, const char* fieldNames);

// "kTicksQueued" for "ticksQueued".
std::string indexName(std::string_view field);
// "a" and "b" of "a, b".
std::vector<std::string_view> splitNames(std::string_view names);

}  // namespace bind
}  // namespace eddy

// Defines `native:<name>`. The linker gathers the modules, so there is no list to keep. One in a file.
#define EDDY_MODULE(name, ...)                                       \
  static constexpr eddy::bind::Member kModuleRows[] = {__VA_ARGS__}; \
  [[gnu::used, gnu::retain, gnu::section("eddy_modules")]] alignas(  \
      void*) static constexpr eddy::bind::Module kModule {           \
    #name, kModuleRows                                               \
  }
