#include "doctor/vitals.h"

#include "loop/callback_scope.h"
#include "loop/lanes.h"

namespace eddy::doctor {
namespace {

std::string field(const char* name, auto number) { return std::string(",\"") + name + "\":" + std::to_string(number); }

std::string describeLane(const LaneReport& lane) {
  std::string kinds;
  for (const auto& [name, queued, running] : lane.kinds) {
    kinds += (kinds.empty() ? R"({"name":")" : R"(,{"name":")") + std::string(name) + '"' + field("queued", queued) +
             field("running", running) + '}';
  }
  constexpr double kMillisecond = 1e6;
  return R"({"name":")" + std::string(lane.name) + '"' + field("limit", lane.limit) + field("threads", lane.threads) +
         field("running", lane.running) + field("queued", lane.queued) + field("started", lane.started) +
         field("totalWaitMs", static_cast<double>(lane.totalWaitNanos) / kMillisecond) +
         field("oldestWaitMs", static_cast<double>(lane.oldestWaitNanos) / kMillisecond) + R"(,"kinds":[)" + kinds +
         "]}";
}

std::string findBinding(std::span<const bind::Member> members, v8::FunctionCallback callback, const char* owner) {
  for (const bind::Member& member : members) {
    if (member.callback == callback) return owner + ("." + std::string(nameOf(member.signature)));
    if (std::string found = findBinding(member.children(), callback, member.signature); !found.empty()) return found;
  }
  return "";
}

struct StackFrame {
  std::string name, file;
  int32_t line, column;
  EDDY_RECORD(name, file, line, column)
};

// The innermost first. Unlike an Error's stack, this runs none of the program's code.
std::vector<StackFrame> currentStack(Realm& realm) {
  constexpr int kDeepest = 32;
  const v8::Local<v8::StackTrace> trace = v8::StackTrace::CurrentStackTrace(realm.isolate(), kDeepest);
  std::vector<StackFrame> stack(trace->GetFrameCount());
  for (uint32_t i = 0; i < stack.size(); i++) {
    const v8::Local<v8::StackFrame> frame = trace->GetFrame(realm.isolate(), i);
    stack[i] = {.line = frame->GetLineNumber(), .column = frame->GetColumn()};
    if (const auto name = frame->GetFunctionName(); !name.IsEmpty()) appendUtf8(realm.isolate(), name, stack[i].name);
    if (const auto file = frame->GetScriptName(); !file.IsEmpty()) appendUtf8(realm.isolate(), file, stack[i].file);
  }
  return stack;
}

}  // namespace

const char* phaseName(Phase phase) {
  constexpr std::array kNames{"start-up", "timers", "poll", "check", "close", "exit"};
  return kNames[std::to_underlying(phase)];
}

std::string describeLanes() {
  std::string lanes;
  for (uint8_t lane = 0; lane < std::to_underlying(Lane::kCount); lane++) {
    lanes += (lanes.empty() ? "[" : ",") + describeLane(reportLane(static_cast<Lane>(lane)));
  }
  return lanes + ']';
}

std::string runningBinding(const Realm& realm) {
  const v8::FunctionCallback callback = realm.runningBinding();
  if (!callback) return "";
  for (const bind::Module& module : bind::allModules()) {
    if (std::string found = findBinding(module.members, callback, module.name); !found.empty()) return found;
  }
  return "";
}

void interject(Loop& loop, Task task) {
  const auto shared = std::make_shared<Task>(std::move(task));
  loop.mailbox()->post([&loop, shared] {
    if (const CallbackScope scope{loop}; scope && *shared) std::exchange(*shared, nullptr)();
  });
  // The interrupt holds no reference of its own, as V8 drops those that it never gets to.
  static std::mutex mutex;
  static std::vector<std::weak_ptr<Task>> waiting;
  const std::scoped_lock lock(mutex);
  std::erase_if(waiting, [](const std::weak_ptr<Task>& each) { return each.expired(); });
  waiting.push_back(shared);
  const auto onInterrupt = [](v8::Isolate* isolate, void*) {
    std::unique_lock taking(mutex);
    const auto tasks = std::exchange(waiting, {});
    taking.unlock();
    const v8::HandleScope handles(isolate);
    const v8::TryCatch failures(isolate);  // The program must not see one.
    for (const std::weak_ptr<Task>& each : tasks) {
      if (const auto task = each.lock(); task && *task) std::exchange(*task, nullptr)();
    }
  };
  loop.realm().isolate()->RequestInterrupt(onInterrupt, nullptr);
}

EDDY_MODULE(vitals, bind::function<&describeLanes>("describeLanes()"), bind::function<&currentStack>("currentStack()"));

}  // namespace eddy::doctor
