#include "io/handle.h"

namespace eddy {

void Handle::close() {
  if (std::exchange(closing_, true)) return;
  detach();
  onClosing();
  startClosing();
}

void Handle::finishClosing() {
  if (!loop().isStopping()) {
    const CallbackScope scope(*this);
    if (loop().schedule().tracking != 0) trackDestroy(realm(), wrapper());
    OnClose::callMethod(realm(), wrapper());
  }
  delete this;
}

constexpr bind::Member kHandle[] = {
    bind::method<&Handle::close>("close()"),
    bind::method<&Handle::ref>("ref()"),
    bind::method<&Handle::unref>("unref()"),
    bind::method<&Handle::hasRef>("hasRef()"),
    Handle::OnClose::event(),
};

EDDY_MODULE(handle, bind::type<Handle>(kHandle));

}  // namespace eddy
