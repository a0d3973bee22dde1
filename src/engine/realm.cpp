#include "engine/realm.h"

#include <uv.h>

#include <algorithm>
#include <ranges>

#include "engine/buffer_allocator.h"
#include "engine/convert.h"
#include "engine/module.h"
#include "engine/native_object.h"
#include "engine/platform.h"

namespace eddy {
namespace {

constexpr int kRegistryIndex = 1;  // V8 uses the first embedder slot of a context.

constinit size_t slotCount = 0;

}  // namespace

size_t allocateSlot() { return slotCount++; }

v8::ResourceConstraints Realm::defaultLimits() {
  const uint64_t total = uv_get_total_memory();
  const uint64_t allowed = uv_get_constrained_memory();
  v8::ResourceConstraints limits;
  limits.ConfigureDefaults(allowed > 0 ? std::min(total, allowed) : total, 0);
  return limits;
}

Realm::Realm(const Image& image, Options options, const v8::ResourceConstraints& limits)
    : image_(image), options_(std::move(options)), isolate_(v8::Isolate::Allocate()) {
  // V8 keeps the pointer, and the image is the same for every realm.
  static const v8::StartupData snapshot{image.snapshot.data(), static_cast<int>(image.snapshot.size())};
  tasks_ = registerIsolate(isolate_);
  v8::Isolate::CreateParams parameters;
  parameters.constraints = limits;
  parameters.snapshot_blob = &snapshot;
  parameters.external_references = bind::externalReferences();
  parameters.array_buffer_allocator_shared = allocator_ = std::make_shared<BufferAllocator>();
  v8::Isolate::Initialize(isolate_, parameters);
  isolate_->Enter();
  const v8::HandleScope scope(isolate_);
  enter(v8::Context::FromSnapshot(isolate_, 0).ToLocalChecked());
}

Realm::Realm(const Image& image, v8::Isolate* isolate, v8::Local<v8::Context> context)
    : image_(image), isolate_(isolate) {
  enter(context);
  context->SetEmbedderData(kRegistryIndex, v8::Object::New(isolate, v8::Null(isolate), nullptr, nullptr, 0));
}

void Realm::enter(v8::Local<v8::Context> context) {
  isolate_->SetData(0, this);
  isolate_->SetMicrotasksPolicy(v8::MicrotasksPolicy::kExplicit);
  cache_.resize(slotCount);
  states_.resize(slotCount);
  context_.Reset(isolate_, context);
  context->Enter();
}

Realm::~Realm() {
  {
    const v8::HandleScope scope(isolate_);
    while (objects_) delete objects_;
    while (!statesByAge_.empty()) statesByAge_.pop_back();
    context()->Exit();
  }
  cache_.clear();
  context_.Reset();
  if (!tasks_) return;
  tasks_->close();
  isolate_->Exit();
  isolate_->Deinitialize();
  unregisterIsolate(isolate_);
  v8::Isolate::Free(isolate_);
}

size_t Realm::bufferBytes() const { return allocator_->bytes(); }

RealmState& Realm::addState(size_t slot, std::unique_ptr<RealmState> state) {
  states_[slot] = state.get();
  return *statesByAge_.emplace_back(std::move(state));
}

v8::Local<v8::String> Realm::intern(std::string_view text) const {
  return v8::String::NewFromUtf8(isolate_, text.data(), v8::NewStringType::kInternalized, static_cast<int>(text.size()))
      .ToLocalChecked();
}

v8::Local<v8::Object> Realm::registry() const { return context()->GetEmbedderData(kRegistryIndex).As<v8::Object>(); }

v8::Local<v8::Value> Realm::toException(const Error& error) {
  constexpr size_t kLongestMessage = 1 << 20;
  const auto message = toJs(*this, std::string_view(error.message).substr(0, kLongestMessage)).As<v8::String>();
  const auto make = error.kind == Error::Kind::kTypeError     ? v8::Exception::TypeError
                    : error.kind == Error::Kind::kRangeError  ? v8::Exception::RangeError
                    : error.kind == Error::Kind::kSyntaxError ? v8::Exception::SyntaxError
                                                              : v8::Exception::Error;
  const v8::Local<v8::Value> exception = make(message, {});
  if (exception.IsEmpty() || !exception->IsObject()) return v8::Undefined(isolate_);  // The isolate is terminating.
  for (const auto& [key, property] : error.properties) {
    const auto value = std::visit([this](const auto& each) { return toJs(*this, each); }, property);
    if (!value.IsEmpty()) std::ignore = exception.As<v8::Object>()->CreateDataProperty(context(), intern(key), value);
  }
  return exception;
}

void Realm::throwError(const Error& error) {
  if (error.kind == Error::Kind::kThrown || isolate_->IsExecutionTerminating()) return;
  isolate_->ThrowException(toException(error));
}

void Realm::prepareForExit() {
  for (size_t i = statesByAge_.size(); i > 0; i--) statesByAge_[i - 1]->onExit();
}

void Realm::stop() {
  const v8::HandleScope scope(isolate_);
  for (NativeObject* object = objects_; object; object = object->older_) object->onStop();
  for (size_t i = statesByAge_.size(); i > 0; i--) statesByAge_[i - 1]->onStop();
}

}  // namespace eddy
