// Strings to bytes and back, in Buffer's encodings, for all native code.
#pragma once

#include <v8.h>

#include <cstdint>

#include "engine/bytes.h"
#include "engine/convert.h"

namespace eddy {

// lib/ gets these numbers from `encodingId(name)`.
enum class Encoding : uint8_t { kUtf8, kUtf16, kLatin1, kAscii, kBase64, kBase64Url, kHex, kCount };

// Room that is enough for `encodeInto`, known without reading the string.
size_t maxEncodedSize(v8::Local<v8::String> string, Encoding encoding);
// The exact size. For base64 and hex it is an upper bound, as what is invalid in them is left out.
size_t encodedSize(v8::Isolate* isolate, v8::Local<v8::String> string, Encoding encoding);
// Writes as many whole characters as fit, and returns the number of bytes.
size_t encodeInto(v8::Isolate* isolate, v8::Local<v8::String> string, Encoding encoding, MutableBytes out);
Result<OwnedBytes> encodeString(v8::Isolate* isolate, v8::Local<v8::String> string, Encoding encoding);

// Invalid UTF-8 becomes U+FFFD. Fails with ERR_STRING_TOO_LONG.
Result<v8::Local<v8::String>> decodeBytes(v8::Isolate* isolate, Bytes bytes, Encoding encoding);
// The same for UTF-8, but long ASCII text becomes the string without a copy.
Result<v8::Local<v8::String>> takeUtf8(v8::Isolate* isolate, OwnedBytes bytes);

Failure outOfMemory();

}  // namespace eddy
