// What V8 tells of its heap.
#include <v8-profiler.h>

#include "io/descriptor.h"
#include "io/path_gate.h"
#include "loop/callback_scope.h"

namespace eddy {
namespace {

// The names are Node's.
// NOLINTBEGIN(readability-identifier-naming)
struct HeapFigures {
  size_t total_heap_size, total_heap_size_executable, total_physical_size, total_available_size, used_heap_size;
  size_t heap_size_limit, malloced_memory, peak_malloced_memory, does_zap_garbage, number_of_native_contexts;
  size_t number_of_detached_contexts, total_global_handles_size, used_global_handles_size, external_memory;
  uint64_t total_allocated_bytes;
  EDDY_RECORD(total_heap_size, total_heap_size_executable, total_physical_size, total_available_size, used_heap_size,
              heap_size_limit, malloced_memory, peak_malloced_memory, does_zap_garbage, number_of_native_contexts,
              number_of_detached_contexts, total_global_handles_size, used_global_handles_size, external_memory,
              total_allocated_bytes)
};

struct SpaceFigures {
  const char* space_name;
  size_t space_size, space_used_size, space_available_size, physical_space_size;
  EDDY_RECORD(space_name, space_size, space_used_size, space_available_size, physical_space_size)
};

struct CodeFigures {
  size_t code_and_metadata_size, bytecode_and_metadata_size, external_script_source_size, cpu_profiler_metadata_size;
  EDDY_RECORD(code_and_metadata_size, bytecode_and_metadata_size, external_script_source_size,
              cpu_profiler_metadata_size)
};
// NOLINTEND(readability-identifier-naming)

HeapFigures heapFigures(Realm& realm) {
  v8::HeapStatistics heap;
  realm.isolate()->GetHeapStatistics(&heap);
  return {heap.total_heap_size(),
          heap.total_heap_size_executable(),
          heap.total_physical_size(),
          heap.total_available_size(),
          heap.used_heap_size(),
          heap.heap_size_limit(),
          heap.malloced_memory(),
          heap.peak_malloced_memory(),
          heap.does_zap_garbage(),
          heap.number_of_native_contexts(),
          heap.number_of_detached_contexts(),
          heap.total_global_handles_size(),
          heap.used_global_handles_size(),
          heap.external_memory(),
          heap.total_allocated_bytes()};
}

std::vector<SpaceFigures> spaceFigures(Realm& realm) {
  std::vector<SpaceFigures> spaces;
  for (v8::HeapSpaceStatistics space; realm.isolate()->GetHeapSpaceStatistics(&space, spaces.size());) {
    spaces.push_back({space.space_name(), space.space_size(), space.space_used_size(), space.space_available_size(),
                      space.physical_space_size()});
  }
  return spaces;
}

CodeFigures codeFigures(Realm& realm) {
  v8::HeapCodeStatistics code;
  realm.isolate()->GetHeapCodeAndMetadataStatistics(&code);
  return {code.code_and_metadata_size(), code.bytecode_and_metadata_size(), code.external_script_source_size(),
          code.cpu_profiler_metadata_size()};
}

// `take` returns false to stop.
void snapshotHeap(Realm& realm, bool exposesInternals, bool exposesNumbers, std::function<bool(Bytes)> take) {
  struct Output final : v8::OutputStream {
    void EndOfStream() override {}
    int GetChunkSize() override { return 1 << 20; }
    WriteResult WriteAsciiChunk(char* data, int size) override {
      return take(asBytes({data, static_cast<size_t>(size)})) ? kContinue : kAbort;
    }
    std::function<bool(Bytes)> take;
  } output;
  output.take = std::move(take);
  using Profiler = v8::HeapProfiler;
  Profiler::HeapSnapshotOptions options;
  options.snapshot_mode =
      exposesInternals ? Profiler::HeapSnapshotMode::kExposeInternals : Profiler::HeapSnapshotMode::kRegular;
  options.numerics_mode =
      exposesNumbers ? Profiler::NumericsMode::kExposeNumericValues : Profiler::NumericsMode::kHideNumericValues;
  const v8::HeapSnapshot* snapshot = realm.isolate()->GetHeapProfiler()->TakeHeapSnapshot(options);
  snapshot->Serialize(&output);
  const_cast<v8::HeapSnapshot*>(snapshot)->Delete();
}

std::vector<Value> snapshotChunks(Realm& realm, bool exposesInternals, bool exposesNumbers) {
  std::vector<Value> chunks;
  snapshotHeap(realm, exposesInternals, exposesNumbers,
               [&](Bytes bytes) { return !chunks.emplace_back(toJs(realm, bytes)).IsEmpty(); });
  return chunks;
}

Result<void> writeSnapshot(Realm& realm, const std::string& path, bool exposesInternals, bool exposesNumbers) {
  const Result<OwnedFd> file = gate::open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
  if (!file) return Failure(file.error());
  int32_t status = 0;
  snapshotHeap(realm, exposesInternals, exposesNumbers,
               [&](Bytes bytes) { return (status = writeFully(file->get(), bytes)) >= 0; });
  if (status < 0) return fileError(status, "write", path.c_str());
  return {};
}

// Writes a snapshot each time the heap is about to run out, for as long as it has file names.
class LimitWatch final : public RealmState {
 public:
  explicit LimitWatch(Realm& realm) : realm_(realm) {}

  void start(std::vector<std::string> paths) {
    paths_ = std::move(paths);
    realm_.isolate()->AddNearHeapLimitCallback(onNearLimit, this);
  }

