// How many columns of a terminal a text takes.
#include <simdutf.h>
#include <unicode/uchar.h>

#include "engine/bind.h"

namespace eddy {
namespace {

constexpr UChar32 kSoftHyphen = 0xAD;

uint32_t columnsOf(UChar32 character) {
  const auto east = u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH);
  if (east == U_EA_FULLWIDTH || east == U_EA_WIDE) return 2;
  const bool mayBeEmoji = east == U_EA_AMBIGUOUS || east == U_EA_NEUTRAL;
  if (mayBeEmoji && u_hasBinaryProperty(character, UCHAR_EMOJI_PRESENTATION)) return 2;
  constexpr uint32_t kInvisible = U_GC_CC_MASK | U_GC_CF_MASK | U_GC_ME_MASK | U_GC_MN_MASK;
  return character != kSoftHyphen && (U_GET_GC_MASK(character) & kInvisible) != 0 ? 0 : 1;
}

uint32_t countColumns(std::string_view text) {
  std::u32string characters(text.size(), 0);
  characters.resize(simdutf::convert_valid_utf8_to_utf32(text.data(), text.size(), characters.data()));
  uint32_t columns = 0;
  for (const char32_t character : characters) columns += columnsOf(static_cast<UChar32>(character));
  return columns;
}

}  // namespace

EDDY_MODULE(width, bind::function<&countColumns>("countColumns(text)"));

}  // namespace eddy
