#include <fstream>
#include <iterator>

#include "engine/bind.h"
#include "io/gate.h"

namespace eddy {
namespace {

Result<Js<"(require: (name: string) => unknown) => void">> compileFile(Realm& realm, const std::string& path) {
  EDDY_TRY(gate::admit(gate::Right::kRead, path));
  std::ifstream file(path);
  if (!file) return fileError(-errno, "open", path.c_str());
  const std::string text{std::istreambuf_iterator<char>(file), {}};
  v8::ScriptCompiler::Source source(toJs(realm, text).As<v8::String>(), v8::ScriptOrigin(toJs(realm, path)));
  v8::Local<v8::String> parameter = realm.name<"require">();
  v8::Local<v8::Function> body;
  if (!v8::ScriptCompiler::CompileFunction(realm.context(), &source, 1, &parameter).ToLocal(&body))
    return alreadyThrown();
  return body;
}

}  // namespace

EDDY_MODULE(modules, bind::function<&compileFile>("compileFile(path)"));

}  // namespace eddy
