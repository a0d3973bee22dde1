#include "engine/bind.h"
#include "modules/file_tree.h"

namespace eddy::modules {
namespace {

Result<Js<"(...args: unknown[]) => unknown">> compileCommonJs(Realm& realm, v8::Local<v8::String> text,
                                                              v8::Local<v8::String> filename) {
  v8::ScriptCompiler::Source source(text, v8::ScriptOrigin(filename));
  std::array parameters{realm.name<"exports">(), realm.name<"require">(), realm.name<"module">(),
                        realm.name<"__filename">(), realm.name<"__dirname">()};
  v8::Local<v8::Function> body;
  if (!v8::ScriptCompiler::CompileFunction(realm.context(), &source, parameters.size(), parameters.data())
           .ToLocal(&body))
    return alreadyThrown();
  return body;
}

}  // namespace

using enum OptionSpec::Kind;
EDDY_OPTIONS({"--eval", kValue, "run this code", "CODE", "-e", true},
             {"--print", kValue, "run this code and print its value", "CODE", "-p", true},
             {"--require", kValue, "load a module first", "MODULE", "-r"});

EDDY_MODULE(modules, bind::function<&compileCommonJs>("compileCommonJs(text, filename)"),
            bind::function<&readWholeFile>("readText(path)"));

}  // namespace eddy::modules
