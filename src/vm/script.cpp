#include "engine/bind.h"
#include "loop/source_place.h"
#include "vm/context.h"
#include "vm/origin.h"
#include "vm/watchdog.h"

namespace eddy::vm {
namespace {

using Compiler = v8::ScriptCompiler;

using ShowPlace = bind::Callback<"showPlace(error, place)", void(Value, SourcePlace)>;

// Throws again what `caught` holds, with the line at fault at the top of its stack.
void rethrowWithPlace(Realm& realm, v8::TryCatch& caught) {
  if (!caught.HasCaught() || caught.HasTerminated()) return;
  if (const Value error = caught.Exception(); error->IsObject() && !caught.Message().IsEmpty()) {
    const v8::TryCatch ignored(realm.isolate());
    ShowPlace::callHook(realm, error, placeOf(realm, caught.Message()));
  }
  caught.ReThrow();
}

// The script lies in a field of the wrapper, where the collector sees through it.
class ScriptRecord final : public NativeObject {
 public:
  EDDY_CLASS(ScriptRecord, NativeObject);
  using NativeObject::NativeObject;

  // Returns whether the cached data was rejected.
  Result<std::optional<bool>> compile(v8::Local<v8::String> text, const Origin& origin, Sandbox sandbox) {
    const auto context = contextOf(realm(), sandbox);
    EDDY_TRY(context);
    const v8::Context::Scope inside(*context);
    Compiler::Source source(text, origin.toV8(isolate()), origin.takeCachedData());
    v8::Local<v8::UnboundScript> script;
    if (!Compiler::CompileUnboundScript(isolate(), &source, origin.mode()).ToLocal(&script)) {
      return alreadyThrown();
    }
    wrapper()->SetInternalField(kFrameField, script);
    isCompiled_ = true;
    return wasRejected(source);
  }

  Result<Value> run(Sandbox sandbox, const Limits& limits, bool showsPlace) {
    const auto context = contextOf(realm(), sandbox);
    EDDY_TRY(context);
    const auto script = unbound();
    EDDY_TRY(script);
    return runWithin(realm(), *context, limits, [&] {
      if (!showsPlace) return (*script)->BindToCurrentContext()->Run(*context);
      v8::TryCatch caught(isolate());
      const v8::MaybeLocal<v8::Value> result = (*script)->BindToCurrentContext()->Run(*context);
      if (result.IsEmpty()) rethrowWithPlace(realm(), caught);
      return result;
    });
  }

  Result<OwnedBytes> cachedData() {
    return unbound().transform([](auto script) { return toBytes(Compiler::CreateCodeCache(script)); });
  }

  Result<Js<"string | undefined">> sourceMapUrl() {
    return unbound().transform([](auto script) { return Js<"string | undefined">(script->GetSourceMappingURL()); });
  }

 private:
  Result<v8::Local<v8::UnboundScript>> unbound() {
    if (!isCompiled_) return failure("ERR_INVALID_STATE", "The script is not compiled");
    return wrapper()->GetInternalField(kFrameField).As<v8::UnboundScript>();
  }

  bool isCompiled_ = false;
};

struct CompiledFunction {
  v8::Local<v8::Function> body;
  std::optional<bool> wasRejected;
  std::optional<OwnedBytes> cachedData;
  EDDY_RECORD(body, wasRejected, cachedData)
};

Result<CompiledFunction> compileFunction(Realm& realm, v8::Local<v8::String> text, const Origin& origin,
                                         std::vector<v8::Local<v8::String>> parameters,
                                         std::vector<v8::Local<v8::Object>> scopes, Sandbox sandbox,
                                         bool makesCachedData) {
  const auto context = contextOf(realm, sandbox);
  EDDY_TRY(context);
  const v8::Context::Scope inside(*context);
  Compiler::Source source(text, origin.toV8(realm.isolate()), origin.takeCachedData());
  v8::Local<v8::Function> body;
  if (!Compiler::CompileFunction(*context, &source, parameters.size(), parameters.data(), scopes.size(), scopes.data(),
                                 origin.mode())
           .ToLocal(&body)) {
    if (realm.isolate()->HasPendingException() || realm.isolate()->IsExecutionTerminating()) return alreadyThrown();
    return typeError("ERR_INVALID_ARG_VALUE", "Parameters must be identifiers, and context extensions plain objects");
  }
  CompiledFunction compiled{body, wasRejected(source)};
  if (makesCachedData) compiled.cachedData = toBytes(Compiler::CreateCodeCacheForFunction(body));
  return compiled;
}

constexpr std::array kScriptRecord{bind::constructor<ScriptRecord>(),
                                   bind::method<&ScriptRecord::compile>("compile(text, origin, sandbox)"),
                                   bind::method<&ScriptRecord::run>("run(sandbox, limits, showsPlace)"),
                                   bind::method<&ScriptRecord::cachedData>("cachedData()"),
                                   bind::method<&ScriptRecord::sourceMapUrl>("sourceMapUrl()")};

}  // namespace

EDDY_MODULE(
    script, bind::type<ScriptRecord>(kScriptRecord), ShowPlace::hook(),
    bind::function<&compileFunction>("compileFunction(text, origin, parameters, scopes, sandbox, makesCachedData)"));

}  // namespace eddy::vm
