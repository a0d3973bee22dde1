// A realm's inspector: V8's, with the sessions of its clients. Made on first use.
#pragma once

#include <map>

#include "inspector/inbox.h"
#include "inspector/v8_inspector.h"
#include "loop/callback_scope.h"

namespace eddy::inspector {

class Agent final : public RealmState, private v8_inspector::V8InspectorClient {
 public:
  enum class Client : uint8_t { kHere, kWorker, kRemote };  // kWorker is any other thread.

  explicit Agent(Realm& realm);
  ~Agent() override;

  const std::shared_ptr<Inbox>& inbox() const { return inbox_; }
  v8_inspector::V8Inspector& engine() { return *engine_; }

  void open(uint64_t id, Reply reply, Client client);
  void dispatch(uint64_t id, std::string_view message);
  void close(uint64_t id);
  // To each client that has enabled `domain`, which is one that V8 does not serve.
  void broadcast(std::string_view domain, std::string_view message);

  void readInbox();
  // Blocks until a client sends Runtime.runIfWaitingForDebugger.
  void waitForDebugger();
  // The program has ended: tells the clients that asked to know, and blocks until they leave.
  void awaitWatchers();
  void pauseOnNextStatement();
  void addContext(v8::Local<v8::Context> context, std::string_view name, std::string_view origin, bool isDefault);

 private:
  class Session;

  void onExit() override;
  void onStop() override;
  void serve(Inbox::Letter letter);
  void serveUntil(auto isDone);
  bool answerOwnDomain(Session& session, std::string_view message);
  bool isHeld() const;

  void runMessageLoopOnPause(int) override;
  void quitMessageLoopOnPause() override { isPaused_ = false; }
  void runIfWaitingForDebugger(int) override { isWaiting_ = false; }
  v8::Local<v8::Context> ensureDefaultContextInGroup(int) override { return realm_.context(); }
  void installAdditionalCommandLineAPI(v8::Local<v8::Context>, v8::Local<v8::Object> api) override;
  double currentTimeMS() override;
  void maxAsyncCallStackDepthChanged(int depth) override;
  Text resourceNameToUrl(const v8_inspector::StringView& name) override;

  Realm& realm_;
  std::shared_ptr<Inbox> inbox_;
  std::unique_ptr<v8_inspector::V8Inspector> engine_;
  std::map<uint64_t, std::shared_ptr<Session>> sessions_;
  bool isReading_ = false;
  bool isPaused_ = false;
  bool isWaiting_ = false;
};

inline v8_inspector::StringView viewOf(std::string_view text) { return {true, text.size(), text.data()}; }

}  // namespace eddy::inspector
