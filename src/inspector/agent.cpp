#include "inspector/agent.h"

#include <simdjson.h>
#include <simdutf.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <set>

#include "inspector/workers.h"
#include "worker/identity.h"

namespace eddy::inspector {
namespace {

using v8_inspector::StringBuffer;
using v8_inspector::StringView;
using OnFirstClient = bind::Callback<"onFirstClient()", void()>;
using OnAsyncDepth = bind::Callback<"onAsyncDepth(depth)", void(int32_t)>;
using ConsoleRequire = bind::Callback<"consoleRequire(id)", Value(std::string_view)>;

constexpr int kGroup = 1;

std::string toUtf8(StringView view) {
  if (view.is8Bit) return {static_cast<const char*>(view.characters), view.length};
  const auto* units = static_cast<const char16_t*>(view.characters);
  std::string text(view.length * 3, '\0');
  text.resize(simdutf::convert_utf16_to_utf8(units, view.length, text.data()));
  return text;
}

// V8 takes an 8-bit name for Latin-1.
std::u16string toUtf16(std::string_view text) {
  std::u16string units(text.size(), u'\0');
  units.resize(simdutf::convert_utf8_to_utf16(text.data(), text.size(), units.data()));
  return units;
}

StringView wideViewOf(const std::u16string& text) { return {false, text.size(), text.data()}; }

// As pathToFileURL writes it. V8 asks while it compiles, when no JavaScript may run.
std::string fileUrl(std::string_view path) {
  std::string url = "file://";
  for (const unsigned char byte : path) {
    std::array<char, 4> escaped{static_cast<char>(byte)};
    if (byte <= ' ' || byte > '}' || std::string_view("\"#%<>?[\\]^`{|}").contains(static_cast<char>(byte))) {
      std::snprintf(escaped.data(), escaped.size(), "%%%02X", byte);
    }
    url += escaped.data();
  }
  return url;
}

}  // namespace

class Agent::Session final : public v8_inspector::V8Inspector::Channel {
 public:
  void sendResponse(int, std::unique_ptr<StringBuffer> message) override { sendNotification(std::move(message)); }
  void sendNotification(std::unique_ptr<StringBuffer> message) override { send(toUtf8(message->string())); }
  void send(std::string message) const {
    if (isOpen) reply(std::move(message));
  }

