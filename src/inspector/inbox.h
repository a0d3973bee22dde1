// How other threads reach a realm's inspector, whether that realm is idle, busy or paused.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>

#include "loop/loop.h"

namespace eddy::inspector {

// Sends one protocol message to a client. Called on the inspected thread.
using Reply = std::function<void(std::string)>;

class Inbox {
 public:
  struct Letter {
    enum class Kind : uint8_t { kOpen, kMessage, kClose, kNotice };  // A notice is passed on to the client.

    Kind kind;
    uint64_t session;
    std::string message;
    Reply reply;            // For kOpen.
    bool isRemote = false;  // For kOpen. The process waits for such a client to leave.
  };

  explicit Inbox(Realm& realm) : realm_(&realm), mailbox_(Loop::of(realm).mailbox()) {}

  static uint64_t newSessionId();
  // The main thread's, once `adoptAsMain` has been called.
  static const std::shared_ptr<Inbox>& main();
  static void adoptAsMain(Realm& realm);

  void post(Letter letter);
  // Waits only briefly, so that the caller can see whether its realm is stopping.
  std::optional<Letter> take(bool waits);
  // Later letters are dropped.
  void close();

 private:
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::deque<Letter> letters_;
  Realm* realm_;
  std::shared_ptr<Mailbox> mailbox_;
};

}  // namespace eddy::inspector
