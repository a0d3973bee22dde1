// A CPU profile that runs for as long as the doctor does, and is read in slices.
#include <v8-profiler.h>

#include <unordered_map>

#include "engine/bind.h"

namespace eddy::doctor {
namespace {

constexpr int kIntervalMicroseconds = 10'000;

struct CallNode {
  std::string name, file;
  int32_t calledAt;     // The line of the parent.
  int32_t hottestLine;  // Of those that were sampled with no call above them.
  int32_t parent;       // -1 for an outermost call.
  EDDY_RECORD(name, file, calledAt, hottestLine, parent)
};

struct ProfileSlice {
  std::vector<CallNode> nodes;
  std::vector<int32_t> samples;  // Indexes of nodes.
  std::vector<int64_t> times;
  EDDY_RECORD(nodes, samples, times)
};

int32_t hottestLine(const v8::CpuProfileNode& node) {
  using LineTick = v8::CpuProfileNode::LineTick;
  std::vector<LineTick> lines(node.GetHitLineCount());
  if (lines.empty() || !node.GetLineTicks(lines.data(), lines.size())) return 0;
  return std::ranges::max(lines, {}, &LineTick::hit_count).line;
}

class Sampler final : public RealmState {
 public:
  explicit Sampler(Realm& realm) : profiler_(v8::CpuProfiler::New(realm.isolate())) {
    profiler_->SetSamplingInterval(kIntervalMicroseconds);
    profiler_->SetUsePreciseSampling(false);
    current_ = begin();
  }
  ~Sampler() override { profiler_->Dispose(); }

  // The next slice starts first, as the profiler would otherwise stop and have to look at all code again.
  ProfileSlice cut() {
    v8::CpuProfile* profile = profiler_->Stop(std::exchange(current_, begin()));
    ProfileSlice slice;
    if (!profile) return slice;
    std::unordered_map<const v8::CpuProfileNode*, int32_t> indexes{{profile->GetTopDownRoot(), -1}};
    const auto indexOf = [&](this const auto& self, const v8::CpuProfileNode* node) -> int32_t {
      if (const auto found = indexes.find(node); found != indexes.end()) return found->second;
      const int32_t parent = self(node->GetParent());
      slice.nodes.push_back({node->GetFunctionNameStr(), node->GetScriptResourceNameStr(), node->GetLineNumber(),
                             hottestLine(*node), parent});
      return indexes[node] = static_cast<int32_t>(slice.nodes.size()) - 1;
    };
    for (int i = 0; i < profile->GetSamplesCount(); i++) {
      slice.samples.push_back(indexOf(profile->GetSample(i)));
      slice.times.push_back(profile->GetSampleTimestamp(i));
    }
    profile->Delete();
    return slice;
  }

 private:
  v8::ProfilerId begin() { return profiler_->Start(v8::CpuProfilingOptions(v8::kCallerLineNumbers)).id; }

  v8::CpuProfiler* profiler_;
  v8::ProfilerId current_ = 0;
};

ProfileSlice cutProfile(Sampler& sampler) { return sampler.cut(); }

}  // namespace

EDDY_MODULE(sampler, bind::function<&cutProfile>("cutProfile()"),
            bind::constant<kIntervalMicroseconds / 1000>("kSampleMilliseconds"));

}  // namespace eddy::doctor
