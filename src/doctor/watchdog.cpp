// The thread behind --doctor. It looks at the loop's pulse and the pool every few milliseconds, and
// tells lib/ of trouble. Only when the loop cannot be interrupted does it speak for itself.
#include <csignal>
#include <cstdio>
#include <set>
#include <thread>

#include "doctor/vitals.h"
#include "loop/lanes.h"

namespace eddy::doctor {
namespace {

// Times are in microseconds, on the clock of V8's profiles.
struct Block {
  uint32_t id;
  const char* phase;
  uint64_t since;
  uint64_t until;
  EDDY_RECORD(id, phase, since, until)
};

using OnBlocked = bind::Callback<"onBlocked(block, isPrompt)", bool(Block, bool)>;
using OnUnblocked = bind::Callback<"onUnblocked(block)", void(Block)>;
using OnLaneWaiting = bind::Callback<"onLaneWaiting(lane)", void(uint32_t)>;
using OnFatalSignal = bind::Callback<"onFatalSignal(signal)", void(int32_t)>;

constexpr uint64_t kTick = 5'000;
// An interrupt that takes longer than this was held up by a native call, and lands on the wrong line.
constexpr uint64_t kPrompt = 10'000;
constexpr uint64_t kLaneQuiet = 1'000'000;

std::atomic<int> fatalSignal = 0;

uint64_t microseconds() { return uv_hrtime() / 1000; }

class Watchdog final : public RealmState {
 public:
  explicit Watchdog(Realm& realm) : realm_(realm), loop_(Loop::of(realm)) {}

  void start(uint32_t milliseconds) {
    threshold_ = milliseconds * 1000UL;
    for (const int signal : {SIGINT, SIGTERM}) catchOnce(signal);
    // The main realm is never freed, so the thread may run until the process ends.
    std::thread([this] {
      for (;; usleep(kTick)) look();
    }).detach();
  }

  // How often each phase was seen running JavaScript, and last how often none was.
  std::vector<std::tuple<const char*, uint32_t>> phaseCounts() const {
    std::vector<std::tuple<const char*, uint32_t>> counts;
    for (size_t i = 0; i + 1 < seen_.size(); i++)
      counts.emplace_back(phaseName(static_cast<Phase>(i)), seen_[i].load());
    counts.emplace_back("waiting", seen_.back().load());
    return counts;
  }

  // The block that is going on, or that has ended too lately for the loop to have been told.
  std::optional<Block> takeBlock() {
    const std::scoped_lock lock(mutex_);
    if (block_) block_->until = microseconds();
    return std::exchange(block_, std::nullopt);
  }

 private:
  // So that the findings are written even if the loop is blocked for good. A second signal is not caught.
  static void catchOnce(int signal) {
    struct sigaction action{};
    if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) return;
    action.sa_handler = [](int caught) { fatalSignal = caught; };
    action.sa_flags = SA_RESTART | SA_RESETHAND;
    sigaction(signal, &action, nullptr);
  }

  void look() {
    const uint64_t now = microseconds();
    const uint32_t crossings = loop_.pulse().crossings.load(std::memory_order_relaxed);
    const Phase phase = loop_.pulse().phase.load(std::memory_order_relaxed);
    const bool isInCallback = crossings % 2 == 1;
    seen_[isInCallback ? std::to_underlying(phase) : seen_.size() - 1]++;
    // A gap in this thread's own looks means that the whole process was stopped.
    const bool wasAway = now - std::exchange(lookedAt_, now) > std::max(threshold_, 10 * kTick);
    if (std::exchange(crossings_, crossings) != crossings || !isInCallback || wasAway) {
      if (const auto ended = takeBlock()) interject(loop_, [this, ended] { OnUnblocked::callHook(realm_, *ended); });
      since_ = now;
    } else if (now - since_ >= threshold_) {
      followBlock({crossings, phaseName(phase), since_, now}, phase == Phase::kStart);
    }
    if (seen_.back() % 4 == 0 || isInCallback) lookAtLanes(now);
    if (const int signal = fatalSignal.exchange(0)) endBy(signal);
  }

