// A ByteStream whose far side is a JavaScript stream (lib/io/duplex-handle.ts), so that TLS and HTTP
// run over any Duplex. Its callers must not be re-entered, so what they ask for is passed on later.
#include "io/byte_stream.h"

namespace eddy {
namespace {

class DuplexHandle final : public ByteStream {
 public:
  EDDY_CLASS(DuplexHandle, ByteStream);
  using OnOutput = bind::Callback<"onOutput(bytes)", void(Bytes)>;
  using OnOutputEnd = bind::Callback<"onOutputEnd()", void()>;
  using OnDemand = bind::Callback<"onDemand(wanted)", void(bool)>;
  using OnRelease = bind::Callback<"onRelease()", void()>;

  explicit DuplexHandle(Realm& realm) : ByteStream(realm, "JSSTREAM") {}

  int32_t startReading() override { return setDemand(true); }
  int32_t stopReading() override { return setDemand(false); }
  size_t queuedBytes() const override { return output_.size() + unconfirmed_; }

  // It never keeps the loop alive; the stream behind it may.
  void ref() override { isRefed_ = true; }
  void unref() override { isRefed_ = false; }
  bool hasRef() override { return isRefed_; }

  bool wantsInput() const { return wantsInput_; }
  void pushInput(const SharedBytes& input) {
    const v8::HandleScope scope(isolate());
    // As when the loop calls: a listener's exception is an uncaught one, and the reader goes on.
    v8::TryCatch reporter(isolate());
    reporter.SetVerbose(true);
    deliver(input.bytes);
    if (reporter.HasTerminated()) reporter.ReThrow();
  }
  void endInput(int32_t status) { deliverEnd(status); }
  void confirmOutput(size_t size, int32_t status) {
    unconfirmed_ -= std::min(size, unconfirmed_);
    if (status < 0 || queuedBytes() == 0) deliverDrain(status);
  }
  void confirmOutputEnd(int32_t status) { deliverShutdown(status); }

 private:
  int32_t send(std::span<const Chunk> chunks) override {
    for (const Chunk& chunk : chunks) output_.append(asText(chunk.bytes));
    if (!output_.empty()) schedule();
    return queuedBytes() == 0 ? kSent : kQueued;
  }

  int32_t sendEnd() override {
    endsOutput_ = true;
    schedule();
    return 0;
  }

  int32_t setDemand(bool wanted) {
    if (std::exchange(wantsInput_, wanted) != wanted) schedule();
    return 0;
  }

  void startClosing() override { schedule(); }

  void schedule() {
    if (!std::exchange(isScheduled_, true)) loop().defer([this] { passOn(); });
  }

  void passOn() {
    isScheduled_ = false;
    const bool isLast = isClosing();
    if (!output_.empty()) {
      const std::string output = std::exchange(output_, {});
      unconfirmed_ += output.size();
      emit<OnOutput>(asBytes(output));
    }
    if (output_.empty() && std::exchange(endsOutput_, false)) emit<OnOutputEnd>();
    if (!isClosing()) return emit<OnDemand>(wantsInput_);
    if (!isLast) return;
    emit<OnRelease>();
    finishClosing();
  }

  std::string output_;
  size_t unconfirmed_ = 0;
  bool wantsInput_ = false;
  bool endsOutput_ = false;
  bool isScheduled_ = false;
  bool isRefed_ = true;
};

constexpr bind::Member kDuplexHandle[] = {
    bind::constructor<DuplexHandle>(),
    bind::method<&DuplexHandle::wantsInput>("wantsInput()"),
    bind::method<&DuplexHandle::pushInput>("pushInput(bytes)"),
    bind::method<&DuplexHandle::endInput>("endInput(status)"),
    bind::method<&DuplexHandle::confirmOutput>("confirmOutput(size, status)"),
    bind::method<&DuplexHandle::confirmOutputEnd>("confirmOutputEnd(status)"),
    DuplexHandle::OnOutput::event(),
    DuplexHandle::OnOutputEnd::event(),
    DuplexHandle::OnDemand::event(),
    DuplexHandle::OnRelease::event(),
};

}  // namespace

EDDY_MODULE(duplex_handle, bind::type<DuplexHandle>(kDuplexHandle));

}  // namespace eddy
