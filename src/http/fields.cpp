#include "http/fields.h"

#include <algorithm>
#include <array>

namespace eddy::http {
namespace {

constexpr char toLower(char letter) { return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter | 32) : letter; }

constexpr uint8_t hashOf(std::string_view name) {
  return name.size() * 29 + toLower(name.front()) * 7L + toLower(name.back());
}

// Open addressing: a name that collides takes the next free slot.
constexpr auto kIdsByHash = [] {
  std::array<uint8_t, 256> ids{};
  for (size_t id = 1; id < std::size(kKnownFields); id++) {
    uint8_t slot = hashOf(kKnownFields[id].name);
    while (ids[slot] != 0) slot++;
    ids[slot] = id;
  }
  return ids;
}();

}  // namespace

uint8_t fieldId(std::string_view name) {
  if (name.empty()) return 0;
  for (uint8_t slot = hashOf(name); kIdsByHash[slot] != 0; slot++) {
    if (std::ranges::equal(name, kKnownFields[kIdsByHash[slot]].name, {}, toLower)) return kIdsByHash[slot];
  }
  return 0;
}

}  // namespace eddy::http
