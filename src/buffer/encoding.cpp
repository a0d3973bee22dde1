#include "buffer/encoding.h"

#include <simdutf.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "buffer/hex.h"

namespace eddy {
namespace {

using String = v8::Local<v8::String>;

// Below this, picking a SIMD routine costs more than it saves.
constexpr size_t kShort = 24;
// A string this long stays outside V8's heap, and so outside its limit.
constexpr size_t kExternalLength = size_t{16} << 20;

char* asChars(MutableBytes bytes) { return reinterpret_cast<char*>(bytes.data()); }

// Calls `use` with the string's own characters, as char or char16_t. It must not allocate in V8.
auto withCharacters(v8::Isolate* isolate, String string, auto&& use) {
  const v8::String::ValueView view(isolate, string);
  const size_t length = view.length();
  if (view.is_one_byte()) return use(std::string_view(reinterpret_cast<const char*>(view.data8()), length));
  return use(std::u16string_view(reinterpret_cast<const char16_t*>(view.data16()), length));
}

// These two return 0 for what they leave to V8: lone surrogates, and text that has to be cut short.
size_t toUtf8(std::string_view text, MutableBytes out) {
  if (out.size() < text.size()) return 0;
  if (simdutf::validate_ascii(text.data(), text.size())) {
    std::memcpy(out.data(), text.data(), text.size());
    return text.size();
  }
  const bool fits =
      out.size() >= text.size() * 2 || simdutf::utf8_length_from_latin1(text.data(), text.size()) <= out.size();
  return fits ? simdutf::convert_latin1_to_utf8(text.data(), text.size(), asChars(out)) : 0;
}

size_t toUtf8(std::u16string_view text, MutableBytes out) {
  if (out.size() < text.size()) return 0;
  const bool fits =
      out.size() >= text.size() * 3 || simdutf::utf8_length_from_utf16(text.data(), text.size()) <= out.size();
  return fits ? simdutf::convert_utf16_to_utf8(text.data(), text.size(), asChars(out)) : 0;
}

size_t writeUtf8(v8::Isolate* isolate, String string, MutableBytes out) {
  if (static_cast<size_t>(string->Length()) > kShort) {
    if (const size_t size = withCharacters(isolate, string, [&](auto text) { return toUtf8(text, out); })) return size;
  }
  return string->WriteUtf8V2(isolate, asChars(out), out.size(), v8::String::WriteFlags::kReplaceInvalidUtf8);
}

// Takes both alphabets, skips what is in neither, and stops at the first '='.
size_t fromBase64(auto text, MutableBytes out) {
  const auto decode = [&](char* to) {
    return simdutf::base64_to_binary(text.data(), text.size(), to, simdutf::base64_default_or_url_accept_garbage).count;
  };
  const size_t most = simdutf::maximal_binary_length_from_base64(text.data(), text.size());
  if (most <= out.size()) return decode(asChars(out));
  const auto whole = std::make_unique_for_overwrite<char[]>(most);
  const size_t size = std::min(decode(whole.get()), out.size());
  std::memcpy(out.data(), whole.get(), size);
  return size;
}

size_t writeUtf16(v8::Isolate* isolate, String string, MutableBytes out) {
  const size_t length = std::min<size_t>(string->Length(), out.size() / 2);
  withCharacters(isolate, string, [&](auto text) {
    if constexpr (sizeof(text[0]) == 2) {
      std::memcpy(out.data(), text.data(), length * 2);
    } else {
      text = text.substr(0, length);
      std::ignore = simdutf::convert_latin1_to_utf16(text.data(), text.size(), reinterpret_cast<char16_t*>(out.data()));
    }
  });
  return length * 2;
}

Failure tooLong() { return failure("ERR_STRING_TOO_LONG", "Cannot create a string longer than 0x1fffffe8 characters"); }

template <class Resource, class Char>
class ExternalText final : public Resource {
 public:
  explicit ExternalText(OwnedBytes bytes) : bytes_(std::move(bytes)) {}
  const Char* data() const override { return reinterpret_cast<const Char*>(bytes_.data()); }
  size_t length() const override { return bytes_.size() / sizeof(Char); }

