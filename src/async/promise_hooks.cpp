#include "async/promise_hooks.h"

#include "engine/bind.h"

namespace eddy {
namespace {

using Hook = std::optional<v8::Local<v8::Function>>;

// V8 calls these from generated code, but keeps them for each context.
struct PromiseHooks final : RealmState {
  explicit PromiseHooks(Realm& realm) { contexts.emplace_back(realm.isolate(), realm.context()); }

  void install(v8::Isolate* isolate, v8::Local<v8::Context> context) const {
    context->SetPromiseHooks(hooks[0].Get(isolate), hooks[1].Get(isolate), hooks[2].Get(isolate),
                             hooks[3].Get(isolate));
  }

  std::array<v8::Global<v8::Function>, 4> hooks;
  std::vector<v8::Global<v8::Context>> contexts;
};

void setPromiseHooks(Realm& realm, PromiseHooks& state, Hook init, Hook before, Hook after, Hook settled) {
  v8::Isolate* isolate = realm.isolate();
  for (auto&& [kept, hook] : std::views::zip(state.hooks, std::array{init, before, after, settled})) {
    kept.Reset(isolate, hook.value_or(v8::Local<v8::Function>()));
  }
  for (const auto& context : state.contexts) {
    if (!context.IsEmpty()) state.install(isolate, context.Get(isolate));
  }
}

}  // namespace

void followPromiseHooks(Realm& realm, v8::Local<v8::Context> context) {
  auto& state = realm.state<PromiseHooks>();
  if (state.contexts.size() == state.contexts.capacity())
    std::erase_if(state.contexts, [](auto& each) { return each.IsEmpty(); });
  state.contexts.emplace_back(realm.isolate(), context).SetWeak();
  state.install(realm.isolate(), context);
}

EDDY_MODULE(promise_hooks, bind::function<&setPromiseHooks>("setPromiseHooks(init, before, after, settled)"));

}  // namespace eddy
