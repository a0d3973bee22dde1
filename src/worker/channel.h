// The queues between ports. Everything here may be used from any thread.
#pragma once

#include <pthread.h>

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "worker/message.h"

namespace eddy {

// For a lock that is held for a few instructions: a thread that finds it taken spins a little before it sleeps.
class BriefMutex {
 public:
  void lock() { pthread_mutex_lock(&mutex_); }
  void unlock() { pthread_mutex_unlock(&mutex_); }

 private:
  pthread_mutex_t mutex_ = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
};

// The messages that wait for one port.
class Inbox {
 public:
  // Dropped if the receiver has gone.
  void push(Message message);
  // No more will come.
  void hangUp();

 private:
  friend class ChannelEnd;

  // Unlocks first, as the thread that it wakes will want the lock.
  void ringOnce(std::unique_lock<BriefMutex>& lock);

  BriefMutex mutex_;
  std::vector<Message> messages_;
  std::function<void()> bell_;
  std::atomic<bool> hasMessages_ = false;  // To be read without the lock.
  std::thread::id lastSender_;
  bool rung_ = false;
  bool hungUp_ = false;
  bool abandoned_ = false;
};

// One end of a channel. It moves between threads with its port, and freeing it closes the channel.
class ChannelEnd {
 public:
  static std::pair<std::unique_ptr<ChannelEnd>, std::unique_ptr<ChannelEnd>> pair();
  // An end that talks to every other one of that name in the process.
  static std::unique_ptr<ChannelEnd> named(std::string name);
  static void sendToNamed(const std::string& name, Message message, const Inbox* except = nullptr);

  ChannelEnd() = default;
  ~ChannelEnd();
  ChannelEnd(ChannelEnd&&) = delete;

  // Lets `sendToNamed` reach this end.
  void publish(std::string name);
  void send(Message message);
  bool isPeerOf(const ChannelEnd& other) const { return peer_ == other.inbox_; }

  // `bell` rings on the sender's thread when there is news, and not again until `next` has found none.
  void setBell(std::function<void()> bell);
  // If none waits, it may use up `patience` watching for one from another thread.
  std::optional<Message> next(std::chrono::nanoseconds& patience);
  // Whether the peer has closed and all that it sent has been taken.
  bool isFinished();
  size_t backlog();

 private:
  void linger(std::chrono::nanoseconds& patience);

  std::shared_ptr<Inbox> inbox_ = std::make_shared<Inbox>();
  std::shared_ptr<Inbox> peer_;  // Null for a named end.
  std::optional<std::string> name_;
  std::vector<Message> batch_;  // Taken from the inbox together, under one lock.
  size_t position_ = 0;
  bool hearsOtherThread_ = false;
  uint32_t lingersToSkip_ = 0;
  uint32_t penalty_ = 0;
};

}  // namespace eddy
