// The NodeWorker domain: a client of the main thread reaches each worker's inspector through its own connection.
#pragma once

#include <map>

#include "inspector/inbox.h"

namespace eddy::inspector {

// The inbox of any realm. A worker's closes, and leaves the list of workers, as its realm stops.
const std::shared_ptr<Inbox>& inboxOf(Realm& realm);

// One client's sessions with every worker, present and future.
class WorkerRelay {
 public:
  // `notify` is called on any thread.
  WorkerRelay(Reply notify, bool holdsNewWorkers);
  ~WorkerRelay();
  WorkerRelay(WorkerRelay&&) = delete;

  void holdNewWorkers(bool holds);
  void send(std::string_view sessionId, std::string_view message);
  void detach(std::string_view sessionId);

 private:
  friend struct Directory;

  struct Link {
    uint64_t session;
    std::shared_ptr<Inbox> inbox;
  };
  using Links = std::map<std::string, Link, std::less<>>;

  void attach(const std::shared_ptr<Inbox>& inbox, std::string_view description, bool isWaiting);
  void drop(Links::iterator link);

  Reply notify_;
  bool holdsNewWorkers_;
  Links links_;
};

}  // namespace eddy::inspector
