// Finds the file that a specifier names, for `require` and for `import`.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <unordered_map>

#include "modules/file_tree.h"
#include "modules/package_map.h"
#include "modules/paths.h"

namespace eddy::modules {

class Resolver {
 public:
  using Found = Result<std::optional<std::string>>;
  using Names = std::span<const std::string>;

  // Null if the folder has no package.json.
  Result<const Manifest*> manifestIn(const std::string& folder);
  // That of the package which holds the file, or null.
  Result<const Manifest*> scopeOf(std::string_view path);
  FileTree& files() { return files_; }

  // The rules of `require`: each of `folders` in turn, with guessed extensions and index files.
  Found findRequired(const std::string& specifier, Names folders, Names extensions, bool keepLinks,
                     const Request& request);
  // "#name", or the importer's own package by its name. Empty if the specifier is neither.
  Found findInOwnPackage(const std::string& specifier, bool keepLinks, const Request& request);

  // The rules of `import`, for a path, a package or "#name". The file need not exist. A location whose
  // path is not absolute names a built-in module.
  Result<Location> locateImport(const std::string& specifier, const Request& request);
  // The file that `import` loads for a location's path.
  Result<std::string> settleImport(const std::string& path, bool keepLinks, const Request& request);
  // The folder of the package that a bare specifier names.
  Result<std::string> findPackage(std::string_view specifier, const Request& request);

  std::function<bool(std::string_view)> isBuiltin = [](std::string_view) { return false; };

 private:
  std::optional<std::string> asFile(const std::string& path, bool keepLinks);
  std::optional<std::string> withExtension(const std::string& path, Names extensions, bool keepLinks);
  Found asFolder(const std::string& folder, const std::string& specifier, Names extensions, bool keepLinks,
                 const Request& request);
  Found asMapped(Result<Location> location, const Manifest& manifest, bool keepLinks);
  Result<Location> locatePackage(std::string_view specifier, const Request& request);
  Result<Location> locateMain(const std::string& folder, const Manifest* manifest, const Request& request);

  FileTree files_;
  std::unordered_map<std::string, Manifest> manifests_;      // By folder.
  std::unordered_map<std::string, const Manifest*> scopes_;  // By folder.
};

}  // namespace eddy::modules
