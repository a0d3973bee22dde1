#include "worker/channel.h"

#include <map>

namespace eddy {
namespace {

struct Directory {
  std::mutex mutex;
  std::multimap<std::string, std::shared_ptr<Inbox>> inboxes;
};

// Never freed: workers may still use it while the process ends.
Directory& directory() {
  static Directory& instance = *new Directory;
  return instance;
}

}  // namespace

// A message may hold the end of another channel, so none is ever freed under a lock.
void Inbox::push(Message message) {
  std::unique_lock lock(mutex_);
  if (abandoned_) return;
  messages_.push_back(std::move(message));
  hasMessages_.store(true, std::memory_order_relaxed);
  lastSender_ = std::this_thread::get_id();
  ringOnce(lock);
}

void Inbox::hangUp() {
  std::unique_lock lock(mutex_);
  hungUp_ = true;
  rung_ = false;  // A port that is not listening still wants to hear of this.
  ringOnce(lock);
}

void Inbox::ringOnce(std::unique_lock<BriefMutex>& lock) {
  if (!bell_ || std::exchange(rung_, true)) return;
  const std::function<void()> bell = bell_;
  lock.unlock();
  bell();
}

std::pair<std::unique_ptr<ChannelEnd>, std::unique_ptr<ChannelEnd>> ChannelEnd::pair() {
  auto first = std::make_unique<ChannelEnd>();
  auto second = std::make_unique<ChannelEnd>();
  first->peer_ = second->inbox_;
  second->peer_ = first->inbox_;
  return {std::move(first), std::move(second)};
}

std::unique_ptr<ChannelEnd> ChannelEnd::named(std::string name) {
  auto end = std::make_unique<ChannelEnd>();
  end->publish(std::move(name));
  return end;
}

void ChannelEnd::publish(std::string name) {
  name_ = name;
  const std::scoped_lock lock(directory().mutex);
  directory().inboxes.emplace(std::move(name), inbox_);
}

void ChannelEnd::sendToNamed(const std::string& name, Message message, const Inbox* except) {
  const std::scoped_lock lock(directory().mutex);
  for (auto [entry, last] = directory().inboxes.equal_range(name); entry != last; ++entry) {
    if (entry->second.get() != except) entry->second->push(message.copy());
  }
}

ChannelEnd::~ChannelEnd() {
  if (peer_) peer_->hangUp();
  if (name_) {
    const std::scoped_lock lock(directory().mutex);
    auto entry = directory().inboxes.lower_bound(*name_);
    while (entry->second != inbox_) ++entry;
    directory().inboxes.erase(entry);
  }
  std::vector<Message> unread;
  const std::scoped_lock lock(inbox_->mutex_);
  inbox_->abandoned_ = true;
  inbox_->bell_ = nullptr;
  unread.swap(inbox_->messages_);
}

void ChannelEnd::send(Message message) {
  if (peer_) {
    peer_->push(std::move(message));
  } else if (name_) {
    sendToNamed(*name_, std::move(message), inbox_.get());
  }
}

void ChannelEnd::setBell(std::function<void()> bell) {
  std::unique_lock lock(inbox_->mutex_);
  inbox_->bell_ = std::move(bell);
  inbox_->rung_ = false;
  if (inbox_->hungUp_ || !inbox_->messages_.empty() || position_ < batch_.size()) inbox_->ringOnce(lock);
}

// Sleeping and being woken costs both threads far more than a message does. So a receiver that has just been
// busy watches a moment for the next one, and tries that less often each time that it was in vain.
void ChannelEnd::linger(std::chrono::nanoseconds& patience) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::nanoseconds kLongestWatch = std::chrono::microseconds(40);
  constexpr uint32_t kLargestPenalty = 255;
  const auto hasNews = [this] { return inbox_->hasMessages_.load(std::memory_order_relaxed); };
  if (hasNews() || !hearsOtherThread_ || patience < kLongestWatch) return;
  if (lingersToSkip_ > 0) return void(lingersToSkip_--);
  const Clock::time_point start = Clock::now();
  Clock::duration waited{};
  while (!hasNews() && waited < kLongestWatch) waited = Clock::now() - start;
  patience -= waited;
  lingersToSkip_ = penalty_ = hasNews() ? 0 : std::min(penalty_ * 2 + 1, kLargestPenalty);
}

std::optional<Message> ChannelEnd::next(std::chrono::nanoseconds& patience) {
  if (position_ == batch_.size()) {
    batch_.clear();
    position_ = 0;
    linger(patience);
    const std::scoped_lock lock(inbox_->mutex_);
    batch_.swap(inbox_->messages_);
    inbox_->hasMessages_.store(false, std::memory_order_relaxed);
    hearsOtherThread_ = inbox_->lastSender_ != std::this_thread::get_id();
    if (batch_.empty()) {
      inbox_->rung_ = false;
      return std::nullopt;
    }
  }
  return std::move(batch_[position_++]);
}

bool ChannelEnd::isFinished() {
  const std::scoped_lock lock(inbox_->mutex_);
  return inbox_->hungUp_ && inbox_->messages_.empty() && position_ == batch_.size();
}

size_t ChannelEnd::backlog() {
  const std::scoped_lock lock(inbox_->mutex_);
  return inbox_->messages_.size() + batch_.size() - position_;
}

}  // namespace eddy
