// A worker as its parent sees it.
#include "io/gate.h"
#include "loop/callback_scope.h"
#include "worker/port.h"
#include "worker/thread.h"
#include "worker/worker_options.h"

namespace eddy {
namespace {

struct Launch {
  std::string name;
  std::vector<std::string> arguments;
  std::optional<std::vector<std::string>> execArgv;
  std::optional<std::vector<std::string>> variables;  // Names and values in turn. Without it, a copy of the parent's.
  bool sharesVariables;
  bool tracksDescriptors;
  ResourceLimits limits;
  EDDY_RECORD(name, arguments, execArgv, variables, sharesVariables, tracksDescriptors, limits)
};

std::shared_ptr<Variables> variablesFor(const std::shared_ptr<Variables>& parent, const Launch& launch) {
  if (launch.sharesVariables) return parent;
  Variables::Map copy;
  if (!launch.variables) copy.insert_range(parent->entries());
  for (size_t i = 1; launch.variables && i < launch.variables->size(); i += 2) {
    copy[(*launch.variables)[i - 1]] = (*launch.variables)[i];
  }
  return std::make_shared<Variables>(std::move(copy));
}

class Thread final : public NativeObject {
 public:
  EDDY_CLASS(Thread, NativeObject);
  using OnEnd = bind::Callback<"onEnd(exitCode, failure)", void(int32_t, std::optional<Error>)>;

  explicit Thread(Realm& realm) : NativeObject(realm), loop_(Loop::of(realm)) {}

  // Checks all that can be refused, so that a failed `new Worker` has transferred nothing.
  static Result<std::unique_ptr<Thread>> prepare(Realm& realm, Launch launch) {
    static std::atomic<uint32_t> lastId = 0;
    EDDY_TRY(gate::admit(gate::Right::kWorker, ""));
    const std::shared_ptr<Variables>& parentVariables = realm.state<Environment>().variables;
    std::shared_ptr<Variables> variables = variablesFor(parentVariables, launch);
    Result<Options> options = optionsForWorker(realm.options(), launch.execArgv, parentVariables->get("NODE_OPTIONS"),
                                               variables->get("NODE_OPTIONS"));
    if (!options) return Failure(std::move(options).error());
    options->arguments = std::move(launch.arguments);
    auto thread = std::make_unique<Thread>(realm);
    thread->limits_ = launch.limits.withDefaults();
    thread->id_ = ++lastId;
    thread->assignment_ = {.identity = {static_cast<double>(thread->id_), launch.tracksDescriptors ? 1.0 : 0.0},
                           .name = std::move(launch.name),
                           .options = *std::move(options),
                           .variables = std::move(variables)};
    return thread;
  }

  // `control` goes to the worker, where other threads can also reach it as `address`.
  Result<void> start(Port& control, std::string address) {
    if (!assignment_) return {};
    WorkerThread::Assignment assignment = *std::exchange(assignment_, std::nullopt);
    assignment.control = control.release();
    if (!assignment.control) return failure("ERR_CLOSED_MESSAGE_PORT", "Cannot send data on closed MessagePort");
    assignment.control->publish(std::move(address));
    assignment.onEnd = [this, mailbox = loop_.mailbox()](WorkerThread::Outcome outcome) {
      mailbox->post([this, outcome = std::move(outcome)] { finish(outcome); });
    };
    return WorkerThread::start(realm().image(), limits_, std::move(assignment)).transform([this](auto thread) {
      thread_ = std::move(thread);
      pin();
      setRef(true);
    });
  }

  uint32_t id() const { return id_; }
  ResourceLimits limits() const { return limits_; }

  void stop() {
    if (thread_) thread_->stop({1});
  }

  void setRef(bool wanted) {
    wanted = wanted && thread_;
    if (std::exchange(isRefed_, wanted) != wanted) wanted ? loop_.ref() : loop_.unref();
  }

  void setEcho(bool wanted) {
    if (thread_) thread_->echoesOutput = wanted;
  }

  bool ask(std::string question) {
    if (thread_) thread_->ask(std::move(question));
    return thread_ != nullptr;
  }

  std::optional<WorkerThread::LoopTimes> loopTimes() { return thread_ ? thread_->loopTimes() : std::nullopt; }

 private:
  Hold hold() override { return {isRefed_ ? "WORKER" : nullptr}; }

  void onStop() override {
    stop();
    if (thread_) thread_->waitForEnd();
  }

  void finish(const WorkerThread::Outcome& outcome) {
    setRef(false);
    thread_.reset();
    if (const CallbackScope scope{loop_}) OnEnd::callMethod(realm(), wrapper(), outcome.exitCode, outcome.failure);
    unpin();
  }

  Loop& loop_;
  uint32_t id_ = 0;
  ResourceLimits limits_;
  std::optional<WorkerThread::Assignment> assignment_;
  std::shared_ptr<WorkerThread> thread_;  // Null before the start and after the end.
  bool isRefed_ = false;
};

}  // namespace

constexpr bind::Member kThread[] = {
    bind::factory<&Thread::prepare>("(launch)"),
    bind::method<&Thread::start>("start(control, address)"),
    bind::method<&Thread::id>("id()"),
    bind::method<&Thread::limits>("limits()"),
    bind::method<&Thread::stop>("stop()"),
    bind::method<&Thread::setRef>("setRef(wanted)"),
    bind::method<&Thread::setEcho>("setEcho(wanted)"),
    bind::method<&Thread::ask>("ask(question)"),
    bind::method<&Thread::loopTimes>("loopTimes()"),
    Thread::OnEnd::event(),
};

EDDY_MODULE(worker, bind::type<Thread>(kThread));

}  // namespace eddy
