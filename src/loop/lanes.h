// The pool from the inside: work that can be taken back, and what each lane is doing. Any thread may call.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "loop/pool.h"

namespace eddy {

class Work {
 public:
  // `kind` is static text, such as "readFile".
  Work(Lane lane, std::string_view kind) : lane_(lane), kind_(kind) {}
  Work(Work&&) = delete;

  // It must stay alive until `perform` is called or it is withdrawn.
  void enqueue();
  // False if a thread has already taken it.
  bool withdraw();

 protected:
  ~Work() = default;
  // On a thread of the lane, which does not touch this object again.
  virtual void perform() = 0;

 private:
  friend class LaneThreads;

  Lane lane_;
  std::string_view kind_;
  uint64_t queuedAt_ = 0;  // 0 unless it is in the queue.
  Work* previous_ = nullptr;
  Work* next_ = nullptr;
};

struct LaneReport {
  struct Kind {
    std::string_view name;
    uint32_t queued = 0;
    uint32_t running = 0;
  };

  const char* name;  // "files", "dns" or "cpu".
  uint32_t limit = 0;
  uint32_t threads = 0;
  uint32_t running = 0;
  uint32_t queued = 0;
  uint64_t started = 0;          // Jobs that a thread has taken, ever.
  uint64_t totalWaitNanos = 0;   // How long those had been queued.
  uint64_t oldestWaitNanos = 0;  // How long the head of the queue has been there.
  std::vector<Kind> kinds;       // What fills the lane now, the most common first.
};

LaneReport reportLane(Lane lane);
// Cheap enough to ask for each job.
uint32_t queuedIn(Lane lane);

}  // namespace eddy
