// Running a codec over memory. Any thread may call these.
#pragma once

#include "engine/bytes.h"
#include "zlib/codec.h"

namespace eddy::zlib {

struct Converted {
  OwnedBytes output;
  size_t consumed = 0;
  // kAgain if the output reached its limit first.
  Result<Progress> progress = Progress::kDone;
};

// The output up to an error is kept.
Converted convertSome(Codec& codec, Bytes input, int32_t flush, size_t limit);

// All of a stream at once. No settings means the defaults.
Converted convertWhole(Mode mode, std::optional<Settings> settings, Bytes input, int32_t flush, size_t limit);

}  // namespace eddy::zlib