  void followBlock(Block block, bool isStarting) {
    const uint64_t now = block.until;
    {
      const std::scoped_lock lock(mutex_);
      if (!block_) nextAskAt_ = now;
      block_ = block;
    }
    if (reportedBlock_ == block.id || isAnswering_) return;
    if (const uint64_t askedAt = askedAt_; askedAt != 0) {
      // Loading a program takes long native calls, and is no fault.
      if (now - askedAt > (isStarting ? 5 * threshold_ : kPrompt)) announceNativeCall(block);
    } else if (now >= nextAskAt_) {
      nextAskAt_ = now + std::max(kPrompt, (now - block.since - threshold_) / 4);
      askedAt_ = now;
      interject(loop_, [this, block] {
        isAnswering_ = true;
        const bool isPrompt = microseconds() - block.until < kPrompt;
        const Value isReported =
            loop_.pulse().crossings == block.id ? OnBlocked::callHook(realm_, block, isPrompt) : Value();
        if (!isReported.IsEmpty() && isReported->IsTrue()) reportedBlock_ = block.id;
        askedAt_ = 0;
        isAnswering_ = false;
      });
    }
  }

  void announceNativeCall(const Block& block) {
    if (std::exchange(announcedBlock_, block.id) == block.id) return;
    const std::string binding = runningBinding(realm_);
    const std::string call = binding.empty() ? "one call of V8, such as JSON.parse" : "the native call " + binding;
    if (!announced_.insert(block.phase + call).second) return;
    std::fprintf(
        stderr,
        "eddy doctor: blocked loop: %lu ms so far in the %s phase, inside %s. Its line follows when it returns.\n",
        (block.until - block.since) / 1000, block.phase, call.c_str());
  }

  void lookAtLanes(uint64_t now) {
    for (uint32_t lane = 0; lane < laneToldAt_.size(); lane++) {
      if (now - laneToldAt_[lane] < kLaneQuiet ||
          reportLane(static_cast<Lane>(lane)).oldestWaitNanos / 1000 < threshold_)
        continue;
      laneToldAt_[lane] = now;
      interject(loop_, [this, lane] { OnLaneWaiting::callHook(realm_, lane); });
    }
  }

  void endBy(int signal) {
    interject(loop_, [this, signal] {
      isEnding_ = true;
      OnFatalSignal::callHook(realm_, signal);
      raise(signal);
    });
    uv_sleep(1000);
    if (!isEnding_) raise(signal);  // A native call is in the way.
  }

  Realm& realm_;
  Loop& loop_;
  uint64_t threshold_ = 0;
  uint64_t lookedAt_ = 0;
  uint64_t since_ = 0;
  uint64_t nextAskAt_ = 0;
  uint32_t crossings_ = 0;
  uint32_t announcedBlock_ = 0;
  std::atomic<uint64_t> askedAt_ = 0;
  std::atomic<uint32_t> reportedBlock_ = 0;
  std::atomic<bool> isAnswering_ = false;
  std::atomic<bool> isEnding_ = false;
  std::array<std::atomic<uint32_t>, std::to_underlying(Phase::kCount) + 1> seen_{};
  std::array<uint64_t, std::to_underlying(Lane::kCount)> laneToldAt_{};
  std::set<std::string> announced_;
  std::mutex mutex_;
  std::optional<Block> block_;
};

void startWatchdog(Watchdog& watchdog, uint32_t milliseconds) { watchdog.start(milliseconds); }
auto phaseCounts(Watchdog& watchdog) { return watchdog.phaseCounts(); }
auto takeBlock(Watchdog& watchdog) { return watchdog.takeBlock(); }

}  // namespace

EDDY_OPTIONS({"--doctor", OptionSpec::Kind::kOptionalValue, "say why the loop is slow, past MS (default 100)", "MS"},
             {"--doctor-report", OptionSpec::Kind::kValue, "the same, and write a page of charts at exit", "FILE"});

EDDY_MODULE(watchdog, bind::function<&startWatchdog>("startWatchdog(milliseconds)"),
            bind::function<&phaseCounts>("phaseCounts()"), bind::function<&takeBlock>("takeBlock()"), OnBlocked::hook(),
            OnUnblocked::hook(), OnLaneWaiting::hook(), OnFatalSignal::hook());

}  // namespace eddy::doctor
