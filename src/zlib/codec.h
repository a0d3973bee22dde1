// One interface over the streaming compressors and decompressors. Any thread may use a codec, one at a time.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engine/error.h"

namespace eddy::zlib {

// The numbers are public, in `zlib.constants`.
enum class Mode : uint8_t {
  kNone,
  kDeflate,
  kInflate,
  kGzip,
  kGunzip,
  kDeflateRaw,
  kInflateRaw,
  kUnzip,
  kBrotliDecode,
  kBrotliEncode,
  kZstdCompress,
  kZstdDecompress,
  kCount
};

struct Settings {
  int32_t windowBits = 15;
  int32_t level = -1;
  int32_t memLevel = 8;
  int32_t strategy = 0;
  std::vector<uint8_t> dictionary;
  std::vector<std::pair<int32_t, int32_t>> parameters;  // Of Brotli or Zstandard.
  std::optional<uint64_t> pledgedSize;
  bool singleMember = false;  // Stop after the first member of a gzip file.
};

// What is left of the input and of the room for output.
struct Cursor {
  std::span<const uint8_t> input;
  std::span<uint8_t> output;

  void advanceTo(size_t inputLeft, size_t outputLeft) {
    input = input.last(inputLeft);
    output = output.last(outputLeft);
  }
};

enum class Progress : uint8_t {
  kAgain,  // There is more to do with this input.
  kDone,   // Any input that is left comes after the end of the compressed stream.
};

class Codec {
 public:
  Codec() = default;
  Codec(Codec&&) = delete;
  virtual ~Codec() = default;

  // `flush` is in the library's own terms. The output has room for at least one byte.
  virtual Result<Progress> step(Cursor& cursor, int32_t flush) = 0;
  virtual Result<void> reset() = 0;
  // Applies from the next step on.
  virtual void retune(int32_t /*level*/, int32_t /*strategy*/) {}
};

Result<std::unique_ptr<Codec>> openCodec(Mode mode, Settings settings);

std::unique_ptr<Codec> makeDeflater(Mode mode, Settings settings);
std::unique_ptr<Codec> makeInflater(Mode mode, Settings settings);
std::unique_ptr<Codec> makeBrotliEncoder(Settings settings);
std::unique_ptr<Codec> makeBrotliDecoder(Settings settings);
std::unique_ptr<Codec> makeZstdEncoder(Settings settings);
std::unique_ptr<Codec> makeZstdDecoder(Settings settings);

Failure codecError(std::string message, int32_t number, std::string code);
Failure truncated();
Failure initializationFailed(std::string message = "Initialization failed");

}  // namespace eddy::zlib
