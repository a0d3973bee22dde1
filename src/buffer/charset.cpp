// Legacy character sets for TextDecoder, on ICU.
#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>

#include <algorithm>
#include <cstring>

#include "buffer/encoding.h"
#include "engine/bind.h"

namespace eddy {
namespace {

using Converter = std::unique_ptr<UConverter, decltype([](UConverter* converter) { ucnv_close(converter); })>;

void writeReplacement(const void*, UConverterToUnicodeArgs* arguments, const char*, int32_t,
                      UConverterCallbackReason reason, UErrorCode* status) {
  if (reason > UCNV_IRREGULAR) return;
  *status = U_ZERO_ERROR;
  ucnv_cbToUWriteUChars(arguments, u"\ufffd", 1, 0, status);  // ICU's own choice is sometimes U+001A.
}

class CharsetDecoder final : public NativeObject {
 public:
  EDDY_CLASS(CharsetDecoder, NativeObject);

  CharsetDecoder(Realm& realm, Converter converter) : NativeObject(realm), converter_(std::move(converter)) {}

  static Result<std::unique_ptr<CharsetDecoder>> open(Realm& realm, const std::string& name, bool fatal) {
    UErrorCode status = U_ZERO_ERROR;
    Converter converter(ucnv_open(name.c_str(), &status));
    ucnv_setToUCallBack(converter.get(), fatal ? UCNV_TO_U_CALLBACK_STOP : writeReplacement, nullptr, nullptr, nullptr,
                        &status);
    if (U_FAILURE(status)) {
      return rangeError("ERR_ENCODING_NOT_SUPPORTED", "The \"" + name + "\" encoding is not supported");
    }
    return std::make_unique<CharsetDecoder>(realm, std::move(converter));
  }

  // Nothing if the bytes are invalid and that is fatal.
  Result<std::optional<v8::Local<v8::String>>> decode(Bytes bytes, bool flush) {
    // No byte gives more than one unit, but for the few that an earlier call held back.
    constexpr size_t kHeldBack = 32;
    OwnedBytes units;
    if (!units.resize((bytes.size() + kHeldBack) * sizeof(char16_t))) return outOfMemory();
    auto* const first = reinterpret_cast<char16_t*>(units.data());
    char16_t* next = first;
    const char* source = bytes.empty() ? "" : asText(bytes).data();
    UErrorCode status = U_ZERO_ERROR;
    ucnv_toUnicode(converter_.get(), &next, first + bytes.size() + kHeldBack, &source, source + bytes.size(), nullptr,
                   static_cast<UBool>(flush), &status);
    if (flush || U_FAILURE(status)) ucnv_reset(converter_.get());
    if (U_FAILURE(status)) return std::nullopt;
    return decodeBytes(isolate(), units.span().first((next - first) * sizeof(char16_t)), Encoding::kUtf16);
  }

 private:
  Converter converter_;
};

// For a character set with one byte for each character. `table` holds 256 code units.
Result<v8::Local<v8::String>> decodeWithTable(Realm& realm, Bytes bytes, Bytes table) {
  std::array<char16_t, 256> units{};
  std::memcpy(units.data(), table.data(), std::min(table.size(), sizeof(units)));
  OwnedBytes text;
  if (!text.resize(bytes.size() * sizeof(char16_t))) return outOfMemory();
  std::ranges::transform(bytes, reinterpret_cast<char16_t*>(text.data()), [&](uint8_t byte) { return units[byte]; });
  return decodeBytes(realm.isolate(), text.span(), Encoding::kUtf16);
}

constexpr bind::Member kCharsetDecoder[] = {
    bind::factory<&CharsetDecoder::open>("(name, fatal)"),
    bind::method<&CharsetDecoder::decode>("decode(bytes, flush)"),
};

}  // namespace

EDDY_MODULE(charset, bind::type<CharsetDecoder>(kCharsetDecoder),
            bind::function<&decodeWithTable>("decodeWithTable(bytes, table)"));

}  // namespace eddy