  uint64_t id = 0;
  Reply reply;
  std::optional<WorkerRelay> workers;
  std::set<std::string, std::less<>> domains;
  bool isOpen = true;
  Client client = Client::kHere;
  bool wantsExitNotice = false;
  std::unique_ptr<v8_inspector::V8InspectorSession> engine;
};

Agent::Agent(Realm& realm)
    : realm_(realm), inbox_(inboxOf(realm)), engine_(v8_inspector::V8Inspector::create(realm.isolate(), this)) {
  const v8::HandleScope handles(realm.isolate());
  const auto threadId = static_cast<uint64_t>(bind::sharedRecord<ThreadIdentity>(realm).threadId);
  const std::string name = threadId == 0 ? realm.options().argv0 + "[" + std::to_string(getpid()) + "]"
                                         : "Worker[" + std::to_string(threadId) + "]";
  addContext(realm.context(), name, "", true);
}

Agent::~Agent() = default;

void Agent::addContext(v8::Local<v8::Context> context, std::string_view name, std::string_view origin, bool isDefault) {
  const std::u16string wideName = toUtf16(name);
  const std::u16string wideOrigin = toUtf16(origin);
  const StringView details = viewOf(isDefault ? R"({"isDefault":true})" : R"({"isDefault":false})");
  engine_->contextCreated({context, kGroup, wideViewOf(wideName), wideViewOf(wideOrigin), details});
}

void Agent::open(uint64_t id, Reply reply, Client client) {
  using Engine = v8_inspector::V8Inspector;
  OnFirstClient::callHook(realm_);
  auto session = std::make_shared<Session>();
  session->id = id;
  session->reply = std::move(reply);
  session->client = client;
  // Told of the wait, V8 would end it only once every client had agreed.
  session->engine = engine_->connect(kGroup, session.get(), {}, Engine::kFullyTrusted, Engine::kNotWaitingForDebugger);
  sessions_.emplace(id, std::move(session));
}

void Agent::dispatch(uint64_t id, std::string_view message) {
  const auto found = sessions_.find(id);
  if (found == sessions_.end()) return;
  const std::shared_ptr<Session> session = found->second;  // A reply may close it.
  const v8::HandleScope handles(realm_.isolate());
  if (!answerOwnDomain(*session, message)) session->engine->dispatchProtocolMessage(viewOf(message));
}

namespace {

// The main thread lists every worker, however deeply nested, so a worker has none to list.
bool relayToWorkers(std::optional<WorkerRelay>& relay, Reply notify, std::string_view method,
                    simdjson::simdjson_result<simdjson::dom::element> parameters) {
  std::string_view sessionId;
  std::string_view message;
  bool holds = false;
  if (method == "NodeWorker.enable" && !parameters["waitForDebuggerOnStart"].get(holds)) {
    if (relay) relay->holdNewWorkers(holds);
    if (!relay && notify) relay.emplace(std::move(notify), holds);
  } else if (method == "NodeWorker.disable") {
    relay.reset();
  } else if (method == "NodeWorker.detach" && !parameters["sessionId"].get(sessionId)) {
    if (relay) relay->detach(sessionId);
  } else if (method == "NodeWorker.sendMessageToWorker" && !parameters["sessionId"].get(sessionId) &&
             !parameters["message"].get(message)) {
    if (relay) relay->send(sessionId, message);
  } else {
    return false;
  }
  return true;
}

Reply noticesTo(uint64_t session) {
  return [session](std::string text) { Inbox::main()->post({Inbox::Letter::Kind::kNotice, session, std::move(text)}); };
}

}  // namespace

// The domains that V8 does not serve.
bool Agent::answerOwnDomain(Session& session, std::string_view message) {
  simdjson::dom::parser parser;
  const auto request = parser.parse(message.data(), message.size());
  std::string_view method;
  int64_t id = 0;
  if (request["method"].get(method) || request["id"].get(id)) return false;
  const std::string domain(method.substr(0, method.find('.')));
  if (domain != "NodeRuntime" && domain != "Network" && domain != "NodeWorker") return false;
  if (domain == "NodeWorker") {
    Reply notify = isMainThread(realm_) ? noticesTo(session.id) : nullptr;
    if (!relayToWorkers(session.workers, std::move(notify), method, request["params"])) return false;
  } else if (method.ends_with(".enable")) {
    session.domains.insert(domain);
  } else if (method.ends_with(".disable")) {
    session.domains.erase(domain);
  } else if (method != "NodeRuntime.notifyWhenWaitingForDisconnect" ||
             request["params"]["enabled"].get(session.wantsExitNotice)) {
    return false;
  }
  if (method == "NodeRuntime.enable" && isWaiting_)
    session.send(R"({"method":"NodeRuntime.waitingForDebugger","params":{}})");
  // The workers that exist are announced by letter, and the answer should follow them.
  const bool followsNotices = session.workers && method == "NodeWorker.enable" && session.client != Client::kHere;
  std::string answer = R"({"id":)" + std::to_string(id) + R"(,"result":{}})";
  followsNotices ? noticesTo(session.id)(std::move(answer)) : session.send(std::move(answer));
  return true;
}

void Agent::close(uint64_t id) {
  const auto entry = sessions_.extract(id);
  if (!entry) return;
  entry.mapped()->isOpen = false;
  // No other client could release a worker.
  if (sessions_.empty() && !isMainThread(realm_)) isWaiting_ = false;
}

void Agent::broadcast(std::string_view domain, std::string_view message) {
  for (const auto& [id, session] : std::map(sessions_)) {
    if (session->domains.contains(domain)) session->send(std::string(message));
  }
}

void Agent::serve(Inbox::Letter letter) {
  const v8::HandleScope handles(realm_.isolate());
  switch (letter.kind) {
    case Inbox::Letter::Kind::kOpen:
      return open(letter.session, std::move(letter.reply), letter.isRemote ? Client::kRemote : Client::kWorker);
    case Inbox::Letter::Kind::kMessage:
      return dispatch(letter.session, letter.message);
    case Inbox::Letter::Kind::kClose:
      return close(letter.session);
    case Inbox::Letter::Kind::kNotice:
      if (const auto found = sessions_.find(letter.session); found != sessions_.end()) {
        std::shared_ptr(found->second)->send(std::move(letter.message));
      }
  }
}

void Agent::readInbox() {
  if (!engine_ || std::exchange(isReading_, true)) return;
  while (auto letter = inbox_->take(false)) serve(*std::move(letter));
  isReading_ = false;
}

void Agent::serveUntil(auto isDone) {
  const bool wasReading = std::exchange(isReading_, true);
  while (!isDone() && !Loop::of(realm_).isStopping()) {
    if (auto letter = inbox_->take(true)) serve(*std::move(letter));
  }
  isReading_ = wasReading;
  readInbox();
}

// A session of this same thread has had its say by now, so only one of another can end the pause.
void Agent::runMessageLoopOnPause(int) {
  isPaused_ = true;
  const auto isElsewhere = [](const auto& entry) { return entry.second->client != Client::kHere; };
  serveUntil([&] { return !isPaused_ || std::ranges::none_of(sessions_, isElsewhere); });
}

void Agent::waitForDebugger() {
  isWaiting_ = true;
  broadcast("NodeRuntime", R"({"method":"NodeRuntime.waitingForDebugger","params":{}})");
  serveUntil([this] { return !isWaiting_; });
}

void Agent::pauseOnNextStatement() {
  const StringView reason = viewOf("Break on start");
  for (const auto& [id, session] : sessions_) session->engine->schedulePauseOnNextStatement(reason, reason);
}

bool Agent::isHeld() const {
  return std::ranges::any_of(sessions_, [](const auto& entry) { return entry.second->client == Client::kRemote; });
}

void Agent::awaitWatchers() {
  for (const auto& [id, session] : std::map(sessions_)) {
    if (session->wantsExitNotice) session->send(R"({"method":"NodeRuntime.waitingForDisconnect","params":{}})");
  }
  const Client watcher = isMainThread(realm_) ? Client::kRemote : Client::kWorker;
  const auto isWatching = [&](const auto& entry) {
    return entry.second->wantsExitNotice && entry.second->client == watcher;
  };
  serveUntil([&] { return std::ranges::none_of(sessions_, isWatching); });
}

// So that a client can still read the heap and the profiles of a program that has ended.
void Agent::onExit() {
  if (!isHeld()) return;
  std::fputs("Waiting for the debugger to disconnect...\n", stderr);
  const v8::HandleScope handles(realm_.isolate());
  awaitWatchers();
  engine_->contextDestroyed(realm_.context());
  serveUntil([this] { return !isHeld(); });
}

void Agent::onStop() {
  inbox_->close();
  if (!sessions_.empty()) engine_->contextDestroyed(realm_.context());
  for (const auto& [id, session] : sessions_) session->isOpen = false;
  sessions_.clear();
  engine_.reset();
}

void Agent::installAdditionalCommandLineAPI(v8::Local<v8::Context>, v8::Local<v8::Object> api) {
  // Set beforehand, as an evaluation that must be free of side effects could not run a hook.
  const auto require = bind::hooks(realm_)->Get(realm_.context(), realm_.name<"consoleRequire">()).FromMaybe(Value());
  if (!require.IsEmpty() && require->IsFunction())
    std::ignore = api->CreateDataProperty(realm_.context(), realm_.name<"require">(), require);
}

double Agent::currentTimeMS() {
  return std::chrono::duration<double, std::milli>(std::chrono::system_clock::now().time_since_epoch()).count();
}

void Agent::maxAsyncCallStackDepthChanged(int depth) {
  if (!Loop::of(realm_).isStopping()) OnAsyncDepth::callHook(realm_, depth);
}

Agent::Text Agent::resourceNameToUrl(const StringView& name) {
  const std::string path = toUtf8(name);
  return path.starts_with('/') ? StringBuffer::create(viewOf(fileUrl(path))) : nullptr;
}

EDDY_MODULE(inspector_hooks, OnFirstClient::hook(), OnAsyncDepth::hook(), ConsoleRequire::hook());

}  // namespace eddy::inspector
