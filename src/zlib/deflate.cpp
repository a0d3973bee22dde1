// DEFLATE streams in their three wrappers, on zlib-ng. Its state is large, so it is made on the first step.
#include <zlib-ng.h>

#include <algorithm>
#include <array>

#include "zlib/codec.h"

namespace eddy::zlib {
namespace {

constexpr int32_t kGzipWrapper = 16;
constexpr int32_t kEitherWrapper = 32;
constexpr uint8_t kGzipFirstByte = 0x1f;

class Stream : public Codec {
 public:
  Stream(Mode mode, Settings settings) : mode_(mode), settings_(std::move(settings)) {}

 protected:
  bool isOpen() const { return stream_.state != nullptr; }

  int32_t windowBits() const {
    const int32_t bits = settings_.windowBits;
    if (mode_ == Mode::kGzip || mode_ == Mode::kGunzip) return bits + kGzipWrapper;
    if (mode_ == Mode::kUnzip) return bits + kEitherWrapper;
    if (mode_ == Mode::kDeflateRaw) return -std::max(bits, 9);  // Without a header, zlib refuses to round 8 up.
    return mode_ == Mode::kInflateRaw ? -bits : bits;
  }

  // zlib counts in 32 bits, so more than that goes in pieces, and only the last is flushed.
  int32_t run(Cursor& cursor, int32_t flush, auto&& function) {
    const auto input = static_cast<uint32_t>(std::min<size_t>(cursor.input.size(), UINT32_MAX));
    const auto room = static_cast<uint32_t>(std::min<size_t>(cursor.output.size(), UINT32_MAX));
    stream_.next_in = cursor.input.data();
    stream_.avail_in = input;
    stream_.next_out = cursor.output.data();
    stream_.avail_out = room;
    const int32_t status = function(&stream_, input == cursor.input.size() ? flush : Z_NO_FLUSH);
    cursor = {cursor.input.subspan(input - stream_.avail_in), cursor.output.subspan(room - stream_.avail_out)};
    return status;
  }

  Result<Progress> progressOf(int32_t status, const Cursor& cursor, int32_t flush) const {
    if (status == Z_STREAM_END) return Progress::kDone;
    if (status != Z_OK && status != Z_BUF_ERROR) return error(status);
    if (stream_.avail_out == 0 || (stream_.avail_in == 0 && !cursor.input.empty())) return Progress::kAgain;
    if (flush == Z_FINISH) return truncated();
    return Progress::kDone;
  }

  Failure error(int32_t status, const char* fallback = "zlib error") const {
    static constexpr std::array kNames{"Z_NEED_DICT", "Z_STREAM_END",   "Z_OK",
                                       "Z_ERRNO",     "Z_STREAM_ERROR", "Z_DATA_ERROR",
                                       "Z_MEM_ERROR", "Z_BUF_ERROR",    "Z_VERSION_ERROR"};
    return codecError(stream_.msg ? stream_.msg : fallback, status, kNames[Z_NEED_DICT - status]);
  }

  int32_t useDictionary(auto&& set) {
    return set(&stream_, settings_.dictionary.data(), static_cast<uint32_t>(settings_.dictionary.size()));
  }

  Mode mode_;
  Settings settings_;
  zng_stream stream_{};
  bool started_ = false;
};

class Deflater final : public Stream {
 public:
  using Stream::Stream;
  ~Deflater() override { zng_deflateEnd(&stream_); }

  Result<Progress> step(Cursor& cursor, int32_t flush) override {
    if (!std::exchange(started_, true)) EDDY_TRY(start());
    if (retuned_) {
      // The change ends the current block, which may need room, and must not take in the new input.
      Cursor idle{.output = cursor.output};
      const int32_t status = run(idle, Z_BLOCK, [this](zng_stream* stream, int32_t) {
        return zng_deflateParams(stream, settings_.level, settings_.strategy);
      });
      cursor.output = idle.output;
      retuned_ = status == Z_BUF_ERROR && idle.output.empty();
      if (idle.output.empty()) return Progress::kAgain;
    }
    return progressOf(run(cursor, flush, zng_deflate), cursor, flush);
  }

  Result<void> reset() override {
    started_ = false;
    return {};
  }

  void retune(int32_t level, int32_t strategy) override {
    settings_.level = level;
    settings_.strategy = strategy;
    retuned_ = isOpen();
  }

 private:
  Result<void> start() {
    int32_t status = isOpen() ? zng_deflateReset(&stream_)
                              : zng_deflateInit2(&stream_, settings_.level, Z_DEFLATED, windowBits(),
                                                 settings_.memLevel, settings_.strategy);
    // A shorter search for matches than the default's: about 1% larger, in two thirds of the time.
    if (status == Z_OK && settings_.level == Z_DEFAULT_COMPRESSION) zng_deflateTune(&stream_, 8, 16, 32, 32);
    if (status == Z_OK && mode_ != Mode::kGzip && !settings_.dictionary.empty()) {
      status = useDictionary(zng_deflateSetDictionary);
    }
    if (status != Z_OK) return error(status, "Init error");
    return {};
  }

  bool retuned_ = false;
};

class Inflater final : public Stream {
 public:
  using Stream::Stream;
  ~Inflater() override { zng_inflateEnd(&stream_); }

  Result<Progress> step(Cursor& cursor, int32_t flush) override {
    if (ended_ && !startsMember(cursor)) return Progress::kDone;
    if (ended_ || !started_) EDDY_TRY(start());
    if (stream_.total_in == 0 && !cursor.input.empty()) {
      isGzip_ |= mode_ == Mode::kGunzip || (mode_ == Mode::kUnzip && cursor.input[0] == kGzipFirstByte);
    }
    const int32_t status = run(cursor, flush, zng_inflate);
    if (status == Z_NEED_DICT) {
      if (settings_.dictionary.empty()) return error(status, "Missing dictionary");
      if (useDictionary(zng_inflateSetDictionary) != Z_OK) return error(status, "Bad dictionary");
      return Progress::kAgain;
    }
    ended_ = status == Z_STREAM_END;
    if (ended_ && startsMember(cursor)) return Progress::kAgain;
    return progressOf(status, cursor, flush);
  }

  Result<void> reset() override {
    started_ = ended_ = isGzip_ = false;
    return {};
  }

 private:
  // Gzip files may be joined end to end, and padded with zeros.
  bool startsMember(const Cursor& cursor) const {
    return isGzip_ && !settings_.singleMember && !cursor.input.empty() && cursor.input[0] != 0;
  }

  Result<void> start() {
    started_ = true;
    ended_ = false;
    int32_t status = isOpen() ? zng_inflateReset(&stream_) : zng_inflateInit2(&stream_, windowBits());
    if (status == Z_OK && mode_ == Mode::kInflateRaw && !settings_.dictionary.empty()) {
      status = useDictionary(zng_inflateSetDictionary);
    }
    if (status != Z_OK) return error(status, "Init error");
    return {};
  }

  bool ended_ = false;
  bool isGzip_ = false;
};

}  // namespace

std::unique_ptr<Codec> makeDeflater(Mode mode, Settings settings) {
  return std::make_unique<Deflater>(mode, std::move(settings));
}

std::unique_ptr<Codec> makeInflater(Mode mode, Settings settings) {
  return std::make_unique<Inflater>(mode, std::move(settings));
}

}  // namespace eddy::zlib
