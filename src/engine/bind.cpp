#include "engine/bind.h"

#include <uv.h>

namespace eddy::bind {

void throwBadArgument(Realm& realm, Value value, int index) {
  if (realm.isolate()->HasPendingException()) return;
  const std::string argument = "Argument " + std::to_string(index + 1);
  const bool isClosed =
      NativeObject::isWrapper(value) && !NativeObject::unwrap(realm.isolate(), value, NativeObject::kClass);
  const Failure failed = isClosed
                             ? systemError(UV_EBADF, "use")
                             : typeError("ERR_INVALID_ARG_TYPE", argument + " has the wrong type or is out of range");
  realm.throwError(failed.error());
}

void throwBadReceiver(Realm& realm, Value receiver, bool ignoreIfClosed) {
  if (!NativeObject::isWrapper(receiver) || NativeObject::unwrap(realm.isolate(), receiver, NativeObject::kClass)) {
    realm.throwError(typeError("ERR_INVALID_THIS", "Illegal invocation").error());
  } else if (!ignoreIfClosed) {
    realm.throwError(systemError(UV_EBADF, "use").error());
  }
}

bool Argument<std::string_view>::read(Realm& realm, Value source) {
  if (!source->IsString()) return false;
  const v8::Local<v8::String> string = source.As<v8::String>();
  if (static_cast<size_t>(string->Length()) * 3 >= inlined.size()) {
    appendUtf8(realm.isolate(), string, spilled);
    text = spilled;
    return true;
  }
  const size_t size =
      string->WriteUtf8V2(realm.isolate(), inlined.data(), inlined.size(), v8::String::WriteFlags::kReplaceInvalidUtf8);
  inlined[size] = '\0';
  text = {inlined.data(), size};
  return true;
}

bool Argument<Bytes>::read(Realm& realm, Value source) {
  if (source->IsArrayBufferView()) {
    const auto contents = source.As<v8::ArrayBufferView>()->GetContents({inlined.data(), inlined.size()});
    bytes = {contents.data(), contents.size()};
    return true;
  }
  MutableBytes whole;
  if (!fromJs(realm, source, whole)) return false;
  bytes = whole;
  return true;
}

}  // namespace eddy::bind
