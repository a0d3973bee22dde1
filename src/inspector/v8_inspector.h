// The part of V8 14.6's inspector ABI that Eddy uses. The engine library ships no header for it.
// Virtual functions stand in the library's order; `unused` ones only hold a place.
#pragma once

#include <v8.h>

#include <memory>

// NOLINTBEGIN(readability-identifier-naming)
namespace v8_inspector {

struct StringView {
  bool is8Bit = true;
  size_t length = 0;
  const void* characters = nullptr;
};

class StringBuffer {
 public:
  virtual ~StringBuffer() = default;
  virtual StringView string() const = 0;
  static std::unique_ptr<StringBuffer> create(StringView);
};

struct V8ContextInfo {
  v8::Local<v8::Context> context;
  int contextGroupId;
  StringView humanReadableName, origin, auxData;
  bool hasMemoryOnConsole = false;
};

class V8InspectorSession {
 public:
  virtual ~V8InspectorSession() = default;
  virtual void unused2() = 0;
  virtual void dispatchProtocolMessage(StringView message) = 0;
  virtual void unused4() = 0;
  virtual void unused5() = 0;
  virtual void schedulePauseOnNextStatement(StringView reason, StringView details) = 0;
};

class V8InspectorClient {
 public:
  using Text = std::unique_ptr<StringBuffer>;

  virtual ~V8InspectorClient() = default;
  virtual void runMessageLoopOnPause(int contextGroupId) = 0;
  virtual void runMessageLoopOnInstrumentationPause(int group) { runMessageLoopOnPause(group); }
  virtual void quitMessageLoopOnPause() = 0;
  virtual void runIfWaitingForDebugger(int contextGroupId) = 0;
  virtual void muteMetrics(int) {}
  virtual void unmuteMetrics(int) {}
  virtual void beginUserGesture() {}
  virtual void endUserGesture() {}
  virtual Text deepSerialize(v8::Local<v8::Value>, int, v8::Local<v8::Object>) { return nullptr; }
  virtual Text valueSubtype(v8::Local<v8::Value>) { return nullptr; }
  virtual Text descriptionForValueSubtype(v8::Local<v8::Context>, v8::Local<v8::Value>) { return nullptr; }
  virtual bool isInspectableHeapObject(v8::Local<v8::Object>) { return true; }
  virtual v8::Local<v8::Context> ensureDefaultContextInGroup(int contextGroupId) = 0;
  virtual void beginEnsureAllContextsInGroup(int) {}
  virtual void endEnsureAllContextsInGroup(int) {}
  virtual void installAdditionalCommandLineAPI(v8::Local<v8::Context>, v8::Local<v8::Object>) = 0;
  virtual void consoleAPIMessage() {}
  virtual void consoleAPIMessageInContext() {}
  virtual v8::MaybeLocal<v8::Value> memoryInfo(v8::Isolate*, v8::Local<v8::Context>) { return {}; }
  virtual void consoleTime() {}
  virtual void consoleTimeEnd() {}
  virtual void consoleTimeStamp() {}
  virtual void consoleTimeStampWithArgs() {}
  virtual void consoleClear(int) {}
  virtual double currentTimeMS() = 0;
  virtual void startRepeatingTimer(double, void (*)(void*), void*) {}
  virtual void cancelTimer(void*) {}
  virtual bool canExecuteScripts(int) { return true; }
  virtual void maxAsyncCallStackDepthChanged(int depth) = 0;
  virtual Text resourceNameToUrl(const StringView& name) = 0;
  virtual int64_t generateUniqueId() { return 0; }
  virtual void dispatchError() {}
};

class V8Inspector {
 public:
  class Channel {
   public:
    virtual ~Channel() = default;
    virtual void sendResponse(int callId, std::unique_ptr<StringBuffer> message) = 0;
    virtual void sendNotification(std::unique_ptr<StringBuffer> message) = 0;
    virtual void flushProtocolNotifications() {}
  };
  enum ClientTrustLevel : int { kUntrusted, kFullyTrusted };
  enum SessionPauseState : int { kWaitingForDebugger, kNotWaitingForDebugger };

  static std::unique_ptr<V8Inspector> create(v8::Isolate*, V8InspectorClient*);

  virtual ~V8Inspector() = default;
  virtual void contextCreated(const V8ContextInfo&) = 0;
  virtual void contextDestroyed(v8::Local<v8::Context>) = 0;
  virtual void unused4() = 0;
  virtual void unused5() = 0;
  virtual void unused6() = 0;
  virtual void unused7() = 0;
  virtual void unused8() = 0;
  virtual void unused9() = 0;
  virtual void asyncTaskScheduled(StringView name, void* task, bool recurring) = 0;
  virtual void asyncTaskCanceled(void* task) = 0;
  virtual void asyncTaskStarted(void* task) = 0;
  virtual void asyncTaskFinished(void* task) = 0;
  virtual void unused14() = 0;
  virtual void unused15() = 0;
  virtual void unused16() = 0;
  virtual void unused17() = 0;
  virtual void unused18() = 0;
  virtual void unused19() = 0;
  virtual void unused20() = 0;
  virtual std::unique_ptr<V8InspectorSession> connect(int contextGroupId, Channel*, StringView state, ClientTrustLevel,
                                                      SessionPauseState) = 0;
};

}  // namespace v8_inspector
// NOLINTEND(readability-identifier-naming)
