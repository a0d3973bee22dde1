#include "inspector/workers.h"

#include <simdjson.h>

#include <set>

#include "inspector/agent.h"
#include "worker/identity.h"

namespace eddy::inspector {

using Kind = Inbox::Letter::Kind;

// Its mutex guards the relays too.
struct Directory {
  static Directory& get() {
    static auto& directory = *new Directory;  // Threads may outlive static objects.
    return directory;
  }

  bool add(const std::shared_ptr<Inbox>& inbox, std::string description) {
    const std::scoped_lock lock(mutex);
    const bool waits = std::ranges::any_of(relays, &WorkerRelay::holdsNewWorkers_);
    for (WorkerRelay* relay : relays) relay->attach(inbox, description, waits);
    workers.emplace_back(inbox, std::move(description));
    return waits;
  }

  void remove(const std::shared_ptr<Inbox>& inbox) {
    const std::scoped_lock lock(mutex);
    std::erase_if(workers, [&](const auto& worker) { return worker.first == inbox; });
    for (WorkerRelay* relay : relays) {
      relay->drop(std::ranges::find_if(relay->links_, [&](const auto& link) { return link.second.inbox == inbox; }));
    }
  }

  std::mutex mutex;
  std::vector<std::pair<std::shared_ptr<Inbox>, std::string>> workers;
  std::set<WorkerRelay*> relays;
};

namespace {

struct WorkerInbox final : RealmState {
  explicit WorkerInbox(Realm& realm) : inbox(std::make_shared<Inbox>(realm)) {}

  void onStop() override {
    inbox->close();
    Directory::get().remove(inbox);
  }

  std::shared_ptr<Inbox> inbox;
};

std::string event(std::string_view name, std::string_view sessionId, const std::string& fields = "") {
  return R"({"method":"NodeWorker.)" + std::string(name) + R"(","params":{"sessionId":")" + std::string(sessionId) +
         '"' + fields + "}}";
}

std::string toJsonString(std::string_view text) {
  simdjson::builder::string_builder json;
  json.escape_and_append_with_quotes(text);
  return std::string(json.view().value_unsafe());
}

// `description` is the protocol's WorkerInfo. Returns whether the worker has waited for a client.
// One call, so that no letter is read before the wait begins.
bool offerWorker(Realm& realm, std::string description) {
  const bool waits = Directory::get().add(inboxOf(realm), std::move(description));
  if (waits) realm.state<Agent>().waitForDebugger();
  return waits;
}

}  // namespace

const std::shared_ptr<Inbox>& inboxOf(Realm& realm) {
  return isMainThread(realm) ? Inbox::main() : realm.state<WorkerInbox>().inbox;
}

WorkerRelay::WorkerRelay(Reply notify, bool holdsNewWorkers)
    : notify_(std::move(notify)), holdsNewWorkers_(holdsNewWorkers) {
  const std::scoped_lock lock(Directory::get().mutex);
  Directory::get().relays.insert(this);
  for (const auto& [inbox, description] : Directory::get().workers) attach(inbox, description, false);
}

WorkerRelay::~WorkerRelay() {
  const std::scoped_lock lock(Directory::get().mutex);
  Directory::get().relays.erase(this);
  for (const auto& [id, link] : links_) link.inbox->post({Kind::kClose, link.session});
}

void WorkerRelay::holdNewWorkers(bool holds) {
  const std::scoped_lock lock(Directory::get().mutex);
  holdsNewWorkers_ = holds;
}

void WorkerRelay::send(std::string_view sessionId, std::string_view message) {
  const std::scoped_lock lock(Directory::get().mutex);
  const auto link = links_.find(sessionId);
  if (link != links_.end()) link->second.inbox->post({Kind::kMessage, link->second.session, std::string(message)});
}

void WorkerRelay::detach(std::string_view sessionId) {
  const std::scoped_lock lock(Directory::get().mutex);
  drop(links_.find(sessionId));
}

void WorkerRelay::attach(const std::shared_ptr<Inbox>& inbox, std::string_view description, bool isWaiting) {
  const uint64_t session = Inbox::newSessionId();
  const std::string id = std::to_string(session);
  links_.emplace(id, Link{session, inbox});
  inbox->post({Kind::kOpen, session, "", [notify = notify_, id](const std::string& message) {
                 notify(event("receivedMessageFromWorker", id, R"(,"message":)" + toJsonString(message)));
               }});
  const std::string waiting = isWaiting ? "true" : "false";
  notify_(event("attachedToWorker", id,
                R"(,"workerInfo":)" + std::string(description) + R"(,"waitingForDebugger":)" + waiting));
}

void WorkerRelay::drop(Links::iterator link) {
  if (link == links_.end()) return;
  link->second.inbox->post({Kind::kClose, link->second.session});
  notify_(event("detachedFromWorker", link->first));
  links_.erase(link);
}

EDDY_MODULE(worker_inspection, bind::function<&offerWorker>("offerWorker(description)"));

}  // namespace eddy::inspector
