#include "zlib/codec.h"

#include <zlib-ng.h>

namespace eddy::zlib {
namespace {

std::unique_ptr<Codec> makeCodec(Mode mode, Settings settings) {
  switch (mode) {
    case Mode::kDeflate:
    case Mode::kGzip:
    case Mode::kDeflateRaw:
      return makeDeflater(mode, std::move(settings));
    case Mode::kBrotliEncode:
      return makeBrotliEncoder(std::move(settings));
    case Mode::kBrotliDecode:
      return makeBrotliDecoder(std::move(settings));
    case Mode::kZstdCompress:
      return makeZstdEncoder(std::move(settings));
    case Mode::kZstdDecompress:
      return makeZstdDecoder(std::move(settings));
    default:
      return makeInflater(mode, std::move(settings));
  }
}

}  // namespace

Result<std::unique_ptr<Codec>> openCodec(Mode mode, Settings settings) {
  std::unique_ptr<Codec> codec = makeCodec(mode, std::move(settings));
  EDDY_TRY(codec->reset());
  return codec;
}

Failure codecError(std::string message, int32_t number, std::string code) {
  return Failure(Error{.message = std::move(message), .properties = {{"errno", number}, {"code", std::move(code)}}});
}

Failure truncated() { return codecError("unexpected end of file", Z_BUF_ERROR, "Z_BUF_ERROR"); }

Failure initializationFailed(std::string message) {
  return failure("ERR_ZLIB_INITIALIZATION_FAILED", std::move(message));
}

}  // namespace eddy::zlib
