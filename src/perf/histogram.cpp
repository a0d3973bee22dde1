// HdrHistogram for JavaScript, and the sampler of the loop's delay that fills one.
#include <hdr/hdr_histogram.h>

#include <mutex>

#include "io/handle.h"

namespace eddy {
namespace {

// Shared by the clones of a histogram, in any thread.
struct Counts {
  std::mutex mutex;
  std::unique_ptr<hdr_histogram, decltype([](hdr_histogram* each) { hdr_close(each); })> values;
  int64_t exceeds = 0;
  std::atomic<uint64_t> lastTime = 0;

  void record(int64_t value) {
    const std::scoped_lock lock(mutex);
    if (!hdr_record_value(values.get(), value)) exceeds++;
  }

  // The first call only starts the clock.
  void recordDelta() {
    const uint64_t now = uv_hrtime();
    const uint64_t before = lastTime.exchange(now);
    if (before != 0) record(static_cast<int64_t>(now - before));
  }
};

using Big = v8::Local<v8::BigInt>;

class Distribution final : public NativeObject {
 public:
  EDDY_CLASS(Distribution, NativeObject);

  Distribution(Realm& realm, std::shared_ptr<Counts> counts) : NativeObject(realm), counts_(std::move(counts)) {}

  static Result<std::unique_ptr<Distribution>> make(Realm& realm, Big lowest, Big highest, int32_t figures) {
    hdr_histogram* values = nullptr;
    if (hdr_init(lowest->Int64Value(), highest->Int64Value(), figures, &values) != 0) {
      return typeError("ERR_INVALID_ARG_VALUE", "Invalid histogram options");
    }
    auto counts = std::make_shared<Counts>();
    counts->values.reset(values);
    return std::make_unique<Distribution>(realm, std::move(counts));
  }

  const std::shared_ptr<Counts>& counts() const { return counts_; }

  void record(std::variant<int64_t, Big> value) {
    const auto* number = std::get_if<int64_t>(&value);
    counts_->record(number ? *number : std::get<Big>(value)->Int64Value());
  }
  void recordDelta() { counts_->recordDelta(); }

  void add(Distribution& other) {
    std::unique_lock mine(counts_->mutex, std::defer_lock);
    std::unique_lock theirs(other.counts_->mutex, std::defer_lock);
    counts_ == other.counts_ ? mine.lock() : std::lock(mine, theirs);
    counts_->exceeds += other.counts_->exceeds + hdr_add(values(), other.values());
  }

  void reset() {
    const std::scoped_lock lock(counts_->mutex);
    hdr_reset(values());
    counts_->exceeds = 0;
    counts_->lastTime = 0;
  }

  Big total() {
    return big(locked([](auto* each) { return each->total_count; }));
  }
  Big min() { return big(locked(hdr_min)); }
  Big max() { return big(locked(hdr_max)); }
  Big exceeds() {
    return big(locked([this](auto*) { return counts_->exceeds; }));
  }
  double mean() { return locked(hdr_mean); }
  double stddev() { return locked(hdr_stddev); }
  Big percentile(double rank) {
    return big(locked([=](auto* each) { return hdr_value_at_percentile(each, rank); }));
  }

  std::vector<std::tuple<double, Big>> percentiles() {
    const std::scoped_lock lock(counts_->mutex);
    std::vector<std::tuple<double, Big>> found;
    hdr_iter step{};
    hdr_iter_percentile_init(&step, values(), 1);
    while (hdr_iter_next(&step)) found.emplace_back(step.specifics.percentiles.percentile, big(step.value));
    return found;
  }

  Twin share() override {
    return [counts = counts_](Realm& realm) { return toJs(realm, std::make_unique<Distribution>(realm, counts)); };
  }

 private:
  hdr_histogram* values() const { return counts_->values.get(); }
  Big big(int64_t value) const { return v8::BigInt::New(isolate(), value); }

  template <class Read>
  std::invoke_result_t<Read, hdr_histogram*> locked(Read read) {
    const std::scoped_lock lock(counts_->mutex);
    return read(values());
  }

  std::shared_ptr<Counts> counts_;
};

// Records the time between the ticks of a timer. It never keeps the loop alive.
class DelaySampler final : public UvHandle<uv_timer_t> {
 public:
  EDDY_CLASS(DelaySampler, Handle);

  DelaySampler(Realm& realm, Distribution* into, uint64_t interval)
      : UvHandle(realm, "ELDHISTOGRAM"), counts_(into->counts()) {
    uv_timer_init(loop().uv(), uv());
    uv_timer_start(uv(), loopCallback<&DelaySampler::onTick>, interval, interval);
    unref();
    counts_->lastTime = 0;
  }

 private:
  void onTick() { counts_->recordDelta(); }

  std::shared_ptr<Counts> counts_;
};

constexpr bind::Member kDistribution[] = {
    bind::factory<&Distribution::make>("(lowest, highest, figures)"),
    bind::method<&Distribution::record>("record(value)"),
    bind::method<&Distribution::recordDelta>("recordDelta()"),
    bind::method<&Distribution::add>("add(other)"),
    bind::method<&Distribution::reset>("reset()"),
    bind::method<&Distribution::total>("total()"),
    bind::method<&Distribution::min>("min()"),
    bind::method<&Distribution::max>("max()"),
    bind::method<&Distribution::exceeds>("exceeds()"),
    bind::method<&Distribution::mean>("mean()"),
    bind::method<&Distribution::stddev>("stddev()"),
    bind::method<&Distribution::percentile>("percentile(rank)"),
    bind::method<&Distribution::percentiles>("percentiles()"),
};
constexpr bind::Member kDelaySampler[] = {bind::constructor<DelaySampler, Distribution*, uint64_t>("(into, interval)")};

}  // namespace

EDDY_MODULE(histogram, bind::type<Distribution>(kDistribution), bind::type<DelaySampler>(kDelaySampler));

}  // namespace eddy