 private:
  static size_t onNearLimit(void* data, size_t limit, size_t) {
    constexpr size_t kRoomForSnapshot = 64 << 20;
    auto& self = *static_cast<LimitWatch*>(data);
    if (std::exchange(self.isWriting_, true)) return limit + kRoomForSnapshot;
    const std::string path = std::move(self.paths_.front());
    self.paths_.erase(self.paths_.begin());
    const Result<void> written = writeSnapshot(self.realm_, path, true, true);
    std::fprintf(stderr, "%s\n", written ? ("Wrote snapshot to " + path).c_str() : written.error().message.c_str());
    self.isWriting_ = false;
    v8::Isolate* isolate = self.realm_.isolate();
    if (self.paths_.empty()) isolate->RemoveNearHeapLimitCallback(onNearLimit, 0);
    isolate->AutomaticallyRestoreInitialHeapLimit(0.95);
    return limit + limit / 8;
  }

  Realm& realm_;
  std::vector<std::string> paths_;
  bool isWriting_ = false;
};

void snapshotNearLimit(LimitWatch& watch, std::vector<std::string> paths) {
  if (!paths.empty()) watch.start(std::move(paths));
}

std::vector<v8::Local<v8::Object>> objectsUnder(Realm& realm, v8::Local<v8::Object> prototype) {
  struct Inherits final : v8::QueryObjectPredicate {
    bool Filter(v8::Local<v8::Object> object) override {
      for (Value each = object; each->IsObject() && !each->IsProxy();) {
        each = each.As<v8::Object>()->GetPrototypeV2();
        if (each == prototype) return true;
      }
      return false;
    }
    v8::Local<v8::Object> prototype;
  } inherits;
  inherits.prototype = prototype;
  std::vector<v8::Global<v8::Object>> kept;
  realm.isolate()->GetHeapProfiler()->QueryObjects(realm.context(), &inherits, &kept);
  std::vector<v8::Local<v8::Object>> found;
  found.reserve(kept.size());
  for (const v8::Global<v8::Object>& each : kept) found.push_back(each.Get(realm.isolate()));
  return found;
}

// Notes the heap on both sides of each collection.
class CollectionLog final : public NativeObject {
 public:
  EDDY_CLASS(CollectionLog, NativeObject);

  struct Moment {
    HeapFigures heap;
    std::vector<SpaceFigures> spaces;
    int32_t kind;
    double microseconds;
    EDDY_RECORD(heap, spaces, kind, microseconds)
  };

  explicit CollectionLog(Realm& realm) : NativeObject(realm) {
    pin();
    isolate()->AddGCPrologueCallback(note, this);
    isolate()->AddGCEpilogueCallback(note, this);
  }

  // Before and after, in turn.
  std::vector<Moment> stop() {
    onStop();
    detach();
    unpin();
    return std::move(moments_);
  }

 private:
  void onStop() override {
    if (!std::exchange(isLogging_, false)) return;
    isolate()->RemoveGCPrologueCallback(note, this);
    isolate()->RemoveGCEpilogueCallback(note, this);
  }

  static void note(v8::Isolate*, v8::GCType kind, v8::GCCallbackFlags, void* data) {
    auto& self = *static_cast<CollectionLog*>(data);
    self.moments_.push_back(
        {heapFigures(self.realm()), spaceFigures(self.realm()), kind, static_cast<double>(uv_hrtime()) / 1e3});
  }

  std::vector<Moment> moments_;
  bool isLogging_ = true;
};

void setEngineFlags(std::string_view flags) { v8::V8::SetFlagsFromString(flags.data(), flags.size()); }
bool isOneByte(v8::Local<v8::String> text) { return text->IsOneByte(); }

constexpr bind::Member kCollectionLog[] = {bind::constructor<CollectionLog>(),
                                           bind::method<&CollectionLog::stop>("stop()")};

using enum OptionSpec::Kind;

}  // namespace

EDDY_OPTIONS({"--cpu-prof", kSwitch, "write a CPU profile at exit"}, {"--cpu-prof-dir", kValue},
             {"--cpu-prof-name", kValue}, {"--cpu-prof-interval", kValue},
             {"--heap-prof", kSwitch, "write a profile of allocations at exit"}, {"--heap-prof-dir", kValue},
             {"--heap-prof-name", kValue}, {"--heap-prof-interval", kValue}, {"--diagnostic-dir", kValue},
             {"--heapsnapshot-signal", kValue, "write a heap snapshot on this signal", "SIGNAL"},
             {"--heapsnapshot-near-heap-limit", kValue}, {"--report-on-signal"}, {"--report-signal", kValue},
             {"--report-uncaught-exception"}, {"--report-compact"}, {"--report-dir", kValue},
             {"--report-directory", kValue}, {"--report-filename", kValue}, {"--report-exclude-env"},
             {"--report-exclude-network"});

EDDY_MODULE(heap, bind::function<&heapFigures>("heapFigures()"), bind::function<&spaceFigures>("spaceFigures()"),
            bind::function<&codeFigures>("codeFigures()"),
            bind::function<&snapshotChunks>("snapshotChunks(exposesInternals, exposesNumbers)"),
            bind::function<&writeSnapshot>("writeSnapshot(path, exposesInternals, exposesNumbers)"),
            bind::function<&snapshotNearLimit>("snapshotNearLimit(paths)"),
            bind::function<&objectsUnder>("objectsUnder(prototype)"), bind::type<CollectionLog>(kCollectionLog),
            bind::function<&setEngineFlags>("setEngineFlags(flags)"), bind::function<&isOneByte>("isOneByte(text)"),
            bind::function<&v8::ScriptCompiler::CachedDataVersionTag>("cachedDataVersionTag()"));

}  // namespace eddy
