// Web Locks: one table for all the threads of the process.
#include <algorithm>
#include <list>
#include <map>
#include <mutex>

#include "loop/callback_scope.h"
#include "worker/identity.h"

namespace eddy {
namespace {

enum class Manner : uint8_t { kWait, kIfAvailable, kSteal, kCount };
enum class Verdict : uint8_t { kGranted, kRefused, kStolen };

struct LockInfo {
  std::string name;
  bool isShared;
  bool isHeld;
  double threadId;
  EDDY_RECORD(name, isShared, isHeld, threadId)
};

class LockTable {
 public:
  struct Request {
    LockInfo info;
    std::function<void(Verdict)> notify;
  };

  // Never freed: workers may still use it while the process ends.
  static LockTable& instance() {
    static LockTable& table = *new LockTable;
    return table;
  }

  void add(Request& request, Manner manner) {
    const std::scoped_lock lock(mutex_);
    Queue& queue = queues_[request.info.name];
    if (manner == Manner::kSteal) {
      for (; !queue.empty() && queue.front()->info.isHeld; queue.pop_front()) queue.front()->notify(Verdict::kStolen);
      queue.push_front(&request);
    } else {
      queue.push_back(&request);
    }
    grant(queue);
    if (manner != Manner::kIfAvailable || request.info.isHeld) return;
    queue.pop_back();
    request.notify(Verdict::kRefused);
  }

  // False if the request was refused or its lock stolen.
  bool remove(Request& request) {
    const std::scoped_lock lock(mutex_);
    const auto found = queues_.find(request.info.name);
    if (found == queues_.end()) return false;
    const auto place = std::ranges::find(found->second, &request);
    if (place == found->second.end()) return false;
    found->second.erase(place);
    found->second.empty() ? void(queues_.erase(found)) : grant(found->second);
    return true;
  }

  std::vector<LockInfo> list() {
    const std::scoped_lock lock(mutex_);
    std::vector<LockInfo> all;
    for (const auto& [name, queue] : queues_) {
      for (const Request* request : queue) all.push_back(request->info);
    }
    return all;
  }

 private:
  using Queue = std::list<Request*>;  // The holders come first.

  static void grant(const Queue& queue) {
    for (Request* request : queue) {
      if (request != queue.front() && !(request->info.isShared && queue.front()->info.isShared)) return;
      if (!std::exchange(request->info.isHeld, true)) request->notify(Verdict::kGranted);
    }
  }

  std::mutex mutex_;
  std::map<std::string, Queue> queues_;
};

// A place in the queue for a lock, and then the lock itself, until `release` or the end of the thread.
class Claim final : public NativeObject {
 public:
  EDDY_CLASS(Claim, NativeObject);
  using OnVerdict = bind::Callback<"onVerdict(verdict)", void(Verdict)>;

  Claim(Realm& realm, std::string name, bool isShared, Manner manner) : NativeObject(realm), loop_(Loop::of(realm)) {
    pin();
    request_.info = {std::move(name), isShared, false, bind::sharedRecord<ThreadIdentity>(realm).threadId};
    request_.notify = [self = self_, mailbox = loop_.mailbox()](Verdict verdict) {
      mailbox->post([self, verdict] {
        if (*self) (*self)->deliver(verdict);
      });
    };
    LockTable::instance().add(request_, manner);
    loop_.ref();
  }

  // False if it had lost its place already.
  bool release() {
    if (!std::exchange(*self_, nullptr)) return false;
    stopWaiting();
    unpin();
    return LockTable::instance().remove(request_);
  }

 private:
  void onStop() override { release(); }

  void stopWaiting() {
    if (std::exchange(isWaiting_, false)) loop_.unref();
  }

  void deliver(Verdict verdict) {
    stopWaiting();
    if (const CallbackScope scope{loop_}) OnVerdict::callMethod(realm(), wrapper(), verdict);
  }

  Loop& loop_;
  LockTable::Request request_;
  std::shared_ptr<Claim*> self_ = std::make_shared<Claim*>(this);  // Null once released: a verdict may be in the mail.
  bool isWaiting_ = true;
};

std::vector<LockInfo> listLocks() { return LockTable::instance().list(); }

}  // namespace

constexpr bind::Member kClaim[] = {
    bind::constructor<Claim, std::string, bool, Manner>("(name, isShared, manner)"),
    bind::method<&Claim::release>("release()"),
    Claim::OnVerdict::event(),
};

EDDY_MODULE(locks, bind::type<Claim>(kClaim), bind::function<&listLocks>("listLocks()"),
            bind::constant<Manner::kWait>("kWait"), bind::constant<Manner::kIfAvailable>("kIfAvailable"),
            bind::constant<Manner::kSteal>("kSteal"), bind::constant<Verdict::kGranted>("kGranted"),
            bind::constant<Verdict::kStolen>("kStolen"));

}  // namespace eddy
