#include "inspector/agent.h"
#include "inspector/server.h"
#include "io/gate.h"

namespace eddy::inspector {
namespace {

using Kind = Inbox::Letter::Kind;

// A client inside the process: of its own thread, or of the main thread from a worker.
class LocalSession final : public NativeObject {
 public:
  EDDY_CLASS(LocalSession, NativeObject);
  using OnMessage = bind::Callback<"onMessage(text)", void(std::string_view)>;

  LocalSession(Realm& realm, bool toMainThread)
      : NativeObject(realm), target_(toMainThread ? Inbox::main() : nullptr) {}

  void post(std::string message) {
    if (target_) return target_->post({Kind::kMessage, id_, std::move(message)});
    realm().state<Agent>().dispatch(id_, message);
  }

  void close() {
    if (!std::exchange(*isOpen_, false)) return;
    target_ ? target_->post({Kind::kClose, id_}) : realm().state<Agent>().close(id_);
    detach();
    unpin();
  }

 private:
  void onAttached() override {
    pin();
    if (!target_)
      return realm().state<Agent>().open(id_, [this](const std::string& text) { deliver(text); }, Agent::Client::kHere);
    Reply reply = [this, isOpen = isOpen_, mailbox = Loop::of(realm()).mailbox()](std::string text) {
      mailbox->post([this, isOpen, text = std::move(text)] {
        if (!*isOpen) return;
        if (const CallbackScope scope{Loop::of(realm())}) deliver(text);
      });
    };
    target_->post({Kind::kOpen, id_, "", std::move(reply)});
  }

  void onStop() override {
    if (target_) close();
  }

  void deliver(std::string_view text) {
    const v8::HandleScope handles(isolate());
    const v8::Isolate::AllowJavascriptExecutionScope allowed(isolate());
    if (!Loop::of(realm()).isStopping()) OnMessage::callMethod(realm(), wrapper(), text);
  }

  uint64_t id_ = Inbox::newSessionId();
  std::shared_ptr<Inbox> target_;
  std::shared_ptr<bool> isOpen_ = std::make_shared<bool>(true);
};

struct Listening final : RealmState {
  explicit Listening(Realm&) {}
  void onStop() override { server.reset(); }

  std::unique_ptr<Server> server;
};

Result<void> admit(std::string_view what) { return gate::admit(gate::Right::kInspector, what); }

Result<uint16_t> listen(Agent& agent, Listening& listening, Server::Settings settings) {
  return Server::start(std::move(settings), agent.inbox()).transform([&](std::unique_ptr<Server> server) {
    listening.server = std::move(server);
    return listening.server->port();
  });
}

void stopListening(Agent& agent, Listening& listening) {
  listening.server.reset();
  agent.readInbox();
}

void start(Agent&) {}
void waitForDebugger(Agent& agent) { agent.waitForDebugger(); }
void awaitWatchers(Agent& agent) { agent.awaitWatchers(); }
void broadcast(Agent& agent, std::string_view domain, std::string_view message) { agent.broadcast(domain, message); }

Result<Value> call(Realm& realm, v8::Local<v8::Function> function, Value receiver, std::vector<Value>& arguments) {
  const Realm::Running script(realm);
  Value result;
  const int count = static_cast<int>(arguments.size());
  if (!function->Call(realm.context(), receiver, count, arguments.data()).ToLocal(&result)) return alreadyThrown();
  return result;
}

// Native, so that the next statement is the function's own.
Result<Value> callPaused(Realm& realm, v8::Local<v8::Function> function, Value receiver, std::vector<Value> arguments) {
  realm.state<Agent>().pauseOnNextStatement();
  return call(realm, function, receiver, arguments);
}

// Bound to two console methods. Native, so that the debugger shows the program's line as the source of a message.
void callBoth(const bind::CallInfo& info) {
  Realm& realm = Realm::of(info.GetIsolate());
  std::vector<Value> arguments;
  for (int i = 2; i < info.Length(); i++) arguments.push_back(info[i]);
  for (int i = 0; i < 2; i++) {
    if (!info[i]->IsFunction() || !call(realm, info[i].As<v8::Function>(), info.This(), arguments)) return;
  }
}

Js<"(...args: unknown[]) => void"> bothCaller(Realm& realm) {
  return v8::Function::New(realm.context(), callBoth).FromMaybe(v8::Local<v8::Function>());
}

// The engine's own tasks are aligned pointers, so odd numbers cannot clash with them.
void* taskOf(uint64_t id) { return std::bit_cast<void*>(id * 2 + 1); }
void taskScheduled(Agent& agent, uint64_t id, std::string_view type) {
  agent.engine().asyncTaskScheduled(viewOf(type), taskOf(id), true);
}
void taskStarted(Agent& agent, uint64_t id) { agent.engine().asyncTaskStarted(taskOf(id)); }
void taskFinished(Agent& agent, uint64_t id) { agent.engine().asyncTaskFinished(taskOf(id)); }
void taskCanceled(Agent& agent, uint64_t id) { agent.engine().asyncTaskCanceled(taskOf(id)); }

constexpr bind::Member kLocalSession[] = {
    bind::constructor<LocalSession, bool>("(toMainThread)"),
    bind::method<&LocalSession::post>("post(message)"),
    bind::method<&LocalSession::close>("close()"),
    LocalSession::OnMessage::event(),
};

using enum OptionSpec::Kind;

}  // namespace

EDDY_OPTIONS({"--inspect", kOptionalValue, "let a debugger attach (default 127.0.0.1:9229)", "[HOST:]PORT"},
             {"--inspect-brk", kOptionalValue, "the same, and pause at the first line", "[HOST:]PORT"},
             {"--inspect-wait", kOptionalValue}, {"--inspect-port", kValue}, {"--debug-port", kValue},
             {"--inspect-publish-uid", kValue}, {"--disable-sigusr1"});

EDDY_MODULE(inspector, bind::type<LocalSession>(kLocalSession), bind::function<&admit>("admit(what)"),
            bind::function<&start>("start()"), bind::function<&listen>("listen(settings)"),
            bind::function<&stopListening>("stopListening()"), bind::function<&waitForDebugger>("waitForDebugger()"),
            bind::function<&awaitWatchers>("awaitWatchers()"), bind::function<&broadcast>("broadcast(domain, message)"),
            bind::function<&callPaused>("callPaused(callee, receiver, args)"),
            bind::function<&bothCaller>("bothCaller()"), bind::function<&taskScheduled>("taskScheduled(id, type)"),
            bind::function<&taskStarted>("taskStarted(id)"), bind::function<&taskFinished>("taskFinished(id)"),
            bind::function<&taskCanceled>("taskCanceled(id)"));

}  // namespace eddy::inspector
