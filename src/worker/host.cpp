// Making a realm is most of a worker's start. So a program that replaces its workers as they end gets
// spares, made on another core while it is busy, which go away if they are not wanted soon.
#include "worker/host.h"

#include <pthread.h>
#include <uv.h>

#include <algorithm>
#include <condition_variable>
#include <list>
#include <mutex>

#include "engine/library.h"

namespace eddy {
namespace {

constexpr double kMegabyte = 1 << 20;
constexpr double kDefaultStackMb = 4;
constexpr double kLeastStackMb = 0.25;
constexpr double kRoomForSnapshotMb = 16;
constexpr double kLargestLimitMb = 1 << 20;
// Below V8's limit, for native code that runs when JavaScript has used up its share.
constexpr size_t kStackReserve = 512 << 10;
constexpr size_t kSpares = 2;
constexpr std::chrono::milliseconds kSpareLifetime{500};

// Finding them reads several files.
const v8::ResourceConstraints& defaultLimits() {
  static const v8::ResourceConstraints limits = Realm::defaultLimits();
  return limits;
}

size_t bytesOf(double megabytes) { return static_cast<size_t>(megabytes * kMegabyte); }

struct Host {
  const Image& image;
  const ResourceLimits limits;
  Guest guest;
  std::vector<const LibraryFile*> likelyFiles;
  std::condition_variable hasGuest;
};

struct Spares {
  std::mutex mutex;
  std::list<Host*> waiting;
  std::vector<const LibraryFile*> filesOfLastGuest;
  std::chrono::steady_clock::time_point lastEnd;
};

// Never freed: workers may still use it while the process ends.
Spares& spares() {
  static Spares& instance = *new Spares;
  return instance;
}

v8::ResourceConstraints constraintsOf(const ResourceLimits& limits) {
  v8::ResourceConstraints constraints = defaultLimits();
  // To V8, zero asks for the default.
  constraints.set_max_young_generation_size_in_bytes(std::max(bytesOf(limits.maxYoungGenerationSizeMb), size_t{1}));
  constraints.set_max_old_generation_size_in_bytes(
      bytesOf(std::max(limits.maxOldGenerationSizeMb, kRoomForSnapshotMb)));
  constraints.set_code_range_size_in_bytes(bytesOf(limits.codeRangeSizeMb));
  return constraints;
}

// A heap that fills while the snapshot is read would end the process, so a small limit is set only afterwards.
// V8 lowers its limit in no other way than this.
void lowerHeapLimit(v8::Isolate* isolate, double megabytes) {
  if (megabytes >= kRoomForSnapshotMb) return;
  const v8::NearHeapLimitCallback unchanged = [](void*, size_t limit, size_t) { return limit; };
  isolate->AddNearHeapLimitCallback(unchanged, nullptr);
  isolate->RemoveNearHeapLimitCallback(unchanged, std::max(bytesOf(megabytes), size_t{1}));
}

void* runHost(void* argument) {
  const std::unique_ptr<Host> host(static_cast<Host*>(argument));
  Realm realm(host->image, {}, constraintsOf(host->limits));
  // V8 ignores a stack limit that is given with the other constraints.
  realm.isolate()->SetStackLimit(reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) -
                                 bytesOf(host->limits.stackSizeMb));
  lowerHeapLimit(realm.isolate(), host->limits.maxOldGenerationSizeMb);
  compileAhead(realm, host->likelyFiles);
  std::unique_lock lock(spares().mutex);
  if (!host->hasGuest.wait_for(lock, kSpareLifetime, [&] { return static_cast<bool>(host->guest); })) {
    spares().waiting.remove(host.get());
    return nullptr;
  }
  lock.unlock();
  host->guest(realm);
  lock.lock();
  spares().filesOfLastGuest = filesUsedBy(realm);
  spares().lastEnd = std::chrono::steady_clock::now();
  return nullptr;
}

// std::thread cannot choose the size of its stack.
int start(std::unique_ptr<Host> host) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setstacksize(&attributes, bytesOf(host->limits.stackSizeMb) + kStackReserve);
  pthread_t thread{};
  const int status = pthread_create(&thread, &attributes, runHost, host.get());
  pthread_attr_destroy(&attributes);
  if (status == 0) std::ignore = host.release();
  return -status;
}

// Under the lock, so that the thread cannot end before it is listed.
void addSpare(const Image& image, const ResourceLimits& limits) {
  auto spare = std::make_unique<Host>(image, limits, nullptr, spares().filesOfLastGuest);
  Host* listed = spare.get();
  if (start(std::move(spare)) == 0) spares().waiting.push_back(listed);
}

}  // namespace

ResourceLimits ResourceLimits::withDefaults() const {
  const v8::ResourceConstraints& defaults = defaultLimits();
  const auto choose = [](double given, size_t fallback) {
    return given >= 0 ? std::min(given, kLargestLimitMb) : static_cast<double>(fallback) / kMegabyte;
  };
  return {choose(maxYoungGenerationSizeMb, defaults.max_young_generation_size_in_bytes()),
          choose(maxOldGenerationSizeMb, defaults.max_old_generation_size_in_bytes()),
          choose(codeRangeSizeMb, defaults.code_range_size_in_bytes()),
          std::max(choose(stackSizeMb, bytesOf(kDefaultStackMb)), kLeastStackMb)};
}

int hostOnThread(const Image& image, const ResourceLimits& limits, Guest guest) {
  static const bool hasOtherCore = uv_available_parallelism() > 1;
  // With a small heap, even compiling ahead could fill it while no worker is there to answer for that.
  const bool isOrdinary = limits == ResourceLimits().withDefaults();
  std::list<Host*>& waiting = spares().waiting;
  const std::scoped_lock lock(spares().mutex);
  int status = 0;
  if (isOrdinary && !waiting.empty()) {
    waiting.front()->guest = std::move(guest);
    waiting.front()->hasGuest.notify_one();
    waiting.pop_front();
  } else {
    status = start(std::make_unique<Host>(image, limits, std::move(guest)));
  }
  if (isOrdinary && hasOtherCore && std::chrono::steady_clock::now() - spares().lastEnd < kSpareLifetime) {
    for (size_t count = waiting.size(); count < kSpares; count++) addSpare(image, limits);
  }
  return status;
}

}  // namespace eddy
