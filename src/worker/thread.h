// The life of a worker on its thread: it runs the loop of its realm to the end, and tears that down.
#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "loop/loop.h"
#include "process/environment.h"
#include "worker/channel.h"
#include "worker/host.h"
#include "worker/identity.h"

namespace eddy {

// Shared by the worker's thread and its parent's.
class WorkerThread {
 public:
  struct Outcome {
    int32_t exitCode;
    std::optional<Error> failure;  // If the worker could not start, or ran out of memory.
  };

  // In milliseconds.
  struct LoopTimes {
    double idle;
    double total;
    EDDY_RECORD(idle, total)
  };

  struct Assignment {
    ThreadIdentity identity;
    std::string name;
    Options options;
    std::shared_ptr<Variables> variables;
    std::unique_ptr<ChannelEnd> control;
    std::move_only_function<void(Outcome)> onEnd;  // Runs on the worker's thread, once its handles are closed.
  };

  static Result<std::shared_ptr<WorkerThread>> start(const Image& image, ResourceLimits limits, Assignment assignment);
  // The thread of a worker's realm.
  static WorkerThread* of(Realm& realm);

  // Safe at any instant. The first outcome stands.
  void stop(Outcome outcome);
  // For the realm, as it is freed.
  void end();
  void waitForEnd();
  // Hands `question` to lib/ in the worker, even if its JavaScript is busy or blocked in Atomics.wait.
  void ask(std::string question);
  // Questions wait until the worker calls this.
  void startAnswering(Realm& realm);
  std::optional<LoopTimes> loopTimes();

  std::unique_ptr<ChannelEnd> takeControl() { return std::move(assignment_->control); }

  // Whether the parent wants a copy of what the worker prints.
  std::atomic<bool> echoesOutput = true;

 private:
  void run(Realm& realm);
  void runProgram(Realm& realm);
  void answer(Realm& realm);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Assignment> assignment_;
  std::optional<Outcome> outcome_;
  std::vector<std::string> questions_;
  Loop* loop_ = nullptr;
  uint64_t loopStart_ = 0;
  bool isAnswering_ = false;
  bool ended_ = false;
};

}  // namespace eddy
