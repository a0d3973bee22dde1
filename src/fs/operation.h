// One row gives an operation both its forms. Called without a callback after its arguments, it runs now and
// returns or throws. With one it becomes a job, which takes the first way that is open to it: at once from
// the kernel's caches, through io_uring, or on a thread of the files lane.
#pragma once

#include "fs/claim.h"
#include "fs/convert.h"
#include "io/ring.h"
#include "loop/lanes.h"
#include "loop/pending_jobs.h"

namespace eddy::fs {

enum class Effect : uint8_t { kLooks, kChanges };

template <auto Function>
struct FileJob final : Job {
  using S = bind::Signature<decltype(Function)>;

  void run() override { outcome.emplace(arguments.apply(Function)); }

  Result<Value> finish(Realm& realm) override {
    claim.release();
    if (!*outcome) return Failure(std::move(*outcome).error());
    if constexpr (std::is_same_v<typename S::Return, Result<void>>) {
      return v8::Undefined(realm.isolate());
    } else {
      return toJs(realm, **std::move(outcome));
    }
  }

  // Unlike `run`, this leaves the arguments in place for another attempt.
  decltype(auto) lend(auto function) {
    return arguments.apply([&](auto&&... each) -> decltype(auto) { return function(each...); });
  }

  Claim claim;
  S::Parameters arguments;
  std::optional<typename S::Return> outcome;
};

// A job that is ready to be sent one way or another.
struct Errand {
  void sendToLane(std::unique_ptr<Job> job) const {
    pending.queue(ticket, std::move(job), Lane::kFiles, kind, effect == Effect::kChanges);
  }

  PendingJobs& pending;
  PendingJobs::Ticket ticket;
  std::string_view kind;
  Effect effect;
};

template <auto Function, class Steps>
class RingJob final : public Ring::Request {
 public:
  RingJob(Errand errand, std::unique_ptr<FileJob<Function>> job)
      : errand_(errand), job_(std::move(job)), steps_(job_->lend([](auto&... each) { return Steps(each...); })) {}

 private:
  void prepare(io_uring_sqe& step) override { steps_.prepare(step); }
  bool advance(int result) override { return steps_.advance(result) && !errand_.ticket->isAborted; }

  void leave() override {
    if (!steps_.result) return errand_.sendToLane(std::move(job_));
    job_->outcome.emplace(*std::move(steps_.result));
    errand_.pending.deliver(errand_.ticket, std::move(job_));
  }

  Errand errand_;
  std::unique_ptr<FileJob<Function>> job_;
  Steps steps_;
};

// With many jobs under way a thread stays awake and does better by working beside the loop, which then
// helps only when that falls behind. A look at a path does not overtake a change.
inline bool mayWorkAtOnce(const PendingJobs& pending, std::optional<int32_t> fd) {
  constexpr size_t kFew = 8;
  if ((fd ? Claim::isTaken(*fd) : pending.hasChangesUnderWay()) || pending.undelivered() >= kFew) return false;
  return pending.count() <= kFew || queuedIn(Lane::kFiles) >= 2 * kFew;
}

template <auto Function, Literal Text, Effect Does, auto AtOnce, class Steps>
void invokeOperation(const bind::CallInfo& info) {
  constexpr int kCallbackIndex = FileJob<Function>::S::Parameters::kTypes.size();
  const Value done = info[kCallbackIndex];
  if (done->IsUndefined()) return bind::invokeAs<Function>(invokeOperation<Function, Text, Does, AtOnce, Steps>, info);
  Realm& realm = Realm::of(info.GetIsolate());
  if (!done->IsFunction()) {
    return realm.throwError(typeError("ERR_INVALID_ARG_TYPE", R"(The "cb" argument must be of type function)").error());
  }
  auto job = std::make_unique<FileJob<Function>>();
  if (!job->arguments.read(realm, info)) return;
  auto& pending = realm.state<PendingJobs>();
  const Errand errand{pending, pending.add("FSREQCALLBACK", done.As<v8::Function>()), nameOf(Text.view()), Does};
  const auto fd = job->lend([](const auto& subject, const auto&...) { return Claim::descriptorIn(subject); });
  if constexpr (!std::is_null_pointer_v<decltype(AtOnce)>) {
    if (auto result = mayWorkAtOnce(pending, fd) ? job->lend(AtOnce) : std::nullopt) {
      job->outcome.emplace(*std::move(result));
      return pending.deliver(errand.ticket, std::move(job));
    }
  }
  if (fd) job->claim.take(*fd);
  if constexpr (!std::is_void_v<Steps>) {
    if (auto& ring = realm.state<Ring>(); ring.isUsable() && job->lend(Steps::suits)) {
      return ring.add(std::make_unique<RingJob<Function, Steps>>(errand, std::move(job)));
    }
  }
  errand.sendToLane(std::move(job));
}

template <auto Function>
struct OperationTypes {
  using S = bind::Signature<decltype(Function)>;
  static constexpr TsType kDone{.pattern = "((error: Error | null, value: %) => void) | undefined",
                                .parts = kTypesOf<typename S::Return>,
                                .optional = true};
  static constexpr auto kParameters =
      std::apply([](auto... types) { return std::array{types..., &kDone}; }, S::Parameters::kTypes);
};

template <auto Function, Literal Text, Effect Does, auto AtOnce, class Steps>
consteval bind::Member operation() {
  bind::Member row = bind::function<Function>(Text.text);
  row.callback = invokeOperation<Function, Text, Does, AtOnce, Steps>;
  row.parameters = OperationTypes<Function>::kParameters;
  return row;
}

template <auto Function, Literal Text, auto AtOnce = nullptr, class Steps = void>
consteval bind::Member look() {
  return operation<Function, Text, Effect::kLooks, AtOnce, Steps>();
}

// The process does not exit in the middle of one of these.
template <auto Function, Literal Text, class Steps = void>
consteval bind::Member change() {
  return operation<Function, Text, Effect::kChanges, nullptr, Steps>();
}

}  // namespace eddy::fs
