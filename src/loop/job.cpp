#include "loop/job.h"

#include "loop/abort.h"
#include "loop/callback_scope.h"
#include "loop/lanes.h"
#include "loop/origins.h"
#include "loop/pending_jobs.h"

namespace eddy {
namespace {

thread_local const std::atomic<bool>* abortFlag = nullptr;

class AbortedJob final : public Job {
  void run() override {}
  Result<Value> finish(Realm&) override { return systemError(UV_ECANCELED, "job"); }
};

double latestJob(PendingJobs& pending) { return static_cast<double>(pending.latest()); }
void abortJob(PendingJobs& pending, uint64_t id) { pending.abort(id); }

}  // namespace

// Owned by its lane, then by the task that takes it back to the loop.
class PendingJobs::Request final : public Work {
 public:
  Request(PendingJobs& owner, Ticket ticket, std::unique_ptr<Job> job, Lane lane, std::string_view kind, bool changes)
      : Work(lane, kind), owner_(owner), ticket_(ticket), job_(std::move(job)), mailbox_(owner.loop_.mailbox()) {
    if (changes) ++*(changes_ = owner.changes_);
  }

  void abort() {
    aborted_ = true;
    if (!withdraw()) return;
    job_ = std::make_unique<AbortedJob>();
    sendBack();
  }

 private:
  void perform() override {
    abortFlag = &aborted_;
    job_->run();
    abortFlag = nullptr;
    sendBack();
  }

  void sendBack() {
    if (changes_) --*changes_;
    const std::shared_ptr<Mailbox> mailbox = std::move(mailbox_);
    mailbox->post([self = std::unique_ptr<Request>(this)] { self->owner_.complete(self->ticket_, *self->job_); });
  }

  PendingJobs& owner_;
  Ticket ticket_;
  std::unique_ptr<Job> job_;
  std::shared_ptr<Mailbox> mailbox_;
  std::shared_ptr<std::atomic<uint32_t>> changes_;
  std::atomic<bool> aborted_ = false;
};

PendingJobs::Ticket PendingJobs::add(const char* asyncType, v8::Local<v8::Function> done) {
  v8::Isolate* isolate = realm_.isolate();
  Entry entry{.done = {isolate, done}, .asyncType = asyncType};
  if (const auto frame = isolate->GetContinuationPreservedEmbedderDataV2().As<v8::Value>(); !frame->IsUndefined()) {
    entry.frame.Reset(isolate, frame);
  }
  if (loop_.schedule().tracking != 0) {
    entry.resource.Reset(isolate, v8::Object::New(isolate));
    trackInit(realm_, entry.resource.Get(isolate), asyncType);
  }
  loop_.ref();
  return entries_.insert(entries_.end(), std::move(entry));
}

void PendingJobs::queue(Ticket ticket, std::unique_ptr<Job> job, Lane lane, std::string_view kind, bool changes) {
  if (ticket->isAborted) return deliver(ticket, std::make_unique<AbortedJob>());
  ticket->request = new Request(*this, ticket, std::move(job), lane, kind, changes);
  ticket->request->enqueue();
  if (loop_.notesOrigins) noteJob(realm_, kind);
}

void PendingJobs::deliver(Ticket ticket, std::unique_ptr<Job> job) {
  ready_.emplace_back(ticket, std::move(job));
  if (ready_.size() > 1) return;
  loop_.mailbox()->post([this] {
    for (auto& [each, finished] : std::exchange(ready_, {})) complete(each, *finished);
  });
}

void PendingJobs::complete(Ticket ticket, Job& job) {
  const Entry entry = std::move(*ticket);
  entries_.erase(ticket);
  if (entry.abortId != 0) abortable_.erase(entry.abortId);
  loop_.unref();
  const CallbackScope scope(loop_, entry.resource, entry.frame);
  if (!scope) return;
  v8::Isolate* isolate = realm_.isolate();
  if (!entry.resource.IsEmpty()) trackDestroy(realm_, entry.resource.Get(isolate));
  if (!scope) return;
  std::array<Value, 2> arguments = outcomeOf(job);
  if (!scope) return;
  const int count = arguments[1]->IsUndefined() ? 1 : 2;
  std::ignore = entry.done.Get(isolate)->Call(realm_.context(), v8::Undefined(isolate), count, arguments.data());
}

std::array<Value, 2> PendingJobs::outcomeOf(Job& job) {
  const v8::TryCatch conversion(realm_.isolate());
  const Result<Value> outcome = job.finish(realm_);
  const Value nothing = v8::Undefined(realm_.isolate());
  if (conversion.HasCaught()) return {conversion.Exception(), nothing};
  if (!outcome) return {realm_.toException(outcome.error()), nothing};
  return {v8::Null(realm_.isolate()), outcome->IsEmpty() ? nothing : *outcome};
}

uint64_t PendingJobs::latest() {
  if (entries_.empty()) return 0;
  const auto ticket = std::prev(entries_.end());
  if (ticket->abortId == 0) abortable_.emplace(ticket->abortId = ++lastAbortId_, ticket);
  return ticket->abortId;
}

void PendingJobs::abort(uint64_t id) {
  const auto found = abortable_.find(id);
  if (found == abortable_.end() || loop_.isStopping()) return;
  found->second->isAborted = true;
  if (found->second->request) found->second->request->abort();
}

// A write that the program has started must not be cut in half. One that is stuck, as on a full pipe, is given up.
void PendingJobs::onExit() {
  constexpr int kPatienceMilliseconds = 2000;
  uint32_t left = changes_->load();
  for (int waited = 0; left > 0 && waited < kPatienceMilliseconds; waited++) {
    uv_sleep(1);
    const uint32_t before = std::exchange(left, changes_->load());
    if (left < before) waited = 0;
  }
}

bool jobIsAborted() { return abortFlag && abortFlag->load(std::memory_order_relaxed); }

void submit(Realm& realm, Lane lane, const char* asyncType, std::unique_ptr<Job> job, v8::Local<v8::Function> done) {
  auto& pending = realm.state<PendingJobs>();
  pending.queue(pending.add(asyncType, done), std::move(job), lane, asyncType);
}

EDDY_MODULE(jobs, bind::function<&latestJob>("latestJob()"), bind::function<&abortJob>("abortJob(id)"));

}  // namespace eddy
