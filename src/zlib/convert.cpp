#include "zlib/convert.h"

#include <libdeflate.h>
#include <zlib-ng.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "buffer/encoding.h"
#include "zlib/owned.h"

namespace eddy::zlib {
namespace {

constexpr size_t kFirstRoom = 16 * 1024;
// Room that is never touched costs nothing, so a guess may be generous.
constexpr size_t kLikelyRatio = 8;
constexpr size_t kLargestGuess = size_t{64} << 20;
constexpr size_t kHighestDeflateRatio = 1032;
// libdeflate stores an input this short as it is, which zlib can still shrink.
constexpr size_t kShortInput = 64;
// A codec that has handled more than this may hold much memory, so it is not kept.
constexpr size_t kLargestForReuse = 256 * 1024;

// For each of zlib's levels, libdeflate's. Its 5 already packs about as tightly as zlib's default.
constexpr std::array kLevels{0, 1, 2, 3, 4, 5, 5, 7, 8, 9};
constexpr size_t kDefaultLevel = 6;
// Programs recognize these bytes of the headers, so they are made as zlib makes them.
constexpr uint8_t kDefaultLevelFlags = 0x9c;
constexpr size_t kGzipSystemOffset = 9;
constexpr uint8_t kUnix = 3;

size_t guessRoom(Bytes input) { return std::min(kFirstRoom + input.size() * kLikelyRatio, kLargestGuess); }

// Shrinking in place would leave a stream's heap full of holes that are too small for its next step.
bool trim(OwnedBytes& bytes, size_t size) {
  if (size == bytes.size() || bytes.size() > kLargestForReuse) return bytes.resize(size);
  OwnedBytes exact;
  if (!exact.resize(size)) return false;
  std::ranges::copy(bytes.span().first(size), exact.data());
  bytes = std::move(exact);
  return true;
}

std::optional<OwnedBytes> deflateAtOnce(Mode mode, int32_t level, Bytes input) {
  thread_local std::array<Owned<libdeflate_compressor, libdeflate_free_compressor>, kLevels.size()> compressors;
  const size_t index = level == Z_DEFAULT_COMPRESSION ? kDefaultLevel : level;
  if (index >= kLevels.size() || input.size() <= kShortInput) return std::nullopt;
  auto& compressor = compressors[index];
  if (!compressor) compressor.reset(libdeflate_alloc_compressor(kLevels[index]));
  OwnedBytes output;
  if (!compressor || !output.resize(libdeflate_gzip_compress_bound(compressor.get(), input.size())))
    return std::nullopt;
  auto* compress = mode == Mode::kDeflate ? libdeflate_zlib_compress : libdeflate_deflate_compress;
  if (mode == Mode::kGzip) compress = libdeflate_gzip_compress;
  const size_t size = compress(compressor.get(), input.data(), input.size(), output.data(), output.size());
  if (size == 0 || !output.resize(size)) return std::nullopt;
  if (mode == Mode::kGzip) output.data()[kGzipSystemOffset] = kUnix;
  if (mode == Mode::kDeflate && index == kDefaultLevel) output.data()[1] = kDefaultLevelFlags;
  return output;
}

// Nothing unless the input is exactly one sound stream: zlib-ng explains whatever else it may be.
std::optional<OwnedBytes> inflateAtOnce(Mode mode, Bytes input, size_t limit) {
  thread_local const Owned<libdeflate_decompressor, libdeflate_free_decompressor> decompressor(
      libdeflate_alloc_decompressor());
  uint32_t statedSize = 0;
  if (!decompressor || input.size() < sizeof(statedSize)) return std::nullopt;
  auto* decompress = mode == Mode::kInflateRaw ? libdeflate_deflate_decompress_ex : libdeflate_zlib_decompress_ex;
  size_t room = guessRoom(input);
  if (mode == Mode::kGunzip || (mode == Mode::kUnzip && asText(input).starts_with("\x1f\x8b"))) {
    decompress = libdeflate_gzip_decompress_ex;
    std::memcpy(&statedSize, input.last(sizeof(statedSize)).data(), sizeof(statedSize));
    room = std::min<size_t>(statedSize, input.size() * kHighestDeflateRatio);
  }
  OwnedBytes output;
  if (room == 0 || !output.resize(std::min(room, limit))) return std::nullopt;
  size_t read = 0;
  size_t size = 0;
  const auto result =
      decompress(decompressor.get(), input.data(), input.size(), output.data(), output.size(), &read, &size);
  if (result != LIBDEFLATE_SUCCESS || read != input.size() || !output.resize(size)) return std::nullopt;
  return output;
}

// libdeflate is much quicker than any streaming codec, but has no settings besides the level.
std::optional<OwnedBytes> convertAtOnce(Mode mode, const Settings& settings, Bytes input, size_t limit) {
  const bool isPlain = settings.windowBits == MAX_WBITS && settings.strategy == Z_DEFAULT_STRATEGY;
  if (!isPlain || !settings.dictionary.empty()) return std::nullopt;
  const bool compresses = mode == Mode::kDeflate || mode == Mode::kGzip || mode == Mode::kDeflateRaw;
  return compresses ? deflateAtOnce(mode, settings.level, input) : inflateAtOnce(mode, input, limit);
}

}  // namespace

Converted convertSome(Codec& codec, Bytes input, int32_t flush, size_t limit) {
  Converted converted{.progress = Progress::kAgain};
  OwnedBytes& output = converted.output;
  Cursor cursor{.input = input};
  size_t size = 0;
  while (converted.progress == Progress::kAgain && size < limit) {
    if (cursor.output.empty()) {
      if (!output.resize(std::min(size == 0 ? guessRoom(input) : size * 2, limit))) return {.progress = outOfMemory()};
      cursor.output = output.span().subspan(size);
    }
    converted.progress = codec.step(cursor, flush);
    size = output.size() - cursor.output.size();
  }
  if (!trim(output, size)) return {.progress = outOfMemory()};
  converted.consumed = input.size() - cursor.input.size();
  return converted;
}

Converted convertWhole(Mode mode, std::optional<Settings> settings, Bytes input, int32_t flush, size_t limit) {
  static const Settings kDefaults;
  if (mode <= Mode::kUnzip && flush == Z_FINISH) {
    if (auto output = convertAtOnce(mode, settings ? *settings : kDefaults, input, limit)) {
      return {*std::move(output), input.size()};
    }
  }
  // Making a codec costs more than running it on a small input.
  thread_local std::array<std::unique_ptr<Codec>, std::to_underlying(Mode::kCount)> spares;
  std::unique_ptr<Codec>& spare = spares[std::to_underlying(mode)];
  const bool hasDefaults = !settings;
  auto codec = hasDefaults && spare ? std::move(spare) : openCodec(mode, std::move(settings).value_or(kDefaults));
  if (!codec) return {.progress = Failure(std::move(codec).error())};
  Converted converted = convertSome(**codec, input, flush, limit);
  if (hasDefaults && input.size() + converted.output.size() <= kLargestForReuse && (*codec)->reset()) {
    spare = *std::move(codec);
  }
  return converted;
}

}  // namespace eddy::zlib
