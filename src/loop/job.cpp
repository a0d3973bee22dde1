#include "loop/job.h"

#include <list>

#include "loop/callback_scope.h"

namespace eddy {
namespace {

// The V8 handles of jobs under way. They stay here, on the loop's thread, so that a realm can end
// while its jobs still run.
class PendingJobs final : public RealmState {
 public:
  struct Entry {
    v8::Global<v8::Function> done;
    v8::Global<v8::Value> frame;
    v8::Global<v8::Object> resource;
  };
  using Ticket = std::list<Entry>::iterator;

  explicit PendingJobs(Realm& realm) : realm_(realm), loop_(Loop::of(realm)) {}

  Ticket add(const char* asyncType, v8::Local<v8::Function> done) {
    v8::Isolate* isolate = realm_.isolate();
    const auto ticket = entries_.emplace(entries_.end());
    ticket->done.Reset(isolate, done);
    if (const auto frame = isolate->GetContinuationPreservedEmbedderDataV2().As<v8::Value>(); !frame->IsUndefined()) {
      ticket->frame.Reset(isolate, frame);
    }
    if (loop_.schedule().tracking != 0) {
      ticket->resource.Reset(isolate, v8::Object::New(isolate));
      trackInit(realm_, ticket->resource.Get(isolate), asyncType);
    }
    loop_.ref();
    return ticket;
  }

  void complete(Ticket ticket, Job& job) {
    const Entry entry = std::move(*ticket);
    entries_.erase(ticket);
    loop_.unref();
    const CallbackScope scope(loop_, entry.resource, entry.frame);
    if (!scope) return;
    v8::Isolate* isolate = realm_.isolate();
    std::array<Value, 2> arguments = outcomeOf(job);
    if (!entry.resource.IsEmpty()) trackDestroy(realm_, entry.resource.Get(isolate));
    if (!scope) return;
    std::ignore = entry.done.Get(isolate)->Call(realm_.context(), v8::Undefined(isolate), 2, arguments.data());
  }

 private:
  std::array<Value, 2> outcomeOf(Job& job) {
    const v8::TryCatch conversion(realm_.isolate());
    const Result<Value> outcome = job.finish(realm_);
    const Value nothing = v8::Undefined(realm_.isolate());
    if (conversion.HasCaught()) return {conversion.Exception(), nothing};
    if (!outcome) return {realm_.toException(outcome.error()), nothing};
    return {v8::Null(realm_.isolate()), *outcome};
  }

  Realm& realm_;
  Loop& loop_;
  std::list<Entry> entries_;
};

}  // namespace

void submit(Realm& realm, Lane lane, const char* asyncType, std::unique_ptr<Job> job, v8::Local<v8::Function> done) {
  PendingJobs* pending = &realm.state<PendingJobs>();
  const PendingJobs::Ticket ticket = pending->add(asyncType, done);
  runInLane(lane, [pending, ticket, job = std::move(job), mailbox = Loop::of(realm).mailbox()]() mutable {
    job->run();
    mailbox->post([pending, ticket, job = std::move(job)] { pending->complete(ticket, *job); });
  });
}

}  // namespace eddy
