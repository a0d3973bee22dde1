// A realm's io_uring. It has no kernel polling thread, so each request runs with the rights of the moment.
#pragma once

#include <deque>
#include <memory>

#include "loop/loop.h"

struct io_uring;
struct io_uring_sqe;

namespace eddy {

class Ring final : public RealmState {
 public:
  // Work of one or more steps. It is dropped unfinished if the realm stops.
  class Request {
   public:
    virtual ~Request() = default;
    virtual void prepare(io_uring_sqe& step) = 0;
    // Takes the step's result or negative errno. True if another step follows.
    virtual bool advance(int result) = 0;
    // After the last step, or in place of the next one if the ring may no longer be used.
    virtual void leave() = 0;
  };

  explicit Ring(Realm& realm);
  ~Ring() override;

  // For good and in every realm: under the permission model, and once the process has changed its credentials.
  static void forbid();
  // False if it is not wanted, or forbidden, or the kernel refuses it.
  bool isUsable() const;
  void add(std::unique_ptr<Request> request);

 private:
  void onExit() override;
  void onStop() override;
  void fill();
  void reap();
  void waitForSteps(bool forever);

  std::unique_ptr<io_uring> ring_;
  uv_poll_t poll_{};
  uv_prepare_t prepare_{};
  std::deque<std::unique_ptr<Request>> waiting_;
  uint32_t inFlight_ = 0;
  bool isStopped_ = false;
};

}  // namespace eddy
