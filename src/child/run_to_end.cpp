#include "child/run_to_end.h"

#include <poll.h>
#include <sys/socket.h>
#include <uv.h>

#include <climits>
#include <cmath>
#include <csignal>

namespace eddy {
namespace {

constexpr size_t kReadSize = 64 * 1024;

double milliseconds() { return static_cast<double>(uv_hrtime()) / 1e6; }

class Run {
 public:
  Run(Bytes input, const RunLimits& limits) : input_(input), limits_(limits) {}

  RunResult finish(const Command& command) && {
    result_.status = child_.launch(command, pipes_);
    if (result_.status < 0) return std::move(result_);
    result_.pid = child_.pid();
    result_.output.resize(pipes_.size());
    sizes_.resize(pipes_.size());
    for (size_t i = 1; i < pipes_.size(); i++) {
      if (pipes_[i]) result_.output[i].emplace();
    }
    exchange();
    pipes_.clear();
    result_.ending = child_.reap();
    for (size_t i = 1; i < sizes_.size(); i++) {
      if (result_.output[i]) std::ignore = result_.output[i]->resize(sizes_[i]);
    }
    return std::move(result_);
  }

 private:
  // Until the child has ended and its pipes are closed, or a limit is passed.
  void exchange() {
    const double deadline = milliseconds() + limits_.timeout;
    std::vector<pollfd> watched(pipes_.size() + 1, {.events = POLLIN});
    watched.back().fd = child_.descriptor();
    if (!pipes_.empty()) watched.front().events = POLLOUT;
    while (!isStopped_) {
      for (size_t i = 0; i < pipes_.size(); i++) watched[i].fd = pipes_[i].get();
      if (std::ranges::all_of(watched, [](const pollfd& each) { return each.fd < 0; })) return;
      const double left = std::min<double>(std::ceil(deadline - milliseconds()), INT_MAX);
      if (limits_.timeout > 0 && left <= 0) return stop(-ETIMEDOUT);
      if (poll(watched.data(), watched.size(), limits_.timeout > 0 ? static_cast<int>(left) : -1) <= 0) continue;
      for (size_t i = 0; i < pipes_.size() && !isStopped_; i++) {
        if (watched[i].revents != 0) i == 0 ? feed() : collect(i);
      }
      if (watched.back().revents != 0) watched.back().fd = -1;
    }
  }

  void feed() {
    if (!input_.empty()) {
      const ssize_t sent =
          attempt([&] { return send(pipes_[0].get(), input_.data(), input_.size(), MSG_DONTWAIT | MSG_NOSIGNAL); });
      if (sent == -EAGAIN) return;
      if (sent < 0) note(static_cast<int32_t>(sent));
      input_ = sent < 0 ? Bytes() : input_.subspan(sent);
    }
    if (input_.empty()) pipes_[0] = OwnedFd();
  }

  void collect(size_t index) {
    OwnedBytes& bytes = *result_.output[index];
    size_t& size = sizes_[index];
    if (bytes.size() < size + kReadSize && !bytes.resize(size * 2 + kReadSize)) return stop(-ENOMEM);
    const ssize_t count =
        attempt([&] { return recv(pipes_[index].get(), bytes.data() + size, kReadSize, MSG_DONTWAIT); });
    if (count > 0) {
      size += count;
      total_ += static_cast<double>(count);
      if (limits_.maxOutput > 0 && total_ > limits_.maxOutput) stop(-ENOBUFS);
    } else if (count != -EAGAIN) {
      pipes_[index] = OwnedFd();
    }
  }

  void note(int32_t status) {
    if (result_.status == 0 || result_.status == -EPIPE) result_.status = status;
  }

  void stop(int32_t reason) {
    note(reason);
    isStopped_ = true;
    if (child_.kill(limits_.killSignal) < 0) child_.kill(SIGKILL);
  }

  Bytes input_;
  const RunLimits& limits_;
  Child child_;
  std::vector<OwnedFd> pipes_;
  std::vector<size_t> sizes_;
  double total_ = 0;
  bool isStopped_ = false;
  RunResult result_;
};

}  // namespace

RunResult runToEnd(const Command& command, Bytes input, const RunLimits& limits) {
  return Run(input, limits).finish(command);
}

}  // namespace eddy
