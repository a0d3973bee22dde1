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
  const std::scoped_lock lock(mutex_);
  if (abandoned_) return;
  messages_.push_back(std::move(message));
  ringOnce();
}

void Inbox::hangUp() {
  const std::scoped_lock lock(mutex_);
  hungUp_ = true;
  rung_ = false;  // A port that is not listening still wants to hear of this.
  ringOnce();
}

void Inbox::ringOnce() {
  if (bell_ && !std::exchange(rung_, true)) bell_();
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
  const std::scoped_lock lock(inbox_->mutex_);
  inbox_->bell_ = std::move(bell);
  inbox_->rung_ = false;
  if (inbox_->hungUp_ || !inbox_->messages_.empty() || position_ < batch_.size()) inbox_->ringOnce();
}

std::optional<Message> ChannelEnd::next() {
  if (position_ == batch_.size()) {
    batch_.clear();
    position_ = 0;
    const std::scoped_lock lock(inbox_->mutex_);
    batch_.swap(inbox_->messages_);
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
