#pragma once

#include <simdutf.h>

#include "buffer/encoding.h"
#include "engine/bind.h"

namespace eddy::crypto {

using Input = Js<"string | ArrayBufferView | ArrayBufferLike">;

// Calls `use` with the bytes of `input`, which are not copied where they can be read in place.
// `use` must not touch V8.
template <class Use>
auto withBytes(Realm& realm, Input input, Encoding encoding, Use use) -> decltype(use(Bytes())) {
  if (!input->IsString()) {
    bind::Argument<Bytes> argument;
    if (!argument.read(realm, input)) return typeError("ERR_INVALID_ARG_TYPE", "The data must be a string or bytes");
    return use(argument.get());
  }
  const v8::Local<v8::String> string = input.As<v8::String>();
  if (encoding == Encoding::kUtf8 || encoding == Encoding::kLatin1) {
    const v8::String::ValueView view(realm.isolate(), string);
    if (view.is_one_byte()) {
      const Bytes bytes(view.data8(), view.length());
      if (encoding == Encoding::kLatin1 ||
          simdutf::validate_ascii(reinterpret_cast<const char*>(bytes.data()), bytes.size()))
        return use(bytes);
    }
  }
  Result<OwnedBytes> encoded = encodeString(realm.isolate(), string, encoding);
  if (!encoded) return Failure(std::move(encoded).error());
  return use(encoded->span());
}

}  // namespace eddy::crypto
