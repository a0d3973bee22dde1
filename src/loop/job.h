// A job is a request that finishes once: work on a lane's thread, then one callback on the loop.
//
//   Result<Stats> stat(std::string path);
//   bind::function<&stat>("statSync(path)"), bind::job<&stat, Lane::kFiles, "FSREQCALLBACK">("stat(path)")
//
// A job may outlive its realm, so its parameters own their data: std::string, SharedBytes, shared_ptr.
#pragma once

#include <memory>
#include <optional>

#include "engine/bind.h"
#include "loop/pool.h"

namespace eddy {

class Job {
 public:
  virtual ~Job() = default;
  // On a thread of the lane. It must not touch V8.
  virtual void run() = 0;
  // On the loop's thread.
  virtual Result<Value> finish(Realm& realm) = 0;
};

// Calls `done(error, value)` once, in the async context that is current now.
void submit(Realm& realm, Lane lane, const char* asyncType, std::unique_ptr<Job> job, v8::Local<v8::Function> done);

namespace bind {

template <auto Function>
class FunctionJob final : public Job {
 public:
  using Outcome = Signature<decltype(Function)>::Return;

  void run() override { outcome_.emplace(arguments.apply(Function)); }

  Result<Value> finish(Realm& realm) override {
    if (!*outcome_) return Failure(std::move(*outcome_).error());
    return toJs(realm, *std::move(outcome_));
  }

  Signature<decltype(Function)>::Parameters arguments;

 private:
  std::optional<Outcome> outcome_;
};

template <auto Function, Lane In, Literal AsyncType>
void invokeJob(const CallInfo& info) {
  Realm& realm = Realm::of(info.GetIsolate());
  auto job = std::make_unique<FunctionJob<Function>>();
  if (!job->arguments.read(realm, info)) return;
  const Value done = info[job->arguments.count];
  if (!done->IsFunction()) return throwBadArgument(realm, done, job->arguments.count);
  submit(realm, In, AsyncType.text, std::move(job), done.As<v8::Function>());
}

// `Function` returns a Result. JavaScript passes a callback after its arguments.
template <auto Function, Lane In, Literal AsyncType>
consteval Member job(const char* signature) {
  using S = Signature<decltype(Function)>;
  return {Member::Kind::kJob, signature, invokeJob<Function, In, AsyncType>, &Convert<typename S::Return>::kType,
          S::Parameters::kTypes};
}

}  // namespace bind
}  // namespace eddy
