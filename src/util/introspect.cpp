// What only the engine can tell about a value: its true type and its hidden state.
#include "engine/bind.h"

namespace eddy {
namespace {

using Object = v8::Local<v8::Object>;

template <bool (v8::Value::*Test)() const>
bool passes(Value value) {
  return (**value.*Test)();
}

bool isAnyArrayBuffer(Value value) { return value->IsArrayBuffer() || value->IsSharedArrayBuffer(); }

bool isBoxedPrimitive(Value value) {
  return value->IsNumberObject() || value->IsStringObject() || value->IsBooleanObject() || value->IsBigIntObject() ||
         value->IsSymbolObject();
}

using Kind =
    Js<"'date' | 'regExp' | 'error' | 'set' | 'map' | 'view' | 'buffer' | 'boxed' | 'promise' | 'weak' | 'iterator' | "
       "'namespace' | 'external' | 'other'">;

// One call in place of a dozen of the tests above.
Kind kindOf(Realm& realm, Value value) {
  if (value->IsDate()) return realm.name<"date">();
  if (value->IsRegExp()) return realm.name<"regExp">();
  if (value->IsNativeError()) return realm.name<"error">();
  if (value->IsSet()) return realm.name<"set">();
  if (value->IsMap()) return realm.name<"map">();
  if (value->IsArrayBufferView()) return realm.name<"view">();
  if (isAnyArrayBuffer(value)) return realm.name<"buffer">();
  if (isBoxedPrimitive(value)) return realm.name<"boxed">();
  if (value->IsPromise()) return realm.name<"promise">();
  if (value->IsWeakMap() || value->IsWeakSet()) return realm.name<"weak">();
  if (value->IsMapIterator() || value->IsSetIterator()) return realm.name<"iterator">();
  if (value->IsModuleNamespaceObject()) return realm.name<"namespace">();
  return value->IsExternal() ? realm.name<"external">() : realm.name<"other">();
}

// Both are null once the proxy is revoked.
std::optional<std::tuple<Value, Value>> proxyParts(Value value) {
  if (!value->IsProxy()) return std::nullopt;
  return std::tuple(value.As<v8::Proxy>()->GetTarget(), value.As<v8::Proxy>()->GetHandler());
}

std::tuple<Js<"'pending' | 'fulfilled' | 'rejected'">, Value> promiseState(Realm& realm,
                                                                           v8::Local<v8::Promise> promise) {
  if (promise->State() == v8::Promise::kPending) return {realm.name<"pending">(), v8::Undefined(realm.isolate())};
  const bool fulfilled = promise->State() == v8::Promise::kFulfilled;
  return {fulfilled ? realm.name<"fulfilled">() : realm.name<"rejected">(), promise->Result()};
}

// What a weak collection or an iterator holds, and whether keys and values alternate in it.
std::tuple<v8::Local<v8::Array>, bool> hiddenEntries(Realm& realm, Object object) {
  bool paired = false;
  v8::Local<v8::Array> entries;
  if (!object->PreviewEntries(&paired).ToLocal(&entries)) entries = v8::Array::New(realm.isolate());
  return {entries, paired};
}

// Own keys other than array indices, without the cost of listing those.
Js<"(string | symbol)[]"> namedKeys(Realm& realm, Object object, bool withHidden) {
  const v8::PropertyFilter filter = withHidden ? v8::ALL_PROPERTIES : v8::ONLY_ENUMERABLE;
  return object
      ->GetPropertyNames(realm.context(), v8::KeyCollectionMode::kOwnOnly, filter, v8::IndexFilter::kSkipIndices,
                         v8::KeyConversionMode::kConvertToString)
      .FromMaybe(v8::Local<v8::Array>());
}

v8::Local<v8::String> engineClassName(Object object) { return object->GetConstructorName(); }

v8::Local<v8::BigInt> externalAddress(Realm& realm, Value value) {
  const void* address =
      value->IsExternal() ? value.As<v8::External>()->Value(v8::kExternalPointerTypeTagDefault) : nullptr;
  return v8::BigInt::NewFromUnsigned(realm.isolate(), reinterpret_cast<uintptr_t>(address));
}

void markAsHandled(v8::Local<v8::Promise> promise) { promise->MarkAsHandled(); }

bool haveSameBytes(Bytes left, Bytes right) { return std::ranges::equal(left, right); }

struct Frame {
  v8::Local<v8::String> functionName;
  std::string scriptId;
  v8::Local<v8::String> scriptName;
  int32_t lineNumber = 0;
  int32_t columnNumber = 0;
  int32_t column = 0;
  EDDY_RECORD(functionName, scriptId, scriptName, lineNumber, columnNumber, column)
};

// Unlike `Error.captureStackTrace`, this runs none of the program's code.
std::vector<Frame> stackFrames(Realm& realm, int32_t skipped, int32_t count) {
  v8::Isolate* isolate = realm.isolate();
  const auto orEmpty = [&](v8::Local<v8::String> text) { return text.IsEmpty() ? v8::String::Empty(isolate) : text; };
  const v8::Local<v8::StackTrace> trace = v8::StackTrace::CurrentStackTrace(isolate, skipped + count);
  std::vector<Frame> frames;
  for (int i = std::max(skipped, 0); i < trace->GetFrameCount(); i++) {
    const v8::Local<v8::StackFrame> frame = trace->GetFrame(isolate, i);
    frames.push_back({orEmpty(frame->GetFunctionName()), std::to_string(frame->GetScriptId()),
                      orEmpty(frame->GetScriptName()), frame->GetLineNumber(), frame->GetColumn(), frame->GetColumn()});
  }
  return frames;
}

}  // namespace

#define TYPE_TEST(Name) (bind::function<&passes<&v8::Value::Is##Name>>("is" #Name "(value)"))

EDDY_MODULE(introspect, TYPE_TEST(ArgumentsObject), TYPE_TEST(ArrayBuffer), TYPE_TEST(AsyncFunction),
            TYPE_TEST(BigIntObject), TYPE_TEST(BooleanObject), TYPE_TEST(Date), TYPE_TEST(External),
            TYPE_TEST(GeneratorFunction), TYPE_TEST(GeneratorObject), TYPE_TEST(Map), TYPE_TEST(MapIterator),
            TYPE_TEST(ModuleNamespaceObject), TYPE_TEST(NativeError), TYPE_TEST(NumberObject), TYPE_TEST(Promise),
            TYPE_TEST(Proxy), TYPE_TEST(RegExp), TYPE_TEST(Set), TYPE_TEST(SetIterator), TYPE_TEST(SharedArrayBuffer),
            TYPE_TEST(StringObject), TYPE_TEST(SymbolObject), TYPE_TEST(WeakMap), TYPE_TEST(WeakSet),
            bind::function<&isAnyArrayBuffer>("isAnyArrayBuffer(value)"),
            bind::function<&isBoxedPrimitive>("isBoxedPrimitive(value)"), bind::function<&kindOf>("kindOf(value)"),
            bind::function<&proxyParts>("proxyParts(value)"), bind::function<&promiseState>("promiseState(promise)"),
            bind::function<&hiddenEntries>("hiddenEntries(object)"),
            bind::function<&namedKeys>("namedKeys(object, withHidden)"),
            bind::function<&engineClassName>("engineClassName(object)"),
            bind::function<&externalAddress>("externalAddress(value)"),
            bind::function<&markAsHandled>("markAsHandled(promise)"),
            bind::function<&haveSameBytes>("haveSameBytes(left, right)"),
            bind::function<&stackFrames>("stackFrames(skipped, count)"));

}  // namespace eddy
