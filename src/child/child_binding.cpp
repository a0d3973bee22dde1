#include <csignal>

#include "child/launch.h"
#include "child/run_to_end.h"
#include "io/gate.h"
#include "io/handle.h"
#include "net/pipe.h"
#include "process/environment.h"

namespace eddy {
namespace {

struct SpawnRequest : Command {
  EDDY_RECORD(file, arguments, environment, directory, stdio, uid, gid, detached)
};

std::vector<std::string> environmentPairs(Environment& environment) {
  std::vector<std::string> pairs;
  for (auto& [name, value] : environment.variables->entries())
    pairs.push_back(std::move(name.append("=").append(value)));
  return pairs;
}

class ChildHandle;

struct Spawned {
  int32_t status = 0;
  int32_t pid = 0;
  std::vector<std::optional<Js<"Pipe">>> pipes;
  std::optional<std::unique_ptr<ChildHandle>> handle;
  EDDY_RECORD(status, pid, pipes, handle)
};

class ChildHandle final : public UvHandle<uv_poll_t> {
 public:
  EDDY_CLASS(ChildHandle, Handle);
  using OnExit = bind::Callback<"onExit(code, signal)", void(int32_t, int32_t)>;

  explicit ChildHandle(Realm& realm) : UvHandle(realm, "PROCESSWRAP") {}

  int32_t start(const Command& command, std::vector<OwnedFd>& pipes) {
    if (const int32_t status = child_.launch(command, pipes); status < 0) return status;
    if (const int status = uv_poll_init(loop().uv(), uv(), child_.descriptor()); status < 0) {
      child_.kill(SIGKILL);
      child_.reap();
      return status;
    }
    return uv_poll_start(uv(), UV_READABLE, loopCallback<&ChildHandle::onEnded>);
  }

  int32_t pid() const { return child_.pid(); }
  int32_t kill(int32_t signal) { return child_.kill(signal); }

 private:
  // Told after the poll phase, so that the child's last output and messages come before its exit.
  // A handle is freed only in the phase after that.
  void onEnded(int, int) {
    uv_poll_stop(uv());
    loop().defer([this] {
      if (isClosing()) return;
      const Ending ending = child_.reap();
      emit<OnExit>(ending.code, ending.signal);
    });
  }

  Child child_;
};

Result<Spawned> spawn(Realm& realm, const SpawnRequest& request) {
  EDDY_TRY(gate::admit(gate::Right::kSpawn, request.file));
  auto handle = std::make_unique<ChildHandle>(realm);
  std::vector<OwnedFd> pipes;
  Spawned spawned{.status = handle->start(request, pipes), .pid = handle->pid()};
  for (OwnedFd& pipe : pipes) {
    spawned.pipes.push_back(pipe ? std::optional(wrapSocket(realm, std::move(pipe))) : std::nullopt);
  }
  if (spawned.status == 0) spawned.handle = std::move(handle);
  return spawned;
}

struct Finished {
  std::vector<std::optional<OwnedBytes>> output;
  int32_t status, pid, code, signal;
  EDDY_RECORD(status, pid, code, signal, output)
};

Result<Finished> spawnAndWait(const SpawnRequest& request, const SharedBytes& input, double timeout, double maxOutput,
                              int32_t killSignal) {
  EDDY_TRY(gate::admit(gate::Right::kSpawn, request.file));
  RunResult result = runToEnd(request, input.bytes, {timeout, maxOutput, killSignal});
  return Finished{std::move(result.output), result.status, result.pid, result.ending.code, result.ending.signal};
}

constexpr bind::Member kChildHandle[] = {bind::method<&ChildHandle::kill>("kill(signal)"),
                                         ChildHandle::OnExit::event()};

}  // namespace

EDDY_MODULE(child, bind::type<ChildHandle>(kChildHandle), bind::function<&spawn>("spawn(request)"),
            bind::function<&spawnAndWait>("spawnAndWait(request, input, timeout, maxOutput, killSignal)"),
            bind::function<&environmentPairs>("environmentPairs()"),
            bind::function<&Child::reapOrphans>("reapOrphans()"), bind::constant<Command::kIgnore>("kIgnore"),
            bind::constant<Command::kPipe>("kPipe"));

}  // namespace eddy
