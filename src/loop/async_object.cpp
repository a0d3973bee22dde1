#include "loop/async_object.h"

namespace eddy {

// The wrapper holds the frame, as a strong handle here would keep alive whatever the frame reaches.
void AsyncObject::captureContext() {
  wrapper()->SetInternalField(kFrameField, isolate()->GetContinuationPreservedEmbedderDataV2());
}

void AsyncObject::onAttached() {
  captureContext();
  if (loop_.schedule().tracking != 0) trackInit(realm(), wrapper(), type_);
}

constexpr bind::Member kAsyncObject[] = {bind::method<&AsyncObject::captureContext>("captureContext()")};

EDDY_MODULE(async_object, bind::type<AsyncObject>(kAsyncObject));

}  // namespace eddy
