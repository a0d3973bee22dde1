#include "engine/platform.h"

#include <libplatform/libplatform.h>
#include <unistd.h>
#include <uv.h>
#include <v8.h>

#include <algorithm>
#include <unordered_map>

namespace eddy {

void TaskQueue::setWake(std::function<void()> wake) {
  const std::scoped_lock lock(mutex_);
  wake_ = std::move(wake);
}

void TaskQueue::post(Task task, double delaySeconds) {
  const std::scoped_lock lock(mutex_);
  if (closed_) return;
  tasksByDueTime_.emplace(uv_hrtime() + static_cast<uint64_t>(delaySeconds * 1e9), std::move(task));
  if (wake_) wake_();
}

std::unique_ptr<v8::Task> TaskQueue::takeDue() {
  const std::scoped_lock lock(mutex_);
  if (tasksByDueTime_.empty() || tasksByDueTime_.begin()->first > uv_hrtime()) return nullptr;
  return std::move(tasksByDueTime_.extract(tasksByDueTime_.begin()).mapped());
}

std::optional<uint64_t> TaskQueue::millisecondsUntilNext() {
  const std::scoped_lock lock(mutex_);
  if (tasksByDueTime_.empty()) return std::nullopt;
  const uint64_t due = tasksByDueTime_.begin()->first;
  return (due - std::min(due, uv_hrtime())) / 1'000'000 + 1;
}

void TaskQueue::close() {
  std::multimap<uint64_t, Task> dropped;  // Freed after the lock is released, as a destructor may post.
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  wake_ = nullptr;
  dropped.swap(tasksByDueTime_);
}

namespace {

constexpr int kMaxBackgroundThreads = 4;

// V8's own platform does the background work; only the foreground queues are Eddy's.
class Platform final : public v8::Platform {
 public:
  std::shared_ptr<TaskQueue> add(v8::Isolate* isolate) {
    const std::scoped_lock lock(mutex_);
    return queues_[isolate] = std::make_shared<TaskQueue>();
  }

  void remove(v8::Isolate* isolate) {
    const std::scoped_lock lock(mutex_);
    queues_.erase(isolate);
  }

  std::shared_ptr<v8::TaskRunner> GetForegroundTaskRunner(v8::Isolate* isolate, v8::TaskPriority) override {
    const std::scoped_lock lock(mutex_);
    const auto found = queues_.find(isolate);
    return found != queues_.end() ? found->second : std::make_shared<TaskQueue>();
  }

  v8::PageAllocator* GetPageAllocator() override { return stock_->GetPageAllocator(); }
  int NumberOfWorkerThreads() override { return stock_->NumberOfWorkerThreads(); }
  double MonotonicallyIncreasingTime() override { return stock_->MonotonicallyIncreasingTime(); }
  double CurrentClockTimeMillis() override { return stock_->CurrentClockTimeMillis(); }
  v8::TracingController* GetTracingController() override { return stock_->GetTracingController(); }

 private:
  std::unique_ptr<v8::JobHandle> CreateJobImpl(v8::TaskPriority priority, std::unique_ptr<v8::JobTask> job,
                                               const v8::SourceLocation& where) override {
    return stock_->CreateJob(priority, std::move(job), where);
  }

  void PostTaskOnWorkerThreadImpl(v8::TaskPriority priority, std::unique_ptr<v8::Task> task,
                                  const v8::SourceLocation& where) override {
    stock_->PostTaskOnWorkerThread(priority, std::move(task), where);
  }

  void PostDelayedTaskOnWorkerThreadImpl(v8::TaskPriority priority, std::unique_ptr<v8::Task> task, double delay,
                                         const v8::SourceLocation& where) override {
    stock_->PostDelayedTaskOnWorkerThread(priority, std::move(task), delay, where);
  }

  std::unique_ptr<v8::Platform> stock_ = v8::platform::NewDefaultPlatform(
      std::clamp(static_cast<int>(uv_available_parallelism()) - 1, 1, kMaxBackgroundThreads));
  std::mutex mutex_;
  std::unordered_map<v8::Isolate*, std::shared_ptr<TaskQueue>> queues_;
};

// Never freed: V8's threads use it until the process ends.
Platform& platform() {
  static Platform& instance = *new Platform;
  return instance;
}

}  // namespace

std::vector<std::string> startEngine(const std::vector<std::string>& flags) {
  // Programs may set flags later, through v8.setFlagsFromString.
  std::vector<std::string> words{"eddy", "--no-freeze-flags-after-init", "--js-source-phase-imports"};
  words.append_range(flags);
  std::vector<char*> pointers;
  pointers.reserve(words.size());
  for (std::string& word : words) pointers.push_back(word.data());
  int count = static_cast<int>(pointers.size());
  v8::V8::SetFlagsFromCommandLine(&count, pointers.data(), true);
  v8::V8::SetEntropySource([](unsigned char* bytes, size_t size) { return getentropy(bytes, size) == 0; });
  v8::V8::InitializePlatform(&platform());
  v8::V8::Initialize();
  return {pointers.begin() + 1, pointers.begin() + count};
}

std::shared_ptr<TaskQueue> registerIsolate(v8::Isolate* isolate) { return platform().add(isolate); }

void unregisterIsolate(v8::Isolate* isolate) { platform().remove(isolate); }

}  // namespace eddy
