#include "io/ring.h"

#include <liburing.h>

#include <cstdlib>

namespace eddy {
namespace {

// Also the most descriptors that requests hold open at once.
constexpr uint32_t kDepth = 64;

std::atomic<bool> isForbidden = false;

bool isWanted() {
  const char* setting = std::getenv("UV_USE_IO_URING");
  return setting && std::strtol(setting, nullptr, 10) > 0;
}

}  // namespace

Ring::Ring(Realm& realm) {
  if (isForbidden || !isWanted()) return;
  auto ring = std::make_unique<io_uring>();
  if (io_uring_queue_init(kDepth, ring.get(), 0) < 0) return;
  uv_loop_t* loop = Loop::of(realm).uv();
  // Kernels without this feature lack some of the operations too.
  if ((ring->features & IORING_FEAT_NATIVE_WORKERS) == 0 || uv_poll_init(loop, &poll_, ring->ring_fd) < 0) {
    io_uring_queue_exit(ring.get());
    return;
  }
  ring_ = std::move(ring);
  uv_prepare_init(loop, &prepare_);
  poll_.data = prepare_.data = this;
  uv_poll_start(&poll_, UV_READABLE, [](uv_poll_t* poll, int, int) { static_cast<Ring*>(poll->data)->reap(); });
  // One system call submits all that a turn of the loop asked for.
  uv_prepare_start(&prepare_, [](uv_prepare_t* prepare) { static_cast<Ring*>(prepare->data)->fill(); });
  uv_unref(asHandle(&poll_));
  uv_unref(asHandle(&prepare_));
}

Ring::~Ring() {
  if (ring_) io_uring_queue_exit(ring_.get());
}

void Ring::forbid() { isForbidden = true; }

bool Ring::isUsable() const { return ring_ && !isStopped_ && !isForbidden; }

void Ring::add(std::unique_ptr<Request> request) { waiting_.push_back(std::move(request)); }

void Ring::fill() {
  while (!waiting_.empty() && inFlight_ < kDepth) {
    std::unique_ptr<Request> request = std::move(waiting_.front());
    waiting_.pop_front();
    if (isForbidden) {
      request->leave();
      continue;
    }
    io_uring_sqe* step = io_uring_get_sqe(ring_.get());
    request->prepare(*step);
    io_uring_sqe_set_data(step, request.release());
    inFlight_++;
  }
  // If the kernel is short of memory, the steps stay queued for the next turn.
  if (io_uring_sq_ready(ring_.get()) > 0) io_uring_submit(ring_.get());
}

void Ring::reap() {
  for (io_uring_cqe* done = nullptr; io_uring_peek_cqe(ring_.get(), &done) == 0;) {
    std::unique_ptr<Request> request(static_cast<Request*>(io_uring_cqe_get_data(done)));
    const int result = done->res;
    io_uring_cqe_seen(ring_.get(), done);
    inFlight_--;
    const bool hasMore = request->advance(result);
    if (isStopped_) continue;
    if (hasMore) {
      waiting_.push_front(std::move(request));
    } else {
      request->leave();
    }
  }
}

// The kernel may still write to a request's memory, so a realm that is freed must wait for it.
void Ring::waitForSteps(bool forever) {
  isStopped_ = true;
  __kernel_timespec patience{.tv_sec = 2};
  for (io_uring_cqe* done = nullptr; inFlight_ > 0 || !waiting_.empty(); reap()) {
    if (isForbidden) waiting_.clear();
    fill();
    if (inFlight_ > 0 && io_uring_wait_cqe_timeout(ring_.get(), &done, &patience) == -ETIME && !forever) return;
  }
}

void Ring::onExit() {
  if (ring_) waitForSteps(false);
}

void Ring::onStop() {
  if (!ring_) return;
  waitForSteps(true);
  uv_close(asHandle(&poll_), nullptr);
  uv_close(asHandle(&prepare_), nullptr);
}

}  // namespace eddy
