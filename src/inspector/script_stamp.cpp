#include "inspector/script_stamp.h"

#include "inspector/v8_inspector.h"

namespace eddy::inspector {
namespace {

struct AbsentClient final : v8_inspector::V8InspectorClient {
  void runMessageLoopOnPause(int) override {}
  void quitMessageLoopOnPause() override {}
  void runIfWaitingForDebugger(int) override {}
  v8::Local<v8::Context> ensureDefaultContextInGroup(int) override { return {}; }
  void installAdditionalCommandLineAPI(v8::Local<v8::Context>, v8::Local<v8::Object>) override {}
  double currentTimeMS() override { return 0; }
  void maxAsyncCallStackDepthChanged(int) override {}
  Text resourceNameToUrl(const v8_inspector::StringView&) override { return nullptr; }
};

}  // namespace

void reserveContextId(v8::Local<v8::Context> context) {
  v8::Isolate* isolate = v8::Isolate::GetCurrent();
  const v8::Local<v8::Object> global = context->Global();
  const auto name = v8::String::NewFromUtf8Literal(isolate, "console");
  // The inspector would add a native function to the console, which no snapshot can hold.
  const v8::Local<v8::Value> console = global->Get(context, name).ToLocalChecked();
  global->Set(context, name, v8::Undefined(isolate)).Check();
  AbsentClient client;
  v8_inspector::V8Inspector::create(isolate, &client)->contextCreated({.context = context, .contextGroupId = 1});
  global->Set(context, name, console).Check();
}

}  // namespace eddy::inspector
