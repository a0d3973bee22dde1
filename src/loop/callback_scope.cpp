#include "loop/callback_scope.h"

#include "loop/async_object.h"

namespace eddy {
namespace {

using Resource = v8::Local<v8::Object>;
using TrackInit = bind::Callback<"trackInit(resource, type)", void(Resource, const char*)>;
using TrackBefore = bind::Callback<"trackBefore(resource)", void(Resource)>;
using TrackAfter = bind::Callback<"trackAfter(resource)", void(Resource)>;
using TrackDestroy = bind::Callback<"trackDestroy(resource)", void(Resource)>;

}  // namespace

CallbackScope::CallbackScope(Loop& loop) : loop_(loop), handles_(loop.realm().isolate()) {
  if (loop.callbackDepth_++ == 0) {
    loop.pulse_.cross();
  } else {
    outerFrame_ = loop.realm().isolate()->GetContinuationPreservedEmbedderDataV2();
  }
}

CallbackScope::CallbackScope(AsyncObject& object) : CallbackScope(object.loop()) {
  const Resource wrapper = object.wrapper();
  enter(wrapper, wrapper->GetInternalField(NativeObject::kFrameField));
}

CallbackScope::CallbackScope(Loop& loop, const v8::Global<v8::Object>& resource, const v8::Global<v8::Value>& frame)
    : CallbackScope(loop) {
  v8::Isolate* isolate = loop.realm().isolate();
  enter(resource.Get(isolate), frame.IsEmpty() ? Value(v8::Undefined(isolate)) : frame.Get(isolate));
}

void CallbackScope::enter(Resource resource, v8::Local<v8::Data> frame) {
  loop_.realm().isolate()->SetContinuationPreservedEmbedderDataV2(frame);
  if (loop_.schedule().tracking == 0 || resource.IsEmpty() || !*this) return;
  resource_ = resource;
  TrackBefore::callHook(loop_.realm(), resource);
}

CallbackScope::~CallbackScope() {
  v8::Isolate* isolate = loop_.realm().isolate();
  if (!resource_.IsEmpty() && *this && !isolate->HasPendingException()) TrackAfter::callHook(loop_.realm(), resource_);
  if (loop_.callbackDepth_ > 1) {
    isolate->SetContinuationPreservedEmbedderDataV2(outerFrame_);
  } else if (*this) {
    isolate->SetContinuationPreservedEmbedderDataV2(v8::Undefined(isolate));
    loop_.drainQueues();
    loop_.followSchedule();
  }
  if (--loop_.callbackDepth_ == 0) loop_.pulse_.cross();
}

void trackInit(Realm& realm, Resource resource, const char* type) { TrackInit::callHook(realm, resource, type); }

void trackDestroy(Realm& realm, Resource resource) { TrackDestroy::callHook(realm, resource); }

EDDY_MODULE(tracking, TrackInit::hook(), TrackBefore::hook(), TrackAfter::hook(), TrackDestroy::hook());

}  // namespace eddy
