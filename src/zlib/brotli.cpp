#include <brotli/decode.h>
#include <brotli/encode.h>

#include "zlib/codec.h"
#include "zlib/owned.h"

namespace eddy::zlib {
namespace {

// Both directions take their buffers in the same way.
auto run(Cursor& cursor, auto&& function) {
  size_t inputLeft = cursor.input.size();
  size_t outputLeft = cursor.output.size();
  const uint8_t* input = cursor.input.data();
  uint8_t* output = cursor.output.data();
  const auto result = function(&inputLeft, &input, &outputLeft, &output, nullptr);
  cursor.advanceTo(inputLeft, outputLeft);
  return result;
}

class Encoder final : public Codec {
 public:
  explicit Encoder(Settings settings) : settings_(std::move(settings)) {}

  Result<Progress> step(Cursor& cursor, int32_t flush) override {
    const auto operation = static_cast<BrotliEncoderOperation>(flush & 3);
    const auto compress = [&](auto... buffers) {
      return BrotliEncoderCompressStream(state_.get(), operation, buffers...);
    };
    if (!state_ || run(cursor, compress) == BROTLI_FALSE) {
      return codecError("Compression failed", -1, "ERR_BROTLI_COMPRESSION_FAILED");
    }
    return cursor.output.empty() ? Progress::kAgain : Progress::kDone;
  }

  Result<void> reset() override {
    state_.reset(BrotliEncoderCreateInstance(nullptr, nullptr, nullptr));
    if (!state_) return initializationFailed();
    for (const auto& [key, value] : settings_.parameters) {
      const bool isKnown = key >= 0 && key <= BROTLI_PARAM_NDIRECT;
      if (!isKnown || !BrotliEncoderSetParameter(state_.get(), static_cast<BrotliEncoderParameter>(key), value)) {
        return initializationFailed();
      }
    }
    if (settings_.dictionary.empty()) return {};
    if (!dictionary_) {
      dictionary_.reset(BrotliEncoderPrepareDictionary(BROTLI_SHARED_DICTIONARY_RAW, settings_.dictionary.size(),
                                                       settings_.dictionary.data(), BROTLI_MAX_QUALITY, nullptr,
                                                       nullptr, nullptr));
    }
    if (!dictionary_ || !BrotliEncoderAttachPreparedDictionary(state_.get(), dictionary_.get())) {
      return initializationFailed();
    }
    return {};
  }

 private:
  Settings settings_;
  Owned<BrotliEncoderPreparedDictionary, BrotliEncoderDestroyPreparedDictionary> dictionary_;
  Owned<BrotliEncoderState, BrotliEncoderDestroyInstance> state_;
};

class Decoder final : public Codec {
 public:
  explicit Decoder(Settings settings) : settings_(std::move(settings)) {}

  Result<Progress> step(Cursor& cursor, int32_t flush) override {
    if (!state_) return initializationFailed();
    const auto result =
        run(cursor, [&](auto... buffers) { return BrotliDecoderDecompressStream(state_.get(), buffers...); });
    if (result == BROTLI_DECODER_RESULT_ERROR) {
      const BrotliDecoderErrorCode code = BrotliDecoderGetErrorCode(state_.get());
      return codecError("Decompression failed", code, std::string("ERR_") + BrotliDecoderErrorString(code));
    }
    if (result == BROTLI_DECODER_RESULT_SUCCESS) return Progress::kDone;
    if (cursor.output.empty()) return Progress::kAgain;
    if (flush == BROTLI_OPERATION_FINISH) return truncated();
    return Progress::kDone;
  }

  Result<void> reset() override {
    state_.reset(BrotliDecoderCreateInstance(nullptr, nullptr, nullptr));
    if (!state_) return initializationFailed();
    for (const auto& [key, value] : settings_.parameters) {
      const bool isKnown = key >= 0 && key <= BROTLI_DECODER_PARAM_LARGE_WINDOW;
      if (!isKnown || !BrotliDecoderSetParameter(state_.get(), static_cast<BrotliDecoderParameter>(key), value)) {
        return initializationFailed();
      }
    }
    const std::vector<uint8_t>& words = settings_.dictionary;
    if (!words.empty() &&
        !BrotliDecoderAttachDictionary(state_.get(), BROTLI_SHARED_DICTIONARY_RAW, words.size(), words.data())) {
      return initializationFailed();
    }
    return {};
  }

 private:
  Settings settings_;
  Owned<BrotliDecoderState, BrotliDecoderDestroyInstance> state_;
};

}  // namespace

std::unique_ptr<Codec> makeBrotliEncoder(Settings settings) { return std::make_unique<Encoder>(std::move(settings)); }
std::unique_ptr<Codec> makeBrotliDecoder(Settings settings) { return std::make_unique<Decoder>(std::move(settings)); }

}  // namespace eddy::zlib
