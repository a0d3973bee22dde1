#include "worker/identity.h"

namespace eddy {

bool isMainThread(Realm& realm) { return bind::sharedRecord<ThreadIdentity>(realm).threadId == 0; }

EDDY_MODULE(thread_identity, bind::shared<ThreadIdentity>("identity"));

}  // namespace eddy
