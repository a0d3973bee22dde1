#include "inspector/inbox.h"

#include "inspector/agent.h"

namespace eddy::inspector {
namespace {

std::shared_ptr<Inbox> mainInbox;

}  // namespace

uint64_t Inbox::newSessionId() {
  static std::atomic<uint64_t> last = 0;
  return ++last;
}

const std::shared_ptr<Inbox>& Inbox::main() { return mainInbox; }

void Inbox::adoptAsMain(Realm& realm) { mainInbox = std::make_shared<Inbox>(realm); }

void Inbox::post(Letter letter) {
  const std::scoped_lock lock(mutex_);
  if (!realm_) return;
  letters_.push_back(std::move(letter));
  arrived_.notify_one();
  if (letters_.size() > 1) return;
  mailbox_->post([realm = realm_] {
    if (const CallbackScope scope{Loop::of(*realm)}) realm->state<Agent>().readInbox();
  });
  const auto interrupt = [](v8::Isolate* isolate, void*) { Realm::of(isolate).state<Agent>().readInbox(); };
  realm_->isolate()->RequestInterrupt(interrupt, nullptr);
}

std::optional<Inbox::Letter> Inbox::take(bool waits) {
  std::unique_lock lock(mutex_);
  if (waits) arrived_.wait_for(lock, std::chrono::milliseconds(100), [this] { return !letters_.empty(); });
  if (letters_.empty()) return std::nullopt;
  Letter letter = std::move(letters_.front());
  letters_.pop_front();
  return letter;
}

void Inbox::close() {
  const std::scoped_lock lock(mutex_);
  realm_ = nullptr;
  letters_.clear();
}

}  // namespace eddy::inspector
