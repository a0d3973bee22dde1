#pragma once

#include <optional>

#include "engine/bytes.h"
#include "engine/realm.h"

namespace eddy {

// Every socket of a loop reads into this, so an idle one holds no buffer.
class ReadBuffer final : public RealmState {
 public:
  static constexpr uint32_t kSize = 64 * 1024;

  explicit ReadBuffer(Realm&) {}

  // Empty if there is no memory for it.
  std::span<char> room() {
    if (block_.size() == 0) std::ignore = block_.resize(kSize);
    return {reinterpret_cast<char*>(block_.data()), block_.size()};
  }

  // Gives up its memory if `bytes` is a large read into it, as new memory costs less than a copy.
  std::optional<OwnedBytes> surrender(Bytes bytes) {
    if (bytes.size() < kSize / 2 || bytes.data() != block_.data() || !block_.resize(bytes.size())) return std::nullopt;
    return std::move(block_);
  }

 private:
  OwnedBytes block_;
};

}  // namespace eddy