 private:
  OwnedBytes bytes_;
};

String copyString(v8::Isolate* isolate, const char* text, size_t length) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(text);
  return v8::String::NewFromOneByte(isolate, bytes, v8::NewStringType::kNormal, static_cast<int>(length))
      .ToLocalChecked();
}

String copyString(v8::Isolate* isolate, const char16_t* text, size_t length) {
  const auto* units = reinterpret_cast<const uint16_t*>(text);
  return v8::String::NewFromTwoByte(isolate, units, v8::NewStringType::kNormal, static_cast<int>(length))
      .ToLocalChecked();
}

// `fill(Char*)` writes at most `room` characters, and returns how many.
template <class Char>
Result<String> makeString(v8::Isolate* isolate, size_t room, auto&& fill) {
  if (std::array<Char, 2048> stack; room <= stack.size()) return copyString(isolate, stack.data(), fill(stack.data()));
  OwnedBytes heap;
  if (!heap.resize(room * sizeof(Char))) return outOfMemory();
  const size_t length = fill(reinterpret_cast<Char*>(heap.data()));
  if (length > v8::String::kMaxLength) return tooLong();
  if (length < kExternalLength) return copyString(isolate, reinterpret_cast<Char*>(heap.data()), length);
  if (!heap.resize(length * sizeof(Char))) return outOfMemory();
  if constexpr (sizeof(Char) == 1) {
    using Text = ExternalText<v8::String::ExternalOneByteStringResource, char>;
    return v8::String::NewExternalOneByte(isolate, new Text(std::move(heap))).ToLocalChecked();
  } else {
    using Text = ExternalText<v8::String::ExternalStringResource, uint16_t>;
    return v8::String::NewExternalTwoByte(isolate, new Text(std::move(heap))).ToLocalChecked();
  }
}

// For text whose length is known beforehand.
template <class Char>
Result<String> makeExactString(v8::Isolate* isolate, size_t length, auto&& fill) {
  if (length > v8::String::kMaxLength) return tooLong();
  return makeString<Char>(isolate, length, [&](Char* out) {
    fill(out);
    return length;
  });
}

Result<String> latin1String(v8::Isolate* isolate, std::string_view text) {
  if (text.size() < kExternalLength) return copyString(isolate, text.data(), text.size());
  return makeExactString<char>(isolate, text.size(), [&](char* out) { std::memcpy(out, text.data(), text.size()); });
}

Result<String> utf8String(v8::Isolate* isolate, std::string_view text) {
  if (text.size() > kShort) {
    if (simdutf::validate_ascii(text.data(), text.size())) return latin1String(isolate, text);
    if (text.size() / 3 > v8::String::kMaxLength) return tooLong();
    // V8 would narrow Latin-1 text anyway. Other text fails here at its first wide character.
    const auto narrow = [&](char* out) { return simdutf::convert_utf8_to_latin1(text.data(), text.size(), out); };
    if (Result<String> latin1 = makeString<char>(isolate, text.size(), narrow); !latin1 || (*latin1)->Length() > 0)
      return latin1;
    // One unit for each byte is room enough even if another thread changes the bytes meanwhile.
    const auto convert = [&](char16_t* out) { return simdutf::convert_utf8_to_utf16(text.data(), text.size(), out); };
    Result<String> valid = makeString<char16_t>(isolate, text.size(), convert);
    if (!valid || (*valid)->Length() > 0) return valid;
  }
  if (text.size() > v8::String::kMaxLength) return tooLong();
  return v8::String::NewFromUtf8(isolate, text.data(), v8::NewStringType::kNormal, static_cast<int>(text.size()))
      .ToLocalChecked();
}

}  // namespace

Failure outOfMemory() { return rangeError("ERR_MEMORY_ALLOCATION_FAILED", "Failed to allocate memory"); }

size_t maxEncodedSize(String string, Encoding encoding) {
  const size_t length = string->Length();
  switch (encoding) {
    case Encoding::kUtf8:
      return length * (string->IsOneByte() ? 2 : 3);
    case Encoding::kUtf16:
      return length * 2;
    case Encoding::kBase64:
    case Encoding::kBase64Url:
      return length * 3 / 4;
    case Encoding::kHex:
      return length / 2;
    default:
      return length;
  }
}

