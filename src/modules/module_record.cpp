// An ES module as V8 has it, for the loader and for `vm`. JavaScript extends the class, and answers
// for its dependencies, its `import.meta` and, if it has no source, its evaluation.
#include <unordered_map>
#include <unordered_set>

#include "engine/bind.h"
#include "loop/source_place.h"
#include "modules/compile_cache.h"
#include "vm/context.h"
#include "vm/origin.h"
#include "vm/watchdog.h"

namespace eddy::modules {
namespace {

using Compiler = v8::ScriptCompiler;
using Module = v8::Local<v8::Module>;
using Context = v8::Local<v8::Context>;
using Attributes = Js<"Record<string, string>", v8::Object>;
using String = v8::Local<v8::String>;

using Dependency = bind::Callback<"dependency(index)", Js<"ModuleRecord">(uint32_t)>;
using SourceObject = bind::Callback<"sourceObject(index)", v8::Local<v8::Object>(uint32_t)>;
using FillMeta = bind::Callback<"fillMeta(meta)", void(v8::Local<v8::Object>)>;
using FillExports = bind::Callback<"fillExports()", void()>;
using Import =
    bind::Callback<"importDynamically(specifier, attributes, wantsSource, referrer, importer, sandbox)",
                   v8::Local<v8::Promise>(String, Attributes, bool, Value, Js<"symbol | undefined">, vm::Sandbox)>;

class ModuleRecord;

// V8 hands its callbacks a module, and has no room in it for a pointer.
struct Records final : RealmState {
  explicit Records(Realm&) {}
  std::unordered_multimap<int, ModuleRecord*> byHash;
};

struct ModuleRequest {
  String specifier;
  Attributes attributes;
  bool wantsSource;
  EDDY_RECORD(specifier, attributes, wantsSource)
};

// V8 lists keys and values flat, with `stride` slots to each pair.
Attributes toAttributes(v8::Isolate* isolate, v8::Local<v8::FixedArray> list, int stride) {
  v8::LocalVector<v8::Name> keys(isolate);
  v8::LocalVector<v8::Value> values(isolate);
  for (int i = 0; i < list->Length(); i += stride) {
    keys.push_back(list->Get(i).As<v8::Name>());
    values.push_back(list->Get(i + 1).As<v8::Value>());
  }
  return v8::Object::New(isolate, v8::Null(isolate), keys.data(), values.data(), keys.size());
}

class ModuleRecord final : public NativeObject {
 public:
  EDDY_CLASS(ModuleRecord, NativeObject);
  explicit ModuleRecord(Realm& realm) : NativeObject(realm), records_(realm.state<Records>()) {}

  ~ModuleRecord() override {
    const auto [first, last] = records_.byHash.equal_range(hash_);
    const auto own = std::find_if(first, last, [this](const auto& entry) { return entry.second == this; });
    if (own != last) records_.byHash.erase(own);
  }

  // For the loader: in the main context, through the compile cache.
  Result<void> compile(String text, String url) {
    auto& cache = realm().state<CompileCache>();
    const CompileCache::Lookup lookup = cache.find(CompileCache::Kind::kModule, text);
    Compiler::Source source(text, vm::Origin{url}.toV8(isolate(), true), lookup.code);
    EDDY_TRY(adopt(Compiler::CompileModule(isolate(), &source, lookup.mode())));
    cache.track(lookup, module()->GetUnboundModuleScript());
    return {};
  }

  // Returns whether the cached data was rejected.
  Result<std::optional<bool>> compileIn(vm::Sandbox sandbox, String text, const vm::Origin& origin) {
    const auto context = vm::contextOf(realm(), sandbox);
    EDDY_TRY(context);
    const v8::Context::Scope inside(*context);
    Compiler::Source source(text, origin.toV8(isolate(), true), origin.takeCachedData());
    EDDY_TRY(adopt(Compiler::CompileModule(isolate(), &source, origin.mode())));
    return vm::wasRejected(source);
  }

  Result<void> synthesize(String name, const std::vector<String>& exportNames) {
    std::unordered_set<std::string> seen;
    std::vector<String> distinct;
    for (const String each : exportNames) {
      if (std::string text; fromJs(realm(), each, text) && seen.insert(text).second) distinct.push_back(each);
    }
    return adopt(v8::Module::CreateSyntheticModule(isolate(), name, {distinct.data(), distinct.size()}, evaluateSteps));
  }

  std::vector<ModuleRequest> requests() {
    std::vector<ModuleRequest> all;
    if (!hasSource()) return all;
    const v8::Local<v8::FixedArray> list = module()->GetModuleRequests();
    all.reserve(list->Length());
    for (int i = 0; i < list->Length(); i++) {
      const auto request = list->Get(i).As<v8::ModuleRequest>();
      all.push_back({request->GetSpecifier(), toAttributes(isolate(), request->GetImportAttributes(), 3),
                     request->GetPhase() == v8::ModuleImportPhase::kSource});
    }
    return all;
  }

