#include "vm/context.h"

#include "async/promise_hooks.h"
#include "engine/bind.h"
#include "inspector/agent.h"

namespace eddy::vm {
namespace {

// The embedder slots of a context. The main one has fewer.
enum Slot : uint8_t { kQueueSlot = 2, kAllowsWasmSlot, kSandboxSlot };

v8::Local<v8::Private> globalKey(Realm& realm) {
  struct Key;
  return realm.cached<Key, v8::Private>([&] { return v8::Private::New(realm.isolate()); });
}

// The queue of a context that runs its microtasks after each evaluation. The context holds the wrapper.
class OwnMicrotasks final : public NativeObject {
 public:
  EDDY_CLASS(OwnMicrotasks, NativeObject);
  using NativeObject::NativeObject;

  v8::MicrotaskQueue* queue() const { return queue_.get(); }

 private:
  std::unique_ptr<v8::MicrotaskQueue> queue_ = v8::MicrotaskQueue::New(isolate(), v8::MicrotasksPolicy::kExplicit);
};

bool allowsWasm(v8::Local<v8::Context> context, v8::Local<v8::String>) {
  return !sandboxOf(context) || context->GetEmbedderData(kAllowsWasmSlot)->IsTrue();
}

// It is no standard, so Node hides it.
void hideBreakIterator(Realm& realm, v8::Local<v8::Context> context) {
  Value intl;
  if (!context->Global()->Get(context, realm.name<"Intl">()).ToLocal(&intl) || !intl->IsObject()) return;
  std::ignore = intl.As<v8::Object>()->Delete(context, realm.name<"v8BreakIterator">());
}

Result<v8::Local<v8::Object>> makeContext(Realm& realm, Sandbox sandbox, bool allowsStrings, bool allowsWasmCode,
                                          std::optional<OwnMicrotasks*> microtasks, std::string_view name,
                                          std::string_view origin) {
  v8::Isolate* isolate = realm.isolate();
  const v8::Local<v8::Context> context =
      v8::Context::New(isolate, nullptr, sandbox ? forwardingGlobal(realm) : v8::Local<v8::ObjectTemplate>(), {}, {},
                       microtasks ? (*microtasks)->queue() : nullptr);
  if (context.IsEmpty()) return failure("ERR_CONTEXT_NOT_INITIALIZED", "Could not instantiate context");
  context->SetSecurityToken(realm.context()->GetSecurityToken());
  hideBreakIterator(realm, context);
  // Now, as a later debugger sees only the scripts of known contexts, and before the sandbox, as V8 alters `console`.
  realm.state<inspector::Agent>().addContext(context, name, origin, false);
  if (!allowsStrings) context->AllowCodeGenerationFromStrings(false);
  if (!allowsWasmCode) isolate->SetAllowWasmCodeGenerationCallback(allowsWasm);
  if (microtasks) context->SetEmbedderData(kQueueSlot, (*microtasks)->wrapper());
  const v8::Local<v8::Object> handle = sandbox.value_or(context->Global());
  context->SetEmbedderData(kAllowsWasmSlot, v8::Boolean::New(isolate, allowsWasmCode));
  context->SetEmbedderData(kSandboxSlot, handle);
  if (handle->SetPrivate(realm.context(), globalKey(realm), context->Global()).IsNothing()) return alreadyThrown();
  followPromiseHooks(realm, context);
  return handle;
}

bool isContext(Realm& realm, v8::Local<v8::Object> object) {
  return object->HasPrivate(realm.context(), globalKey(realm)).FromMaybe(false);
}

Result<v8::Local<v8::Promise>> measureMemory(Realm& realm, bool isDetailed, bool isEager) {
  v8::Local<v8::Promise::Resolver> resolver;
  if (!v8::Promise::Resolver::New(realm.context()).ToLocal(&resolver)) return alreadyThrown();
  const auto mode = isDetailed ? v8::MeasureMemoryMode::kDetailed : v8::MeasureMemoryMode::kSummary;
  realm.isolate()->MeasureMemory(v8::MeasureMemoryDelegate::Default(realm.isolate(), realm.context(), resolver, mode),
                                 isEager ? v8::MeasureMemoryExecution::kEager : v8::MeasureMemoryExecution::kDefault);
  return resolver->GetPromise();
}

constexpr std::array kOwnMicrotasks{bind::constructor<OwnMicrotasks>()};

}  // namespace

Result<v8::Local<v8::Context>> contextOf(Realm& realm, Sandbox sandbox) {
  if (!sandbox) return realm.context();
  Value global;
  if (!(*sandbox)->GetPrivate(realm.context(), globalKey(realm)).ToLocal(&global)) return alreadyThrown();
  if (!global->IsObject()) return typeError("ERR_INVALID_ARG_TYPE", "The object is not a vm.Context");
  return global.As<v8::Object>()->GetCreationContextChecked(realm.isolate());
}

Sandbox sandboxOf(v8::Local<v8::Context> context) {
  if (context->GetNumberOfEmbedderDataFields() <= kSandboxSlot) return std::nullopt;
  return context->GetEmbedderData(kSandboxSlot).As<v8::Object>();
}

EDDY_MODULE(context, bind::type<OwnMicrotasks>(kOwnMicrotasks),
            bind::function<&makeContext>("makeContext(sandbox, allowsStrings, allowsWasm, microtasks, name, origin)"),
            bind::function<&isContext>("isContext(object)"),
            bind::function<&measureMemory>("measureMemory(isDetailed, isEager)"));

}  // namespace eddy::vm
