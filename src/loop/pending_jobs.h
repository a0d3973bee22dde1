// The jobs that a realm has under way. job.h is the usual way in; this is for work that may not need a thread.
#pragma once

#include <list>
#include <unordered_map>

#include "loop/job.h"

namespace eddy {

class PendingJobs final : public RealmState {
 public:
  class Request;

  // The V8 handles stay here, on the loop's thread, so that a realm can end while its jobs still run.
  struct Entry {
    v8::Global<v8::Function> done;
    v8::Global<v8::Value> frame;
    v8::Global<v8::Object> resource;
    const char* asyncType = nullptr;
    Request* request = nullptr;  // If it went to a lane.
    uint64_t abortId = 0;
    bool isAborted = false;
  };
  using Ticket = std::list<Entry>::iterator;

  explicit PendingJobs(Realm& realm) : realm_(realm), loop_(Loop::of(realm)) {}

  // Keeps the callback with the current async context, and the loop alive, until the job completes.
  Ticket add(const char* asyncType, v8::Local<v8::Function> done);
  // Runs the job on a thread. `kind` is static text for the lane's report. If the job `changes` something
  // outside the process, exit waits for it.
  void queue(Ticket ticket, std::unique_ptr<Job> job, Lane lane, std::string_view kind, bool changes = false);
  // For a job that has already run: completes it in the next poll phase.
  void deliver(Ticket ticket, std::unique_ptr<Job> job);
  // Calls the callback now. Only for a callback of the loop.
  void complete(Ticket ticket, Job& job);

  const std::list<Entry>& entries() const { return entries_; }
  size_t undelivered() const { return ready_.size(); }
  size_t count() const { return entries_.size(); }
  bool hasChangesUnderWay() const { return changes_->load(std::memory_order_relaxed) > 0; }

  // Names the job that was added last, for `abort`.
  uint64_t latest();
  // A queued job leaves its lane and fails with ECANCELED. A running one sees `jobIsAborted`.
  void abort(uint64_t id);

 private:
  void onExit() override;
  std::array<Value, 2> outcomeOf(Job& job);

  Realm& realm_;
  Loop& loop_;
  std::list<Entry> entries_;
  std::vector<std::pair<Ticket, std::unique_ptr<Job>>> ready_;
  std::unordered_map<uint64_t, Ticket> abortable_;
  uint64_t lastAbortId_ = 0;
  std::shared_ptr<std::atomic<uint32_t>> changes_ = std::make_shared<std::atomic<uint32_t>>();
};

}  // namespace eddy
