#include <libdeflate.h>
#include <nmmintrin.h>

#include <cstring>

#include "buffer/encoding.h"
#include "loop/job.h"
#include "zlib/constants.h"
#include "zlib/convert.h"

namespace eddy::zlib {
namespace {

// A typical codec's memory, so that the collector hurries when a program drops streams without closing them.
constexpr int64_t kCodecWeight = int64_t{128} * 1024;

struct GivenSettings {
  int32_t windowBits, level, memLevel, strategy;
  std::optional<SharedBytes> dictionary;
  std::vector<int32_t> parameters;  // Each key, then its value.
  std::optional<uint64_t> pledgedSize;
  bool singleMember;
  EDDY_RECORD(windowBits, level, memLevel, strategy, dictionary, parameters, pledgedSize, singleMember)
};

Settings toSettings(const GivenSettings& given) {
  Settings settings{given.windowBits,  given.level,       given.memLevel, given.strategy, {}, {},
                    given.pledgedSize, given.singleMember};
  if (given.dictionary) settings.dictionary.assign_range(given.dictionary->bytes);
  for (size_t i = 1; i < given.parameters.size(); i += 2) {
    settings.parameters.emplace_back(given.parameters[i - 1], given.parameters[i]);
  }
  return settings;
}

// The output, the size of the input used, and whether there is more to do or why not.
using Outcome = std::tuple<OwnedBytes, size_t, std::variant<bool, Error>>;

Outcome toOutcome(Converted converted) {
  if (!converted.progress) return {std::move(converted.output), converted.consumed, converted.progress.error()};
  return {std::move(converted.output), converted.consumed, converted.progress == Progress::kAgain};
}

Outcome wholeSync(Mode mode, const std::optional<GivenSettings>& settings, Bytes input, int32_t flush, size_t limit) {
  return toOutcome(convertWhole(mode, settings.transform(toSettings), input, flush, limit));
}

Result<Outcome> whole(Mode mode, const std::optional<GivenSettings>& settings, const SharedBytes& input, int32_t flush,
                      size_t limit) {
  return wholeSync(mode, settings, input.bytes, flush, limit);
}

// Takes the codec along, so that nothing else can reach it while a thread does.
class StepJob final : public Job {
 public:
  using Home = std::shared_ptr<std::unique_ptr<Codec>>;

  StepJob(Home home, SharedBytes input, int32_t flush, size_t limit)
      : home_(std::move(home)), codec_(std::move(*home_)), input_(std::move(input)), flush_(flush), limit_(limit) {}

  void run() override { converted_ = convertSome(*codec_, input_.bytes, flush_, limit_); }

  Result<Value> finish(Realm& realm) override {
    *home_ = std::move(codec_);
    return toJs(realm, toOutcome(std::move(converted_)));
  }

 private:
  Home home_;
  std::unique_ptr<Codec> codec_;
  SharedBytes input_;
  int32_t flush_;
  size_t limit_;
  Converted converted_;
};

class CodecHandle final : public NativeObject {
 public:
  EDDY_CLASS(CodecHandle, NativeObject);
  using Done = Js<"(error: Error | null, outcome: [ArrayBuffer, number, boolean | Error]) => void", v8::Function>;

  CodecHandle(Realm& realm, std::unique_ptr<Codec> codec)
      : NativeObject(realm), codec_(std::make_shared<std::unique_ptr<Codec>>(std::move(codec))) {
    isolate()->AdjustAmountOfExternalAllocatedMemory(kCodecWeight);
  }
  ~CodecHandle() override { close(); }

  static Result<std::unique_ptr<CodecHandle>> open(Realm& realm, Mode mode, const std::optional<GivenSettings>& given) {
    return openCodec(mode, given.transform(toSettings).value_or(Settings{})).transform([&](auto codec) {
      return std::make_unique<CodecHandle>(realm, std::move(codec));
    });
  }

  Result<Outcome> stepSync(Bytes input, int32_t flush, size_t limit) {
    EDDY_TRY(checkIdle());
    return toOutcome(convertSome(**codec_, input, flush, limit));
  }

  Result<void> step(SharedBytes input, int32_t flush, size_t limit, Done done) {
    EDDY_TRY(checkIdle());
    submit(realm(), Lane::kCpu, "ZLIB", std::make_unique<StepJob>(codec_, std::move(input), flush, limit), done);
    return {};
  }

  Result<void> reset() {
    EDDY_TRY(checkIdle());
    return (*codec_)->reset();
  }

  Result<void> retune(int32_t level, int32_t strategy) {
    EDDY_TRY(checkIdle());
    (*codec_)->retune(level, strategy);
    return {};
  }

  void close() {
    if (std::exchange(codec_, nullptr)) isolate()->AdjustAmountOfExternalAllocatedMemory(-kCodecWeight);
  }

 private:
  Result<void> checkIdle() const {
    if (!codec_) return failure("ERR_INTERNAL_ASSERTION", "zlib binding closed");
    if (!*codec_) return failure("ERR_INVALID_STATE", "Invalid state: a write is in progress");
    return {};
  }

  StepJob::Home codec_;
};

uint32_t crc32(Bytes bytes, uint32_t value) {
  return bytes.empty() ? value : libdeflate_crc32(value, bytes.data(), bytes.size());
}

[[gnu::target("sse4.2")]] uint32_t crc32c(Bytes bytes, uint32_t value) {
  uint64_t crc = ~value;
  for (uint64_t word = 0; bytes.size() >= sizeof(word); bytes = bytes.subspan(sizeof(word))) {
    std::memcpy(&word, bytes.data(), sizeof(word));
    crc = _mm_crc32_u64(crc, word);
  }
  for (const uint8_t byte : bytes) crc = _mm_crc32_u8(crc, byte);
  return ~static_cast<uint32_t>(crc);
}

std::vector<std::tuple<std::string_view, int32_t>> constantTable() {
  std::vector<std::tuple<std::string_view, int32_t>> rows;
  for (const auto& [name, value] : libraryConstants()) rows.emplace_back(name, value);
  return rows;
}

constexpr bind::Member kCodecHandle[] = {
    bind::factory<&CodecHandle::open>("(mode, settings)"),
    bind::method<&CodecHandle::stepSync>("stepSync(input, flush, limit)"),
    bind::method<&CodecHandle::step>("step(input, flush, limit, done)"),
    bind::method<&CodecHandle::reset>("reset()"),
    bind::method<&CodecHandle::retune>("retune(level, strategy)"),
    bind::method<&CodecHandle::close>("close()"),
};

}  // namespace

EDDY_MODULE(zlib, bind::type<CodecHandle>(kCodecHandle),
            bind::function<&wholeSync>("wholeSync(mode, settings, input, flush, limit)"),
            bind::job<&whole, Lane::kCpu, "ZLIB">("whole(mode, settings, input, flush, limit)"),
            bind::function<&crc32>("crc32(bytes, value)"), bind::function<&crc32c>("crc32c(bytes, value)"),
            bind::function<&constantTable>("constantTable()"));

}  // namespace eddy::zlib
