// What Buffer does to bytes. lib/ checks ranges and raises the errors; here they are only clamped.
#include <simdutf.h>
#include <uv.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "buffer/encoding.h"
#include "buffer/search.h"
#include "engine/bind.h"
#include "engine/buffer_pressure.h"

namespace eddy {
namespace {

using String = v8::Local<v8::String>;
using ArrayBuffer = v8::Local<v8::ArrayBuffer>;

template <class Span>
Span range(Span bytes, size_t start, size_t end) {
  end = std::min(end, bytes.size());
  return start < end ? bytes.subspan(start, end - start) : Span();
}

Result<ArrayBuffer> allocate(Realm& realm, size_t size) {
  using Mode = v8::BackingStoreInitializationMode;
  const Mode mode = realm.options().has("--zero-fill-buffers") ? Mode::kZeroInitialized : Mode::kUninitialized;
  ArrayBuffer buffer;
  if (size > v8::ArrayBuffer::kMaxByteLength) return outOfMemory();
  if (!v8::ArrayBuffer::MaybeNew(realm.isolate(), size, mode).ToLocal(&buffer)) return outOfMemory();
  addBufferPressure(realm.isolate(), size);
  return buffer;
}

Result<ArrayBuffer> allocatePool(Realm& realm, size_t size) {
  Result<ArrayBuffer> pool = allocate(realm, size);
  if (pool) (*pool)->SetDetachKey(realm.registry());  // Transferring one Buffer must not empty the others.
  return pool;
}

// The first offset whose address is a multiple of `alignment`, a power of two.
size_t alignedOffset(ArrayBuffer buffer, size_t alignment) {
  return -reinterpret_cast<uintptr_t>(buffer->Data()) & (alignment - 1);
}

Result<String> decode(Realm& realm, Bytes bytes, Encoding encoding, size_t start, size_t end) {
  return decodeBytes(realm.isolate(), range(bytes, start, end), encoding);
}

// No string's bytes number more than 32 bits can count, and such a result crosses faster.
uint32_t encode(Realm& realm, String text, Encoding encoding, MutableBytes target, size_t start, size_t end) {
  return encodeInto(realm.isolate(), text, encoding, range(target, start, end));
}

uint32_t sizeOf(Realm& realm, String text, Encoding encoding) { return encodedSize(realm.isolate(), text, encoding); }

void copy(Bytes source, size_t start, size_t end, MutableBytes target, size_t at) {
  source = range(source, start, end);
  target = range(target, at, at + source.size());
  if (!target.empty()) std::memmove(target.data(), source.data(), target.size());
}

int32_t compare(Bytes first, Bytes second) {
  const int order = asText(first).compare(asText(second));
  return (order > 0) - (order < 0);
}

int32_t compareRanges(Bytes first, size_t firstStart, size_t firstEnd, Bytes second, size_t start, size_t end) {
  return compare(range(first, firstStart, firstEnd), range(second, start, end));
}

void repeat(MutableBytes target, size_t start, size_t end, Bytes pattern) {
  target = range(target, start, end);
  size_t filled = std::min(pattern.size(), target.size());
  if (filled == 0) return;
  std::memmove(target.data(), pattern.data(), filled);
  for (; filled < target.size(); filled *= 2) {
    std::memcpy(target.data() + filled, target.data(), std::min(filled, target.size() - filled));
  }
}

// `from` counts from the end if it is negative. In UTF-16 only whole code units match.
int64_t find(Bytes bytes, Bytes needle, int64_t from, size_t end, Encoding encoding, bool forward) {
  if (from < 0) from += static_cast<int64_t>(bytes.size());
  const size_t stride = encoding == Encoding::kUtf16 ? 2 : 1;
  const std::string_view haystack = asText(range(bytes, 0, end));
  const size_t start = std::clamp<int64_t>(from, 0, static_cast<int64_t>(haystack.size()));
  if (needle.empty()) return static_cast<int64_t>(start);
  const std::string_view wanted = asText(needle).substr(0, needle.size() / stride * stride);
  if (wanted.empty() || wanted.size() > haystack.size()) return -1;
  if (forward) return findForward(haystack, wanted, start / stride * stride, stride);
  return from < 0 ? -1 : findBackward(haystack, wanted, start, stride);
}

int64_t findByte(Bytes bytes, uint8_t byte, int64_t from, size_t end, bool forward) {
  return find(bytes, {&byte, 1}, from, end, Encoding::kLatin1, forward);
}

Result<int64_t> findText(Realm& realm, Bytes bytes, String text, int64_t from, size_t end, Encoding encoding,
                         bool forward) {
  if (std::array<uint8_t, 256> room; maxEncodedSize(text, encoding) <= room.size()) {
    return find(bytes, {room.data(), encodeInto(realm.isolate(), text, encoding, room)}, from, end, encoding, forward);
  }
  return encodeString(realm.isolate(), text, encoding).transform([&](const OwnedBytes& needle) {
    return find(bytes, needle.span(), from, end, encoding, forward);
  });
}

template <class Word>
[[gnu::always_inline]] inline void swapWords(MutableBytes bytes) {
  for (size_t i = 0; i < bytes.size() / sizeof(Word); i++) {
    Word word;
    std::memcpy(&word, bytes.data() + i * sizeof(word), sizeof(word));
    word = std::byteswap(word);
    std::memcpy(bytes.data() + i * sizeof(word), &word, sizeof(word));
  }
}

[[gnu::target_clones("avx2", "default")]] void swapAll(MutableBytes bytes, uint32_t width) {
  if (width == 2) return swapWords<uint16_t>(bytes);
  width == 4 ? swapWords<uint32_t>(bytes) : swapWords<uint64_t>(bytes);
}

void swapBytes(MutableBytes bytes, uint32_t width) { swapAll(bytes, width); }

const char* charsOf(Bytes bytes) { return reinterpret_cast<const char*>(bytes.data()); }

bool isAnyArrayBuffer(Value value) { return value->IsArrayBuffer() || value->IsSharedArrayBuffer(); }
bool isUtf8(Bytes bytes) { return simdutf::validate_utf8(charsOf(bytes), bytes.size()); }
bool isAscii(Bytes bytes) { return simdutf::validate_ascii(charsOf(bytes), bytes.size()); }
bool isLatin1(String text) { return text->ContainsOnlyOneByte(); }

// Of valid UTF-8.
size_t utf16Length(Bytes bytes) { return simdutf::utf16_length_from_utf8(charsOf(bytes), bytes.size()); }

// Nothing if the text is not Latin-1.
Result<std::optional<String>> toBase64(Realm& realm, String text) {
  if (!text->IsOneByte() && !text->ContainsOnlyOneByte()) return std::nullopt;
  return encodeString(realm.isolate(), text, Encoding::kLatin1).and_then([&](const OwnedBytes& bytes) {
    return decodeBytes(realm.isolate(), bytes.span(), Encoding::kBase64);
  });
}

enum class Base64Fault : uint8_t { kBadCharacter, kBadLength };

// The strict decoding of `atob`.
Result<std::variant<String, Base64Fault>> fromStrictBase64(Realm& realm, std::string_view text) {
  OwnedBytes bytes;
  if (!bytes.resize(simdutf::maximal_binary_length_from_base64(text.data(), text.size()))) return outOfMemory();
  const auto result = simdutf::base64_to_binary(text.data(), text.size(), reinterpret_cast<char*>(bytes.data()));
  if (result.error == simdutf::BASE64_INPUT_REMAINDER) return Base64Fault::kBadLength;
  if (result.error != simdutf::SUCCESS) return Base64Fault::kBadCharacter;
  return decodeBytes(realm.isolate(), bytes.span().first(result.count), Encoding::kLatin1);
}

// The code units read and the bytes written.
std::tuple<size_t, size_t> encodeCounting(Realm& realm, String text, MutableBytes target) {
  if (maxEncodedSize(text, Encoding::kUtf8) <= target.size() || sizeOf(realm, text, Encoding::kUtf8) <= target.size()) {
    return {text->Length(), encodeInto(realm.isolate(), text, Encoding::kUtf8, target)};
  }
  size_t read = 0;
  const size_t written = text->WriteUtf8V2(realm.isolate(), reinterpret_cast<char*>(target.data()), target.size(),
                                           v8::String::WriteFlags::kReplaceInvalidUtf8, &read);
  return {read, written};
}

Result<OwnedBytes> randomId() {
  OwnedBytes id;
  if (!id.resize(16)) return outOfMemory();
  const int status = uv_random(nullptr, nullptr, id.data(), id.size(), 0, nullptr);
  if (status < 0) return systemError(status, "uv_random");
  return id;
}

// An object's own keys without its indexes, of which a Buffer may have billions.
Js<"(string | symbol)[]"> namedKeys(Realm& realm, v8::Local<v8::Object> object, bool withHidden) {
  const auto filter = withHidden ? v8::ALL_PROPERTIES : v8::ONLY_ENUMERABLE;
  return object
      ->GetPropertyNames(realm.context(), v8::KeyCollectionMode::kOwnOnly, filter, v8::IndexFilter::kSkipIndices)
      .FromMaybe(v8::Local<v8::Array>());
}

// The script of the nearest caller that is not part of Eddy.
std::optional<String> callerScript(Realm& realm) {
  const auto trace = v8::StackTrace::CurrentStackTrace(realm.isolate(), 16, v8::StackTrace::kScriptName);
  for (int i = 0; i < trace->GetFrameCount(); i++) {
    const String script = trace->GetFrame(realm.isolate(), i)->GetScriptName();
    std::string name;
    if (script.IsEmpty() || !fromJs(realm, script, name)) continue;
    if (!name.starts_with("node:")) return script;
  }
  return std::nullopt;
}

}  // namespace

EDDY_OPTIONS({.name = "--zero-fill-buffers"});

EDDY_MODULE(buffer, bind::function<&allocate>("allocate(size)"), bind::function<&allocatePool>("allocatePool(size)"),
            bind::function<&alignedOffset>("alignedOffset(buffer, alignment)"),
            bind::function<&decode>("decode(bytes, encoding, start, end)"),
            bind::function<&encode>("encode(text, encoding, target, start, end)"),
            bind::function<&encodeCounting>("encodeCounting(text, target)"),
            bind::function<&sizeOf>("encodedSize(text, encoding)"),
            bind::function<&copy>("copy(source, start, end, target, at)"),
            bind::function<&compare>("compare(first, second)"),
            bind::function<&compareRanges>("compareRanges(first, firstStart, firstEnd, second, start, end)"),
            bind::function<&repeat>("repeat(target, start, end, pattern)"),
            bind::function<&find>("find(bytes, needle, from, end, encoding, forward)"),
            bind::function<&findByte>("findByte(bytes, byte, from, end, forward)"),
            bind::function<&findText>("findText(bytes, text, from, end, encoding, forward)"),
            bind::function<&swapBytes>("swapBytes(bytes, width)"),
            bind::function<&isAnyArrayBuffer>("isAnyArrayBuffer(value)"), bind::function<&isUtf8>("isUtf8(bytes)"),
            bind::function<&isAscii>("isAscii(bytes)"), bind::function<&isLatin1>("isLatin1(text)"),
            bind::function<&utf16Length>("utf16Length(bytes)"), bind::function<&toBase64>("toBase64(text)"),
            bind::function<&fromStrictBase64>("fromStrictBase64(text)"),
            bind::function<&namedKeys>("namedKeys(object, withHidden)"), bind::function<&randomId>("randomId()"),
            bind::function<&callerScript>("callerScript()"), bind::constant<Base64Fault::kBadLength>("kBadLength"),
            bind::constant<v8::String::kMaxLength>("kStringMaxLength"), bind::constant<Encoding::kUtf8>("kUtf8"),
            bind::constant<Encoding::kUtf16>("kUtf16"), bind::constant<Encoding::kLatin1>("kLatin1"),
            bind::constant<Encoding::kAscii>("kAscii"), bind::constant<Encoding::kBase64>("kBase64"),
            bind::constant<Encoding::kBase64Url>("kBase64Url"), bind::constant<Encoding::kHex>("kHex"));

}  // namespace eddy
