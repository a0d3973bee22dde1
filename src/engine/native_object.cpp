#include "engine/native_object.h"

namespace eddy {
namespace {

constexpr v8::EmbedderDataTypeTag kPointerTag = v8::kEmbedderDataTypeTagDefault;

// Its address tells Eddy's wrappers from other objects with internal fields.
void* wrapperTag() { return const_cast<ClassInfo*>(&NativeObject::kClass); }

}  // namespace

NativeObject::NativeObject(Realm& realm) : realm_(realm), older_(realm.objects_) {
  if (older_) older_->newer_ = this;
  realm.objects_ = this;
}

NativeObject::~NativeObject() {
  (newer_ ? newer_->older_ : realm_.objects_) = older_;
  if (older_) older_->newer_ = newer_;
  detach();
}

bool NativeObject::isWrapper(v8::Local<v8::Value> value) {
  if (!value->IsObject()) return false;
  const v8::Local<v8::Object> object = value.As<v8::Object>();
  return object->InternalFieldCount() == kFieldCount &&
         object->GetAlignedPointerFromInternalField(kTagField, kPointerTag) == wrapperTag();
}

NativeObject* NativeObject::unwrap(v8::Isolate* isolate, v8::Local<v8::Value> value, const ClassInfo& wanted) {
  if (!isWrapper(value)) return nullptr;
  auto* object = static_cast<NativeObject*>(
      value.As<v8::Object>()->GetAlignedPointerFromInternalField(isolate, kObjectField, kPointerTag));
  for (const ClassInfo* type = object ? object->type_ : nullptr; type; type = type->parent) {
    if (type == &wanted) return object;
  }
  return nullptr;
}

void NativeObject::attach(v8::Local<v8::Object> wrapper, const ClassInfo& type) {
  type_ = &type;
  wrapper->SetAlignedPointerInInternalField(kTagField, wrapperTag(), kPointerTag);
  wrapper->SetAlignedPointerInInternalField(kObjectField, this, kPointerTag);
  wrapper_.Reset(isolate(), wrapper);
  if (pins_ == 0) makeWeak();
  onAttached();
}

void NativeObject::detach() {
  if (wrapper_.IsEmpty()) return;
  const v8::HandleScope scope(isolate());
  wrapper()->SetAlignedPointerInInternalField(kObjectField, nullptr, kPointerTag);
}

void NativeObject::pin() {
  if (pins_++ == 0 && !wrapper_.IsEmpty()) wrapper_.ClearWeak();
}

void NativeObject::unpin() {
  if (--pins_ == 0 && !wrapper_.IsEmpty()) makeWeak();
}

void NativeObject::makeWeak() {
  const auto collect = [](const v8::WeakCallbackInfo<NativeObject>& info) {
    info.GetParameter()->wrapper_.Reset();
    delete info.GetParameter();
  };
  wrapper_.SetWeak(this, +collect, v8::WeakCallbackType::kParameter);
}

}  // namespace eddy
