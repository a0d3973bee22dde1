// Reads and compiles CommonJS.
#include <simdutf.h>

#include "engine/bind.h"
#include "modules/compile_cache.h"
#include "modules/file_tree.h"
#include "vm/origin.h"

namespace eddy::modules {
namespace {

// V8 keeps each source for good. Outside its heap, one is never copied or scanned.
class AsciiSource final : public v8::String::ExternalOneByteStringResource {
 public:
  explicit AsciiSource(std::string text) : text_(std::move(text)) {}
  const char* data() const override { return text_.data(); }
  size_t length() const override { return text_.size(); }

 private:
  std::string text_;
};

Result<Js<"string">> readText(Realm& realm, const std::string& path) {
  Result<std::string> text = readWholeFile(path);
  EDDY_TRY(text);
  if (text->starts_with("\xEF\xBB\xBF")) text->erase(0, 3);
  if (text->empty() || text->size() > v8::String::kMaxLength || !simdutf::validate_ascii(text->data(), text->size())) {
    return toJs(realm, *text);
  }
  return v8::String::NewExternalOneByte(realm.isolate(), new AsciiSource(*std::move(text))).ToLocalChecked();
}

Result<Js<"ArrayBuffer">> readBytes(Realm& realm, const std::string& path) {
  return readWholeFile(path).transform([&](const std::string& bytes) { return toJs(realm, asBytes(bytes)); });
}

Result<Js<"(...args: unknown[]) => unknown">> compileCommonJs(Realm& realm, v8::Local<v8::String> text,
                                                              v8::Local<v8::String> filename) {
  auto& cache = realm.state<CompileCache>();
  const CompileCache::Lookup lookup = cache.find(CompileCache::Kind::kCommonJs, text);
  v8::ScriptCompiler::Source source(text, vm::Origin{filename}.toV8(realm.isolate()), lookup.code);
  std::array parameters{realm.name<"exports">(), realm.name<"require">(), realm.name<"module">(),
                        realm.name<"__filename">(), realm.name<"__dirname">()};
  v8::Local<v8::Function> body;
  if (!v8::ScriptCompiler::CompileFunction(realm.context(), &source, parameters.size(), parameters.data(), 0, nullptr,
                                           lookup.mode())
           .ToLocal(&body)) {
    return alreadyThrown();
  }
  cache.track(lookup, body);
  return body;
}

using OnGeneratedCode = bind::Callback<"onGeneratedCode(source)", void(v8::Local<v8::String>)>;

// V8 asks this hook about `eval` only in a context that forbids it.
void reportGeneratedCode(Realm& realm, bool isWanted) {
  if ((!isWanted && realm.context()->IsCodeGenerationFromStringsAllowed()) ||
      std::ranges::contains(realm.options().engineFlags, "--disallow-code-generation-from-strings")) {
    return;
  }
  realm.context()->AllowCodeGenerationFromStrings(!isWanted);
  realm.isolate()->SetModifyCodeGenerationFromStringsCallback([](v8::Local<v8::Context> context, Value source, bool) {
    Realm& current = Realm::of(v8::Isolate::GetCurrent());
    const bool isAllowed = context == current.context() || !source->IsString();
    const v8::TryCatch ignored(current.isolate());
    if (isAllowed && source->IsString()) OnGeneratedCode::callHook(current, source.As<v8::String>());
    return v8::ModifyCodeGenerationFromStringsResult{isAllowed};
  });
}

Js<"string | undefined"> sourceMapUrlOf(Realm& realm, v8::Local<v8::Function> function) {
  const Value url = function->GetScriptOrigin().SourceMapUrl();
  return url.IsEmpty() ? Value(v8::Undefined(realm.isolate())) : url;
}

bool isProxy(Value value) { return value->IsProxy(); }

}  // namespace

EDDY_MODULE(modules, bind::function<&compileCommonJs>("compileCommonJs(text, filename)"),
            bind::function<&readText>("readText(path)"), bind::function<&readBytes>("readBytes(path)"),
            bind::function<&sourceMapUrlOf>("sourceMapUrlOf(body)"), bind::function<&isProxy>("isProxy(value)"),
            bind::function<&reportGeneratedCode>("reportGeneratedCode(isWanted)"), OnGeneratedCode::hook());

}  // namespace eddy::modules
