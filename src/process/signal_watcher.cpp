#include "io/handle.h"

namespace eddy {
namespace {

// Never keeps the loop alive.
class SignalWatcher final : public UvHandle<uv_signal_t> {
 public:
  EDDY_CLASS(SignalWatcher, Handle);
  using OnSignal = bind::Callback<"onSignal()", void()>;

  explicit SignalWatcher(Realm& realm) : UvHandle(realm, "SIGNALWRAP") {
    uv_signal_init(loop().uv(), uv());
    unref();
  }

  Result<void> start(int32_t number) {
    const int status = uv_signal_start(uv(), loopCallback<&SignalWatcher::onSignal>, number);
    if (status < 0) return systemError(status, "uv_signal_start");
    number_ = number;
    return {};
  }

 private:
  void onSignal(int) { emit<OnSignal>(); }

  // libuv restores the default action, which for SIGPIPE would end the process on a broken socket.
  void startClosing() override {
    UvHandle::startClosing();
    if (number_ == SIGPIPE || number_ == SIGXFSZ) signal(number_, SIG_IGN);
  }

  int32_t number_ = 0;
};

constexpr bind::Member kSignalWatcher[] = {bind::constructor<SignalWatcher>(),
                                           bind::method<&SignalWatcher::start>("start(number)"),
                                           SignalWatcher::OnSignal::event()};

}  // namespace

EDDY_MODULE(signal_watcher, bind::type<SignalWatcher>(kSignalWatcher));

}  // namespace eddy
