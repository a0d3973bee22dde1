// A lane wakes one thread at a time: the one that wakes takes a job, and wakes the next if more are queued.
// So a burst costs the loop one system call, and a job that blocks never holds up those behind it.
//
// While jobs take less time than a wake-up, more threads would only get in each other's way. Then the second
// thread keeps a lookout instead, and joins in if the queue falls behind.
#include "loop/pool.h"

#include <pthread.h>
#include <semaphore.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <list>
#include <mutex>
#include <thread>

#include "loop/lanes.h"

namespace eddy {
namespace {

constexpr std::array<const char*, std::to_underlying(Lane::kCount)> kNames{"files", "dns", "cpu"};

constexpr uint64_t kBriskNanos = 15'000;
constexpr uint64_t kPatienceNanos = 500'000;

// libuv's count is the smaller of the affinity mask and the cgroup's CPU quota.
uint32_t limitOf(Lane lane) {
  constexpr long kLargest = 1024;
  if (const char* asked = std::getenv("UV_THREADPOOL_SIZE"); asked && *asked) {
    return std::clamp(std::strtol(asked, nullptr, 10), 1L, kLargest);
  }
  static const uint32_t cores = uv_available_parallelism();
  // Threads of the other lanes mostly wait, so they may outnumber the cores.
  return lane == Lane::kCpu ? std::max(cores, 2U) : std::min(cores * 8, 128U);
}

class TaskWork final : public Work {
 public:
  TaskWork(Lane lane, Task task) : Work(lane, "task"), task_(std::move(task)) {}

 private:
  void perform() override {
    task_();
    delete this;
  }

  Task task_;
};

}  // namespace

class LaneThreads {
 public:
  LaneThreads(Lane lane) : lane_(lane) {}

  static LaneThreads& of(Lane lane) {
    // Never destroyed: the threads outlive main.
    static auto& lanes = *new std::array<LaneThreads, kNames.size()>{Lane::kFiles, Lane::kDns, Lane::kCpu};
    return lanes[std::to_underlying(lane)];
  }

  void add(Work& work) {
    work.queuedAt_ = uv_hrtime();
    std::unique_lock lock(mutex_);
    work.previous_ = last_;
    (last_ ? last_->next_ : first_) = &work;
    last_ = &work;
    queued_++;
    summonAndUnlock(lock);
  }

  bool withdraw(Work& work) {
    const std::scoped_lock lock(mutex_);
    if (work.queuedAt_ == 0) return false;
    unlink(work);
    return true;
  }

  uint32_t queued() const { return queued_.load(std::memory_order_relaxed); }

  LaneReport report() {
    const std::scoped_lock lock(mutex_);
    LaneReport report{.name = kNames[std::to_underlying(lane_)],
                      .limit = limit_ > 0 ? limit_ : limitOf(lane_),
                      .threads = static_cast<uint32_t>(threads_.size()),
                      .running = running_,
                      .queued = queued_,
                      .started = started_,
                      .totalWaitNanos = totalWait_,
                      .oldestWaitNanos = first_ ? uv_hrtime() - first_->queuedAt_ : 0};
    const auto kindNamed = [&](std::string_view name) -> LaneReport::Kind& {
      const auto found = std::ranges::find(report.kinds, name, &LaneReport::Kind::name);
      return found != report.kinds.end() ? *found : report.kinds.emplace_back(name);
    };
    for (const Work* work = first_; work; work = work->next_) kindNamed(work->kind_).queued++;
    for (const Thread& thread : threads_) {
      if (thread.doing.empty()) continue;
      kindNamed(thread.doing).running++;
    }
    std::ranges::sort(report.kinds, std::greater(), [](const auto& kind) { return kind.queued + kind.running; });
    return report;
  }

 private:
  struct Thread {
    LaneThreads* lane;
    std::string_view doing;
    sem_t wake;
  };

  void unlink(Work& work) {
    (work.previous_ ? work.previous_->next_ : first_) = work.next_;
    (work.next_ ? work.next_->previous_ : last_) = work.previous_;
    work.queuedAt_ = 0;
    queued_--;
  }

  bool isBrisk() const { return typicalNanos_ < kBriskNanos; }