  Result<void> instantiate(vm::Sandbox sandbox) {
    const auto context = vm::contextOf(realm(), sandbox);
    EDDY_TRY(context);
    if (!isMade() || status() == v8::Module::kInstantiating) return wrongStatus();
    if (status() != v8::Module::kUninstantiated) return {};
    if (module()->InstantiateModule(*context, findDependency, findSource).IsNothing()) return alreadyThrown();
    return {};
  }

  Result<Js<"Promise<void>">> evaluate(vm::Sandbox sandbox, std::optional<vm::Limits> limits) {
    const auto context = vm::contextOf(realm(), sandbox);
    EDDY_TRY(context);
    if (!isLinked() || status() == v8::Module::kEvaluating) return wrongStatus();
    const auto run = [&] { return module()->Evaluate(*context); };
    const Result<Value> promise = vm::runWithin(realm(), *context, limits.value_or(vm::Limits{}), run);
    v8::MicrotaskQueue* queue = (*context)->GetMicrotaskQueue();
    if (!promise || queue == realm().context()->GetMicrotaskQueue()) return promise;
    // Awaiting a promise of that context from outside would wait on a queue that nothing is going to run.
    v8::Local<v8::Promise::Resolver> outer;
    if (!v8::Promise::Resolver::New(realm().context()).ToLocal(&outer) ||
        outer->Resolve(realm().context(), *promise).IsNothing()) {
      return alreadyThrown();
    }
    queue->PerformCheckpoint(isolate());
    return outer->GetPromise();
  }

  Result<void> setExport(String name, Value value) {
    if (!isLinked() || hasSource()) return wrongStatus();
    if (module()->SetSyntheticModuleExport(isolate(), name, value).IsNothing()) return alreadyThrown();
    return {};
  }

  Result<Js<"Record<string, unknown>">> moduleNamespace() {
    if (!isLinked()) return wrongStatus();
    return module()->GetModuleNamespace();
  }

  int32_t status() { return isMade() ? module()->GetStatus() : v8::Module::kUninstantiated; }
  Value error() {
    return status() == v8::Module::kErrored ? module()->GetException() : v8::Undefined(isolate()).As<v8::Value>();
  }
  bool hasTopLevelAwait() { return hasSource() && module()->HasTopLevelAwait(); }
  bool isGraphAsync() { return isLinked() && module()->IsGraphAsync(); }

  Result<OwnedBytes> cachedData() {
    if (!hasSource() || status() >= v8::Module::kEvaluating) return wrongStatus();
    return vm::toBytes(Compiler::CreateCodeCache(module()->GetUnboundModuleScript()));
  }

  Result<Js<"string | undefined">> sourceMapUrl() {
    if (!hasSource() || status() >= v8::Module::kEvaluating) return wrongStatus();
    return module()->GetUnboundModuleScript()->GetSourceMappingURL();
  }

  // Where this module and its dependencies wait at the top level.
  std::vector<SourcePlace> stalledAwaits() {
    std::vector<SourcePlace> places;
    if (!hasSource() || !isLinked()) return places;
    const auto stalled = module()->GetStalledTopLevelAwaitMessages(isolate());
    for (const auto message : stalled.second) places.push_back(placeOf(realm(), message));
    return places;
  }

  static void fillMeta(Context, Module module, v8::Local<v8::Object> meta) {
    if (const ModuleRecord* record = of(module)) FillMeta::callMethod(record->realm(), record->wrapper(), meta);
  }

 private:
  static Failure wrongStatus() { return failure("ERR_VM_MODULE_STATUS", "The module's status does not allow this"); }

  // The module lies in a field of the wrapper, where the collector sees through it.
  Module module() const { return wrapper()->GetInternalField(kFrameField).As<v8::Module>(); }
  bool isMade() const { return hash_ != 0; }
  bool hasSource() const { return isMade() && module()->IsSourceTextModule(); }
  bool isLinked() { return status() >= v8::Module::kInstantiated; }

  Result<void> adopt(v8::MaybeLocal<v8::Module> made) {
    Module module;
    if (!made.ToLocal(&module)) return alreadyThrown();
    if (isMade()) return wrongStatus();
    wrapper()->SetInternalField(kFrameField, module);
    hash_ = module->GetIdentityHash();
    records_.byHash.emplace(hash_, this);
    return {};
  }

  // Throws if JavaScript has let the record go.
  static ModuleRecord* of(Module module) {
    Realm& realm = Realm::of(v8::Isolate::GetCurrent());
    const auto [first, last] = realm.state<Records>().byHash.equal_range(module->GetIdentityHash());
    const auto found = std::find_if(first, last, [&](const auto& entry) { return entry.second->module() == module; });
    if (found != last) return found->second;
    realm.throwError(wrongStatus().error());
    return nullptr;
  }

  static v8::MaybeLocal<v8::Module> findDependency(Context, size_t index, Module referrer) {
    const ModuleRecord* record = of(referrer);
    const Value answer = record ? Dependency::callMethod(record->realm(), record->wrapper(), index) : Value();
    if (answer.IsEmpty()) return {};
    ModuleRecord* dependency = nullptr;
    if (fromJs(record->realm(), answer, dependency) && dependency->isMade()) return dependency->module();
    record->realm().throwError(wrongStatus().error());
    return {};
  }

