#include "napi/symbols.h"

#include <elf.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <vector>

namespace eddy::napi {
namespace {

std::string_view slice(std::string_view bytes, uint64_t offset, uint64_t size) {
  return offset <= bytes.size() ? bytes.substr(offset, size) : std::string_view();
}

template <class T>
std::vector<T> recordsIn(std::string_view bytes) {
  std::vector<T> records(bytes.size() / sizeof(T));
  bytes.copy(reinterpret_cast<char*>(records.data()), records.size() * sizeof(T));
  return records;
}

// Found as the dynamic linker finds it, since a file need have no sections.
std::string_view dynamicNames(std::string_view image) {
  const auto headers = recordsIn<Elf64_Ehdr>(slice(image, 0, sizeof(Elf64_Ehdr)));
  if (headers.empty() || !image.starts_with(ELFMAG) || image[EI_CLASS] != ELFCLASS64) return {};
  const auto segments =
      recordsIn<Elf64_Phdr>(slice(image, headers[0].e_phoff, headers[0].e_phnum * sizeof(Elf64_Phdr)));
  const auto dynamic = std::ranges::find(segments, PT_DYNAMIC, &Elf64_Phdr::p_type);
  if (dynamic == segments.end()) return {};
  const auto entries = recordsIn<Elf64_Dyn>(slice(image, dynamic->p_offset, dynamic->p_filesz));
  const auto table = std::ranges::find(entries, DT_STRTAB, &Elf64_Dyn::d_tag);
  const auto size = std::ranges::find(entries, DT_STRSZ, &Elf64_Dyn::d_tag);
  if (table == entries.end() || size == entries.end()) return {};
  for (const Elf64_Phdr& segment : segments) {
    const uint64_t within = table->d_un.d_ptr - segment.p_vaddr;
    if (segment.p_type == PT_LOAD && within < segment.p_filesz)
      return slice(image, segment.p_offset + within, size->d_un.d_val);
  }
  return {};
}

}  // namespace

std::string_view findNodeInternalName(std::string_view image) {
  constexpr std::array kSigns{"node_module_register", "node_register_module_v", "_ZN4node", "_ZNK4node"};
  for (const auto part : std::views::split(dynamicNames(image), '\0')) {
    const std::string_view name(part);
    if (std::ranges::any_of(kSigns, [&](const char* sign) { return name.starts_with(sign); })) return name;
  }
  return {};
}

}  // namespace eddy::napi