  // Gets one more thread on its way to the queue, unless one is already or none is needed.
  void summonAndUnlock(std::unique_lock<std::mutex>& lock) {
    Thread* sleeper = nullptr;
    if (first_ && !isSummoning_ && !(hasLookout_ && running_ > 0 && isBrisk())) {
      if (!idle_.empty()) {
        sleeper = idle_.back();  // Its caches are the warmest.
        idle_.pop_back();
      }
      isSummoning_ = sleeper || startThread();
    }
    lock.unlock();
    if (sleeper) sem_post(&sleeper->wake);
  }

  bool startThread() {
    // Read late, since programs set UV_THREADPOOL_SIZE in their first lines.
    if (limit_ == 0) limit_ = limitOf(lane_);
    if (threads_.size() >= limit_) return false;
    Thread& thread = threads_.emplace_back(this);
    sem_init(&thread.wake, 0, 0);
    const auto enter = [](void* raw) -> void* {
      auto& self = *static_cast<Thread*>(raw);
      self.lane->serve(self);
    };
    pthread_t id = 0;
    const int status = pthread_create(&id, nullptr, enter, &thread);
    if (status == 0) return true;
    threads_.pop_back();
    if (!threads_.empty()) return false;  // Those that there are will get to it.
    std::fprintf(stderr, "eddy: cannot start a thread: %s\n", uv_strerror(-status));
    std::abort();
  }

  [[noreturn]] void serve(Thread& self) {
    pthread_setname_np(pthread_self(), (std::string("eddy-") + kNames[std::to_underlying(lane_)]).c_str());
    std::unique_lock lock(mutex_);
    for (;;) {
      isSummoning_ = false;
      keepLookout(lock);
      work(self, lock);
      idle_.push_back(&self);
      lock.unlock();
      while (sem_wait(&self.wake) != 0) continue;
      lock.lock();
    }
  }

  // Returns when this thread is needed, or when the burst is over.
  void keepLookout(std::unique_lock<std::mutex>& lock) {
    if (hasLookout_ || running_ == 0 || !isBrisk()) return;
    hasLookout_ = true;
    for (uint64_t seen = 0; std::exchange(seen, started_) != started_ && !isBehind();) {
      lock.unlock();
      std::this_thread::sleep_for(std::chrono::nanoseconds(kPatienceNanos));
      lock.lock();
    }
    hasLookout_ = false;
  }

  bool isBehind() const { return first_ && uv_hrtime() - first_->queuedAt_ > kPatienceNanos; }

  void work(Thread& self, std::unique_lock<std::mutex>& lock) {
    running_++;
    for (uint64_t now = uv_hrtime(); first_;) {
      Work& next = *first_;
      totalWait_ += now - std::min(now, next.queuedAt_);
      started_++;
      unlink(next);
      self.doing = next.kind_;
      summonAndUnlock(lock);
      next.perform();
      const uint64_t start = std::exchange(now, uv_hrtime());
      lock.lock();
      typicalNanos_ = (typicalNanos_ * 7 + std::min(now - start, kBriskNanos * 4)) / 8;
    }
    self.doing = {};
    running_--;
  }

  const Lane lane_;
  std::mutex mutex_;
  Work* first_ = nullptr;
  Work* last_ = nullptr;
  std::list<Thread> threads_;
  std::vector<Thread*> idle_;
  bool isSummoning_ = false;
  uint32_t limit_ = 0;
  bool hasLookout_ = false;
  uint32_t running_ = 0;
  std::atomic<uint32_t> queued_ = 0;
  uint64_t typicalNanos_ = kBriskNanos * 2;
  uint64_t started_ = 0;
  uint64_t totalWait_ = 0;
};

void Work::enqueue() { LaneThreads::of(lane_).add(*this); }

bool Work::withdraw() { return LaneThreads::of(lane_).withdraw(*this); }

LaneReport reportLane(Lane lane) { return LaneThreads::of(lane).report(); }

uint32_t queuedIn(Lane lane) { return LaneThreads::of(lane).queued(); }

void runInLane(Lane lane, Task task) { (new TaskWork(lane, std::move(task)))->enqueue(); }

}  // namespace eddy
