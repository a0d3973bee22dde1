#include "loop/pool.h"

#include <array>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace eddy {
namespace {

class Threads {
 public:
  void submit(Task task) {
    const std::scoped_lock lock(mutex_);
    queue_.push_back(std::move(task));
    if (queue_.size() > idle_ && started_ < limit_) {
      started_++;
      std::thread([this] { work(); }).detach();
    }
    ready_.notify_one();
  }

 private:
  [[noreturn]] void work() {
    std::unique_lock lock(mutex_);
    for (;;) {
      idle_++;
      ready_.wait(lock, [this] { return !queue_.empty(); });
      idle_--;
      Task task = std::move(queue_.front());
      queue_.pop_front();
      lock.unlock();
      std::exchange(task, nullptr)();
      lock.lock();
    }
  }

  std::mutex mutex_;
  std::condition_variable ready_;
  std::deque<Task> queue_;
  size_t limit_ = std::max(4U, uv_available_parallelism());
  size_t started_ = 0;
  size_t idle_ = 0;
};

}  // namespace

void runInLane(Lane lane, Task task) {
  static auto& lanes = *new std::array<Threads, std::to_underlying(Lane::kCount)>;
  lanes[std::to_underlying(lane)].submit(std::move(task));
}

}  // namespace eddy
