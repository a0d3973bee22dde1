#pragma once

#include <uv.h>

#include <array>

#include "engine/realm.h"

namespace eddy {

// Every socket of a loop reads into this, so an idle one holds no buffer.
struct ReadBuffer final : RealmState {
  static constexpr uint32_t kSize = 64 * 1024;

  explicit ReadBuffer(Realm&) {}

  std::array<char, kSize> bytes;
};

}  // namespace eddy
