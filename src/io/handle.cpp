#include "io/handle.h"

#include "loop/origins.h"

namespace eddy {

void Handle::onAttached() {
  AsyncObject::onAttached();
  if (loop().notesOrigins) noteHandle(realm(), wrapper());
}

void Handle::close() {
  if (std::exchange(closing_, true)) return;
  detach();
  onClosing();
  startClosing();
}

void Handle::finishClosing() {
  if (!loop().isStopping()) {
    const InPhase phase(loop().pulse(), Phase::kClose);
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
