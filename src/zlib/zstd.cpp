#include <zstd.h>
#include <zstd_errors.h>

#include "zlib/codec.h"
#include "zlib/constants.h"
#include "zlib/owned.h"

namespace eddy::zlib {
namespace {

bool failed(size_t result) { return ZSTD_isError(result) != 0; }

Failure errorOf(size_t result) {
  const auto number = static_cast<int32_t>(ZSTD_getErrorCode(result));
  std::string_view code = "ZSTD_error_GENERIC";
  for (const auto& [name, value] : libraryConstants()) {
    if (value == number && name.starts_with("ZSTD_error_")) code = name;
  }
  return codecError(ZSTD_getErrorName(result), number, std::string(code));
}

size_t run(Cursor& cursor, auto&& function) {
  ZSTD_inBuffer input{cursor.input.data(), cursor.input.size(), 0};
  ZSTD_outBuffer output{cursor.output.data(), cursor.output.size(), 0};
  const size_t result = function(&output, &input);
  cursor.advanceTo(input.size - input.pos, output.size - output.pos);
  return result;
}

class Encoder final : public Codec {
 public:
  explicit Encoder(Settings settings) : settings_(std::move(settings)) {}

  Result<Progress> step(Cursor& cursor, int32_t flush) override {
    if (frameEnded_ && cursor.input.empty()) return Progress::kDone;  // Or an empty frame would follow.
    const auto directive = static_cast<ZSTD_EndDirective>(std::min<uint32_t>(flush, ZSTD_e_end));
    const size_t unflushed =
        run(cursor, [&](auto... buffers) { return ZSTD_compressStream2(context_.get(), buffers..., directive); });
    if (failed(unflushed)) return errorOf(unflushed);
    const bool hasMore = !cursor.input.empty() || (unflushed > 0 && directive != ZSTD_e_continue);
    frameEnded_ = !hasMore && directive == ZSTD_e_end;
    return hasMore ? Progress::kAgain : Progress::kDone;
  }

  Result<void> reset() override {
    ZSTD_CCtx* context = context_.get();
    if (!context) return initializationFailed();
    frameEnded_ = false;
    ZSTD_CCtx_reset(context, ZSTD_reset_session_only);
    for (const auto& [key, value] : settings_.parameters) {
      if (failed(ZSTD_CCtx_setParameter(context, static_cast<ZSTD_cParameter>(key), value))) {
        return initializationFailed("Setting parameter failed");
      }
    }
    ZSTD_CCtx_setPledgedSrcSize(context, settings_.pledgedSize.value_or(ZSTD_CONTENTSIZE_UNKNOWN));
    if (failed(ZSTD_CCtx_loadDictionary(context, settings_.dictionary.data(), settings_.dictionary.size()))) {
      return initializationFailed("Failed to load dictionary");
    }
    return {};
  }

 private:
  Settings settings_;
  Owned<ZSTD_CCtx, ZSTD_freeCCtx> context_{ZSTD_createCCtx()};
  bool frameEnded_ = false;
};

class Decoder final : public Codec {
 public:
  explicit Decoder(Settings settings) : settings_(std::move(settings)) {}

  Result<Progress> step(Cursor& cursor, int32_t flush) override {
    if (frameEnded_ && !startsFrame(cursor)) return Progress::kDone;
    const size_t wanted =
        run(cursor, [&](auto... buffers) { return ZSTD_decompressStream(context_.get(), buffers...); });
    if (failed(wanted)) return errorOf(wanted);
    frameEnded_ = wanted == 0;
    if (frameEnded_) return startsFrame(cursor) ? Progress::kAgain : Progress::kDone;
    if (cursor.output.empty() || !cursor.input.empty()) return Progress::kAgain;
    if (flush == ZSTD_e_end) return truncated();
    return Progress::kDone;
  }

  Result<void> reset() override {
    ZSTD_DCtx* context = context_.get();
    if (!context) return initializationFailed();
    frameEnded_ = false;
    ZSTD_DCtx_reset(context, ZSTD_reset_session_only);
    for (const auto& [key, value] : settings_.parameters) {
      if (failed(ZSTD_DCtx_setParameter(context, static_cast<ZSTD_dParameter>(key), value))) {
        return initializationFailed("Setting parameter failed");
      }
    }
    if (failed(ZSTD_DCtx_loadDictionary(context, settings_.dictionary.data(), settings_.dictionary.size()))) {
      return initializationFailed("Failed to load dictionary");
    }
    return {};
  }

 private:
  // Whether the input agrees, as far as it goes, with one of the two kinds of magic number.
  static bool startsFrame(const Cursor& cursor) {
    uint32_t magic = 0;
    uint32_t known = 0;
    for (size_t i = 0; i < std::min(cursor.input.size(), sizeof(magic)); i++) {
      magic |= uint32_t{cursor.input[i]} << (8 * i);
      known |= 0xffU << (8 * i);
    }
    return known != 0 && (magic == (ZSTD_MAGICNUMBER & known) ||
                          (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == (ZSTD_MAGIC_SKIPPABLE_START & known));
  }

  Settings settings_;
  Owned<ZSTD_DCtx, ZSTD_freeDCtx> context_{ZSTD_createDCtx()};
  bool frameEnded_ = false;
};

}  // namespace

std::unique_ptr<Codec> makeZstdEncoder(Settings settings) { return std::make_unique<Encoder>(std::move(settings)); }
std::unique_ptr<Codec> makeZstdDecoder(Settings settings) { return std::make_unique<Decoder>(std::move(settings)); }

}  // namespace eddy::zlib
