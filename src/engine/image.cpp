// Layout: the count of parts, each part's offset and size, then the parts. These are the ids, the
// snapshot, the sources and the code caches, in that order.
#include "engine/image.h"

#include <algorithm>
#include <cstdint>

namespace eddy {

Image Image::read(std::string_view bytes) {
  const auto* words = reinterpret_cast<const uint32_t*>(bytes.data());
  const auto part = [&](size_t index) { return bytes.substr(words[1 + 2 * index], words[2 + 2 * index]); };
  const size_t count = words[0] / 3;
  Image image{.snapshot = part(count)};
  image.files.reserve(count);
  for (size_t i = 0; i < count; i++) image.files.push_back({part(i), part(count + 1 + i), part(2 * count + 1 + i)});
  return image;
}

std::string Image::write() const {
  std::vector<std::string_view> parts;
  parts.reserve(3 * files.size() + 1);
  for (const LibraryFile& file : files) parts.push_back(file.id);
  parts.push_back(snapshot);
  for (const LibraryFile& file : files) parts.push_back(file.source);
  for (const LibraryFile& file : files) parts.push_back(file.codeCache);

  std::vector<uint32_t> words{static_cast<uint32_t>(parts.size())};
  std::string bytes((1 + 2 * parts.size()) * sizeof(uint32_t), '\0');
  for (const std::string_view part : parts) {
    bytes.resize((bytes.size() + 7) / 8 * 8);  // V8 copies a code cache that is not aligned.
    words.push_back(bytes.size());
    words.push_back(part.size());
    bytes += part;
  }
  std::copy_n(reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t), bytes.data());
  return bytes;
}

const LibraryFile* Image::find(std::string_view id) const {
  const auto found = std::ranges::lower_bound(files, id, {}, &LibraryFile::id);
  return found != files.end() && found->id == id ? &*found : nullptr;
}

}  // namespace eddy