  static v8::MaybeLocal<v8::Object> findSource(Context, size_t index, Module referrer) {
    const ModuleRecord* record = of(referrer);
    const Value answer = record ? SourceObject::callMethod(record->realm(), record->wrapper(), index) : Value();
    if (answer.IsEmpty()) return {};
    if (answer->IsObject()) return answer.As<v8::Object>();
    record->realm().throwError(wrongStatus().error());
    return {};
  }

  static v8::MaybeLocal<v8::Value> evaluateSteps(Context context, Module module) {
    const ModuleRecord* record = of(module);
    v8::Local<v8::Promise::Resolver> resolver;
    if (!record || FillExports::callMethod(record->realm(), record->wrapper()).IsEmpty() ||
        !v8::Promise::Resolver::New(context).ToLocal(&resolver) ||
        resolver->Resolve(context, v8::Undefined(record->isolate())).IsNothing()) {
      return {};
    }
    return resolver->GetPromise();
  }

  Records& records_;
  int hash_ = 0;
};

v8::MaybeLocal<v8::Promise> importInPhase(Context context, v8::Local<v8::Data> hostOptions, Value referrer,
                                          String specifier, v8::ModuleImportPhase phase,
                                          v8::Local<v8::FixedArray> attributes) {
  v8::Isolate* isolate = v8::Isolate::GetCurrent();
  const auto options = hostOptions.As<v8::FixedArray>();
  const Value importer = options->Length() == 1 ? options->Get(0).As<v8::Value>() : Value(v8::Undefined(isolate));
  const Value promise =
      Import::callHook(Realm::of(isolate), specifier, toAttributes(isolate, attributes, 2),
                       phase == v8::ModuleImportPhase::kSource, referrer, importer, vm::sandboxOf(context));
  if (promise.IsEmpty() || !promise->IsPromise()) return {};
  if (context == Realm::of(isolate).context()) return promise.As<v8::Promise>();
  v8::Local<v8::Promise::Resolver> own;  // Code gets a promise of its own context.
  if (!v8::Promise::Resolver::New(context).ToLocal(&own) || own->Resolve(context, promise).IsNothing()) return {};
  return own->GetPromise();
}

void answerImports(Realm& realm) {
  realm.isolate()->SetHostInitializeImportMetaObjectCallback(ModuleRecord::fillMeta);
  realm.isolate()->SetHostImportModuleWithPhaseDynamicallyCallback(importInPhase);
  realm.isolate()->SetHostImportModuleDynamicallyCallback([](Context context, v8::Local<v8::Data> options,
                                                             Value referrer, String specifier,
                                                             v8::Local<v8::FixedArray> list) {
    return importInPhase(context, options, referrer, specifier, v8::ModuleImportPhase::kEvaluation, list);
  });
}

constexpr std::array kModuleRecord{bind::constructor<ModuleRecord>(),
                                   bind::method<&ModuleRecord::compile>("compile(text, url)"),
                                   bind::method<&ModuleRecord::compileIn>("compileIn(sandbox, text, origin)"),
                                   bind::method<&ModuleRecord::synthesize>("synthesize(name, exportNames)"),
                                   bind::method<&ModuleRecord::requests>("requests()"),
                                   bind::method<&ModuleRecord::instantiate>("instantiate(sandbox)"),
                                   bind::method<&ModuleRecord::evaluate>("evaluate(sandbox, limits)"),
                                   bind::method<&ModuleRecord::setExport>("setExport(name, value)"),
                                   bind::method<&ModuleRecord::moduleNamespace>("namespace()"),
                                   bind::method<&ModuleRecord::status>("status()"),
                                   bind::method<&ModuleRecord::error>("error()"),
                                   bind::method<&ModuleRecord::hasTopLevelAwait>("hasTopLevelAwait()"),
                                   bind::method<&ModuleRecord::isGraphAsync>("isGraphAsync()"),
                                   bind::method<&ModuleRecord::cachedData>("cachedData()"),
                                   bind::method<&ModuleRecord::sourceMapUrl>("sourceMapUrl()"),
                                   bind::method<&ModuleRecord::stalledAwaits>("stalledAwaits()"),
                                   Dependency::event(),
                                   SourceObject::event(),
                                   FillMeta::event(),
                                   FillExports::event()};

}  // namespace

EDDY_MODULE(module_record, bind::type<ModuleRecord>(kModuleRecord), bind::function<&answerImports>("answerImports()"),
            bind::constant<v8::Module::kUninstantiated>("kUnlinked"),
            bind::constant<v8::Module::kInstantiated>("kLinked"),
            bind::constant<v8::Module::kEvaluating>("kEvaluating"),
            bind::constant<v8::Module::kEvaluated>("kEvaluated"), bind::constant<v8::Module::kErrored>("kErrored"),
            Import::hook());

}  // namespace eddy::modules
