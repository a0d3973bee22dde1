#include "napi/symbols.h"

#include <elf.h>
#include <gtest/gtest.h>

#include <cstring>
#include <string>

namespace eddy::napi {
namespace {

std::string sharedObjectWith(std::string_view names) {
  struct Image {
    Elf64_Ehdr header{.e_phoff = sizeof(Elf64_Ehdr), .e_phnum = 2};
    Elf64_Phdr load{.p_type = PT_LOAD, .p_filesz = 4096};
    Elf64_Phdr dynamic{.p_type = PT_DYNAMIC, .p_offset = offsetof(Image, table), .p_filesz = 2 * sizeof(Elf64_Dyn)};
    Elf64_Dyn table{DT_STRTAB, {sizeof(Image)}};
    Elf64_Dyn size{DT_STRSZ};
  } image;
  std::memcpy(image.header.e_ident, ELFMAG "\2", SELFMAG + 1);
  image.size.d_un.d_val = names.size();
  return std::string(reinterpret_cast<const char*>(&image), sizeof image) + std::string(names);
}

using namespace std::string_view_literals;

TEST(NodeInternalNames, AreFoundAmongOthers) {
  EXPECT_EQ(findNodeInternalName(sharedObjectWith("\0malloc\0_ZN4node6BufferE\0"sv)), "_ZN4node6BufferE");
  EXPECT_EQ(findNodeInternalName(sharedObjectWith("\0napi_wrap\0node_api_symbol_for\0"sv)), "");
}

TEST(NodeInternalNames, AreNotFoundInACutFile) {
  const std::string whole = sharedObjectWith("node_module_register");
  for (size_t size = 0; size < whole.size(); size++) EXPECT_EQ(findNodeInternalName(whole.substr(0, size)), "");
}

}  // namespace
}  // namespace eddy::napi