size_t encodedSize(v8::Isolate* isolate, String string, Encoding encoding) {
  if (encoding == Encoding::kBase64 || encoding == Encoding::kBase64Url) {
    return withCharacters(isolate, string, [](auto text) {
      for (int i = 0; i < 2 && text.ends_with('='); i++) text.remove_suffix(1);
      return text.size() * 3 / 4;
    });
  }
  if (encoding != Encoding::kUtf8) return maxEncodedSize(string, encoding);
  if (static_cast<size_t>(string->Length()) <= kShort) return string->Utf8LengthV2(isolate);
  return withCharacters(isolate, string, [](auto text) {
    if constexpr (sizeof(text[0]) == 1) {
      return simdutf::utf8_length_from_latin1(text.data(), text.size());
    } else {
      return simdutf::utf8_length_from_utf16_with_replacement(text.data(), text.size()).count;
    }
  });
}

size_t encodeInto(v8::Isolate* isolate, String string, Encoding encoding, MutableBytes out) {
  if (out.empty()) return 0;
  switch (encoding) {
    case Encoding::kUtf8:
      return writeUtf8(isolate, string, out);
    case Encoding::kUtf16:
      return writeUtf16(isolate, string, out);
    case Encoding::kBase64:
    case Encoding::kBase64Url:
      return withCharacters(isolate, string, [&](auto text) { return fromBase64(text, out); });
    case Encoding::kHex:
      return withCharacters(isolate, string, [&](auto text) { return fromHex(text, out); });
    default:
      const size_t length = std::min<size_t>(string->Length(), out.size());
      string->WriteOneByteV2(isolate, 0, length, out.data());
      return length;
  }
}

Result<OwnedBytes> encodeString(v8::Isolate* isolate, String string, Encoding encoding) {
  OwnedBytes bytes;
  if (!bytes.resize(encodedSize(isolate, string, encoding))) return outOfMemory();
  const size_t size = encodeInto(isolate, string, encoding, bytes.span());
  if (size < bytes.size() && !bytes.resize(size)) return outOfMemory();
  return bytes;
}

Result<String> decodeBytes(v8::Isolate* isolate, Bytes bytes, Encoding encoding) {
  if (bytes.empty()) return v8::String::Empty(isolate);
  const std::string_view text = asText(bytes);
  switch (encoding) {
    case Encoding::kUtf8:
      return utf8String(isolate, text);
    case Encoding::kUtf16:
      return makeExactString<char16_t>(isolate, text.size() / 2,
                                       [&](char16_t* out) { std::memcpy(out, text.data(), text.size() / 2 * 2); });
    case Encoding::kAscii:
      if (simdutf::validate_ascii(text.data(), text.size())) return latin1String(isolate, text);
      return makeExactString<char>(isolate, text.size(), [&](char* out) {
        std::ranges::transform(text, out, [](char byte) { return static_cast<char>(byte & 0x7f); });
      });
    case Encoding::kBase64:
    case Encoding::kBase64Url: {
      const auto alphabet = encoding == Encoding::kBase64 ? simdutf::base64_default : simdutf::base64_url;
      return makeExactString<char>(isolate, simdutf::base64_length_from_binary(text.size(), alphabet), [&](char* out) {
        simdutf::binary_to_base64(text.data(), text.size(), out, alphabet);
      });
    }
    case Encoding::kHex:
      return makeExactString<char>(isolate, text.size() * 2, [&](char* out) { toHex(bytes, out); });
    default:
      return latin1String(isolate, text);
  }
}

Result<String> takeUtf8(v8::Isolate* isolate, OwnedBytes bytes) {
  const std::string_view text = asText(bytes.span());
  const bool isLong = text.size() >= kExternalLength && text.size() <= v8::String::kMaxLength;
  if (!isLong || !simdutf::validate_ascii(text.data(), text.size())) return utf8String(isolate, text);
  using Text = ExternalText<v8::String::ExternalOneByteStringResource, char>;
  return v8::String::NewExternalOneByte(isolate, new Text(std::move(bytes))).ToLocalChecked();
}

}  // namespace eddy
