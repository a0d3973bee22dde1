#include "doctor/summons.h"

#include <pthread.h>

#include <future>

#include "doctor/vitals.h"
#include "io/descriptor.h"
#include "io/gate.h"
#include "io/owned_fd.h"

namespace eddy::doctor {
namespace {

using namespace std::chrono_literals;
using DescribeSelf = bind::Callback<"describeSelf()", std::string()>;
using OpenInspector = bind::Callback<"openInspector()", void()>;

constexpr auto kPatience = 300ms;
constexpr int kProbes = 10;
constexpr double kMillisecond = 1e6;

pthread_t thread;

// How long the loop takes to get to a new task, in milliseconds. Nothing if it does not in time.
std::optional<double> probe(Loop& loop) {
  std::promise<void> ran;
  const std::future<void> done = ran.get_future();
  const uint64_t start = uv_hrtime();
  loop.mailbox()->post([ran = std::move(ran)]() mutable { ran.set_value(); });
  if (done.wait_for(kPatience) != std::future_status::ready) return std::nullopt;
  return static_cast<double>(uv_hrtime() - start) / kMillisecond;
}

// What only the loop's own thread can tell, or "null" if it is inside a native call.
std::string askRealm(Loop& loop) {
  std::promise<std::string> answer;
  std::future<std::string> answered = answer.get_future();
  interject(loop, [&realm = loop.realm(), answer = std::move(answer)]() mutable {
    std::string json;
    const Value text = DescribeSelf::callHook(realm);
    answer.set_value(!text.IsEmpty() && fromJs(realm, text, json) ? json : "null");
  });
  return answered.wait_for(kPatience * 3) == std::future_status::ready ? answered.get() : "null";
}

std::string describeProcess(Loop& loop) {
  std::string delays;
  bool isBlocked = false;
  const uint64_t start = uv_hrtime();
  const uint64_t idleBefore = uv_metrics_idle_time(loop.uv());
  for (int i = 0; i < kProbes && !isBlocked; i++) {
    const std::optional<double> delay = probe(loop);
    isBlocked = !delay;
    delays += (i == 0 ? "" : ",") + std::to_string(delay.value_or(static_cast<double>(kPatience.count())));
    uv_sleep(20);
  }
  const uint64_t idle = uv_metrics_idle_time(loop.uv());
  const uint64_t now = uv_hrtime();
  const auto utilization = [](uint64_t idleTime, uint64_t total) {
    return std::to_string(std::max(0.0, 1 - static_cast<double>(idleTime) / static_cast<double>(total)));
  };
  const std::string phase = phaseName(loop.pulse().phase);
  const std::string realm = askRealm(loop);
  size_t resident = 0;
  uv_resident_set_memory(&resident);
  return std::string(R"({"isBlocked":)") + (isBlocked ? "true" : "false") + R"(,"phase":")" + phase +
         R"(","binding":")" + (realm == "null" ? runningBinding(loop.realm()) : "") + R"(","delays":[)" + delays +
         R"(],"utilization":)" + utilization(idle - idleBefore, now - start) + R"(,"utilizationSinceStart":)" +
         utilization(idle, now - loop.pulse().created) + R"(,"rss":)" + std::to_string(resident) + R"(,"lanes":)" +
         describeLanes() + R"(,"realm":)" + realm + '}';
}

void answer(Loop& loop, int ticket) {
  const OwnedFd doctor(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const sockaddr_un address = socketFor(ticket);
  if (connect(doctor.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) < 0) return;
  if (peerOf(doctor.get()).uid == geteuid()) writeFully(doctor.get(), asBytes(describeProcess(loop)));
}

void* await(void* data) {
  Loop& loop = *static_cast<Loop*>(data);
  pthread_setname_np(pthread_self(), kThreadName);
  sigset_t wanted;
  sigemptyset(&wanted);
  sigaddset(&wanted, kSummons);
  for (siginfo_t signal;;) {
    if (sigwaitinfo(&wanted, &signal) < 0) continue;
    if (signal.si_code == SI_QUEUE) {
      answer(loop, signal.si_value.sival_int);
    } else if (signal.si_pid == getpid() && !gate::isEnforcing()) {
      interject(loop, [&loop] { OpenInspector::callHook(loop.realm()); });
    }
  }
}

}  // namespace

void answerSummons(Realm& realm) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const int status = pthread_create(&thread, nullptr, await, &Loop::of(realm));
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (status != 0 || realm.options().has("--disable-sigusr1")) return;
  std::signal(SIGUSR1, [](int) { pthread_kill(thread, kSummons); });
}

EDDY_MODULE(summons, DescribeSelf::hook(), OpenInspector::hook());

}  // namespace eddy::doctor
