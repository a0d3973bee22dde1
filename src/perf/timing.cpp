// The clock of `performance`, and the loop's own times.
#include <chrono>

#include "loop/callback_scope.h"
#include "process/start_time.h"

namespace eddy {
namespace {

constexpr double kMillisecond = 1e6;

double sinceStart(uint64_t time) { return time == 0 ? -1 : static_cast<double>(time - kStartTime) / kMillisecond; }

double now() { return sinceStart(uv_hrtime()); }

double timeOrigin() {
  const auto wall = std::chrono::system_clock::now().time_since_epoch();
  static const double origin = std::chrono::duration<double, std::milli>(wall).count() - now();
  return origin;
}

struct LoopTimes {
  double created, programStart, loopStart, loopExit, idleTime;
  uint64_t loopCount, events, eventsWaiting;
  EDDY_RECORD(created, programStart, loopStart, loopExit, idleTime, loopCount, events, eventsWaiting)
};

LoopTimes loopTimes(Loop& loop) {
  const Pulse& pulse = loop.pulse();
  uv_metrics_t metrics{};
  uv_metrics_info(loop.uv(), &metrics);
  return {sinceStart(pulse.created),
          sinceStart(pulse.programStart),
          sinceStart(pulse.loopStart),
          sinceStart(pulse.loopExit),
          static_cast<double>(uv_metrics_idle_time(loop.uv())) / kMillisecond,
          metrics.loop_count,
          metrics.events,
          metrics.events_waiting};
}

struct Collection {
  double startTime, duration;
  int32_t kind, flags;
  EDDY_RECORD(startTime, duration, kind, flags)
};

using OnCollections = bind::Callback<"onCollections(collections)", void(std::vector<Collection>)>;

class Collections final : public RealmState {
 public:
  explicit Collections(Realm& realm) : realm_(realm) {}

  void watch(bool wanted) {
    if (std::exchange(isWatching_, wanted) == wanted) return;
    v8::Isolate* isolate = realm_.isolate();
    wanted ? isolate->AddGCPrologueCallback(onStart, this) : isolate->RemoveGCPrologueCallback(onStart, this);
    wanted ? isolate->AddGCEpilogueCallback(onEnd, this) : isolate->RemoveGCEpilogueCallback(onEnd, this);
  }

 private:
  void onStop() override { watch(false); }

  static void onStart(v8::Isolate*, v8::GCType, v8::GCCallbackFlags, void* self) {
    static_cast<Collections*>(self)->startTime_ = now();
  }

  static void onEnd(v8::Isolate*, v8::GCType kind, v8::GCCallbackFlags flags, void* data) {
    auto& self = *static_cast<Collections*>(data);
    self.finished_.push_back({self.startTime_, now() - self.startTime_, kind, flags});
    if (self.finished_.size() > 1) return;
    Loop::of(self.realm_).mailbox()->post([&self] { self.report(); });
  }

  void report() {
    if (const CallbackScope scope{Loop::of(realm_)}) OnCollections::callHook(realm_, std::exchange(finished_, {}));
  }

  Realm& realm_;
  std::vector<Collection> finished_;
  double startTime_ = 0;
  bool isWatching_ = false;
};

void watchCollections(Collections& collections, bool wanted) { collections.watch(wanted); }

}  // namespace

EDDY_MODULE(timing, bind::function<&now>("now()"), bind::function<&timeOrigin>("timeOrigin()"),
            bind::function<&loopTimes>("loopTimes()"), bind::function<&watchCollections>("watchCollections(wanted)"),
            OnCollections::hook());

}  // namespace eddy
