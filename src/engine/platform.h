// V8's platform: one per process, with a queue of foreground tasks for each isolate.
#pragma once

#include <v8-platform.h>

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace eddy {

// Tasks that V8 posts, from any thread, for the thread that owns an isolate.
class TaskQueue final : public v8::TaskRunner {
 public:
  // `wake` runs on the posting thread. It never runs again once it has been replaced.
  void setWake(std::function<void()> wake);
  std::unique_ptr<v8::Task> takeDue();
  std::optional<uint64_t> millisecondsUntilNext();
  // Drops the tasks that wait and all later ones.
  void close();

  bool IdleTasksEnabled() override { return false; }
  bool NonNestableTasksEnabled() const override { return true; }
  bool NonNestableDelayedTasksEnabled() const override { return true; }

 private:
  using Task = std::unique_ptr<v8::Task>;
  using Where = const v8::SourceLocation&;

  void post(Task task, double delaySeconds);
  void PostTaskImpl(Task task, Where) override { post(std::move(task), 0); }
  void PostNonNestableTaskImpl(Task task, Where) override { post(std::move(task), 0); }
  void PostDelayedTaskImpl(Task task, double delay, Where) override { post(std::move(task), delay); }
  void PostNonNestableDelayedTaskImpl(Task task, double delay, Where) override { post(std::move(task), delay); }

  std::mutex mutex_;
  std::multimap<uint64_t, Task> tasksByDueTime_;
  std::function<void()> wake_;
  bool closed_ = false;
};

// Starts V8. Returns the flags that it does not know.
std::vector<std::string> startEngine(const std::vector<std::string>& flags);

// An isolate is registered between its allocation and its initialization, and removed before it is freed.
std::shared_ptr<TaskQueue> registerIsolate(v8::Isolate* isolate);
void unregisterIsolate(v8::Isolate* isolate);

}  // namespace eddy
