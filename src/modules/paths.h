// The arithmetic of paths and specifiers. None of it touches the disk.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace eddy::modules {

// `path` as seen from the absolute `folder`, with no dots and no slash at its end.
std::string resolvePath(std::string_view folder, std::string_view path);
std::string childOf(std::string_view folder, std::string_view name);
// The root is its own folder.
std::string_view folderOf(std::string_view path);
std::string_view baseName(std::string_view path);

// ".", "..", or a start of "./" or "../".
bool isRelative(std::string_view specifier);
std::string percentDecode(std::string_view text);

// What a file URL points at.
struct Location {
  std::string path;    // It keeps a slash at its end.
  std::string suffix;  // The query and the fragment.
};

// Follows a relative URL from `folder`. Empty if it hides a separator behind a percent sign.
std::optional<Location> followUrl(std::string_view folder, std::string_view reference);

}  // namespace eddy::modules
