#include "modules/paths.h"

#include <algorithm>
#include <charconv>
#include <ranges>

namespace eddy::modules {

std::string resolvePath(std::string_view folder, std::string_view path) {
  std::string result;
  result.reserve(folder.size() + path.size() + 16);
  for (const std::string_view piece : {path.starts_with('/') ? "" : folder, path}) {
    for (const auto range : std::views::split(piece, '/')) {
      const std::string_view part(range);
      if (part == "..") {
        result.resize(result.empty() ? 0 : result.rfind('/'));
      } else if (!part.empty() && part != ".") {
        result.append("/").append(part);
      }
    }
  }
  return result.empty() ? "/" : result;
}

std::string childOf(std::string_view folder, std::string_view name) {
  return std::string(folder).append(folder.ends_with('/') ? "" : "/").append(name);
}

std::string_view folderOf(std::string_view path) {
  const size_t slash = path.rfind('/');
  return slash == 0 || slash == std::string_view::npos ? "/" : path.substr(0, slash);
}

std::string_view baseName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

bool isRelative(std::string_view specifier) {
  return specifier == "." || specifier == ".." || specifier.starts_with("./") || specifier.starts_with("../");
}

std::string percentDecode(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); i++) {
    unsigned char byte = 0;
    const bool isEscape = text[i] == '%' && i + 2 < text.size() &&
                          std::from_chars(&text[i + 1], &text[i + 2] + 1, byte, 16).ptr == &text[i + 2] + 1;
    decoded += isEscape ? static_cast<char>(byte) : text[i];
    if (isEscape) i += 2;
  }
  return decoded;
}

std::optional<Location> followUrl(std::string_view folder, std::string_view reference) {
  const size_t end = std::min(reference.find_first_of("?#"), reference.size());
  std::string path(reference.substr(0, end));
  for (const char* separator : {"%2f", "%2F", "%5c", "%5C"}) {
    if (path.contains(separator)) return std::nullopt;
  }
  std::ranges::replace(path, '\\', '/');
  path = percentDecode(path);
  const std::string_view name = baseName(path);
  std::string resolved = resolvePath(folder, path);
  if (name.empty() || name == "." || name == "..") resolved = childOf(resolved, "");
  return Location{std::move(resolved), std::string(reference.substr(end))};
}

}  // namespace eddy::modules
