#include "modules/resolver.h"

#include <array>

namespace eddy::modules {
namespace {

using Kind = FileTree::Kind;

struct PackageName {
  std::string_view name;
  std::string subpath;  // "." or "./rest"
};

std::optional<PackageName> splitPackageName(std::string_view specifier) {
  size_t end = specifier.find('/');
  if (specifier.starts_with('@')) {
    if (end == std::string_view::npos) return std::nullopt;
    end = specifier.find('/', end + 1);
  }
  const std::string_view name = specifier.substr(0, end);
  if (name.empty() || name.starts_with('.') || name.find_first_of("%\\") != std::string_view::npos) return std::nullopt;
  return PackageName{name, "." + std::string(specifier.substr(name.size()))};
}

bool hasExports(const Manifest* manifest) { return manifest && manifest->exports.kind != Target::Kind::kNull; }

Result<Location> follow(std::string_view folder, std::string_view reference, const Request& request) {
  if (std::optional<Location> location = followUrl(folder, reference)) return *std::move(location);
  return invalidSpecifier(resolvePath(folder, reference), "must not include encoded \"/\" or \"\\\" characters",
                          request);
}

Result<Location> locateExport(const Manifest& manifest, std::string_view subpath, const Request& request) {
  return mapExport(manifest, subpath, request).and_then([&](const std::string& target) {
    return follow(manifest.folder, target, request);
  });
}

Failure notRequirable(std::string message, const Manifest& manifest) {
  Failure failed = failure("MODULE_NOT_FOUND", std::move(message));
  failed.error().properties.emplace_back("path", manifest.path);
  return failed;
}

}  // namespace

Result<const Manifest*> Resolver::manifestIn(const std::string& folder) {
  if (const auto known = manifests_.find(folder); known != manifests_.end()) return &known->second;
  const std::string path = childOf(folder, "package.json");
  const Result<std::string> json = readWholeFile(path, true);
  if (!json) return nullptr;
  std::optional<Manifest> manifest = parseManifest(path, *json);
  if (!manifest) return invalidManifest(path, "");
  return &(manifests_[folder] = *std::move(manifest));
}

Result<const Manifest*> Resolver::scopeOf(std::string_view path) {
  const std::string folder(folderOf(path));
  if (const auto known = scopes_.find(folder); known != scopes_.end()) return known->second;
  if (baseName(folder) == "node_modules") return nullptr;
  Result<const Manifest*> scope = manifestIn(folder);
  if (scope && !*scope && folder != "/") scope = scopeOf(folder);
  if (scope) scopes_[folder] = *scope;
  return scope;
}

std::optional<std::string> Resolver::asFile(const std::string& path, bool keepLinks) {
  const FileTree::Entry entry = files_.look(path);
  if (entry.kind != Kind::kFile) return std::nullopt;
  return keepLinks ? path : files_.realPath(path, entry);
}

std::optional<std::string> Resolver::withExtension(const std::string& path, Names extensions, bool keepLinks) {
  for (const std::string& extension : extensions) {
    if (auto file = asFile(path + extension, keepLinks)) return file;
  }
  return std::nullopt;
}

Resolver::Found Resolver::asFolder(const std::string& folder, const std::string& specifier, Names extensions,
                                   bool keepLinks, const Request& request) {
  const Result<const Manifest*> manifest = manifestIn(folder);
  EDDY_TRY(manifest);
  const auto indexOf = [&](const std::string& parent) {
    return withExtension(childOf(parent, "index"), extensions, keepLinks);
  };
  const std::string main = *manifest ? (*manifest)->main.value_or("") : "";
  if (main.empty()) return indexOf(folder);
  const std::string entry = resolvePath(folder, main);
  if (auto file = asFile(entry, keepLinks)) return file;
  if (auto file = withExtension(entry, extensions, keepLinks)) return file;
  if (auto file = indexOf(entry)) return file;
  if (auto file = indexOf(folder)) {
    request.deprecate("DEP0128", "Invalid 'main' field in '" + (*manifest)->path + "' of '" + main +
                                     "'. Please either fix that or report it to the module author");
    return file;
  }
  Failure failed = notRequirable(
      "Cannot find module '" + entry + "'. Please verify that the package.json has a valid \"main\" entry", **manifest);
  failed.error().properties.emplace_back("requestPath", specifier);
  return failed;
}

Resolver::Found Resolver::asMapped(Result<Location> location, const Manifest& manifest, bool keepLinks) {
  EDDY_TRY(location);
  if (!location->path.starts_with('/')) return location->path;
  if (auto file = asFile(location->path, keepLinks)) return file;
  return notRequirable("Cannot find module '" + location->path + "'", manifest);
}

Resolver::Found Resolver::findRequired(const std::string& specifier, Names folders, Names extensions, bool keepLinks,
                                       const Request& request) {
  const std::string_view lastPart = baseName(specifier);
  const bool wantsFolder = lastPart.empty() || lastPart == "." || lastPart == "..";
  const bool isPath = specifier.starts_with('/') || isRelative(specifier);
  const std::optional<PackageName> package = isPath ? std::nullopt : splitPackageName(specifier);
  for (const std::string& folder : folders) {
    if (!isPath && !files_.isFolder(folder)) continue;
    if (const std::string root = package ? childOf(folder, package->name) : ""; package && files_.isFolder(root)) {
      const Result<const Manifest*> manifest = manifestIn(root);
      EDDY_TRY(manifest);
      if (hasExports(*manifest))
        return asMapped(locateExport(**manifest, package->subpath, request), **manifest, keepLinks);
    }
    const std::string path = resolvePath(folder, specifier);
    const FileTree::Entry entry = files_.look(path);
    if (!wantsFolder) {
      if (entry.kind == Kind::kFile) return keepLinks ? path : files_.realPath(path, entry);
      if (auto file = withExtension(path, extensions, keepLinks)) return file;
    }
    if (entry.kind != Kind::kFolder) continue;
    if (Found file = asFolder(path, specifier, extensions, keepLinks, request); !file || *file) return file;
  }
  return std::nullopt;
}

Resolver::Found Resolver::findInOwnPackage(const std::string& specifier, bool keepLinks, const Request& request) {
  const Result<const Manifest*> scope = scopeOf(request.importer);
  EDDY_TRY(scope);
  if (!*scope) return std::nullopt;
  const Manifest& manifest = **scope;
  if (specifier.starts_with('#') && manifest.imports.kind != Target::Kind::kNull) {
    const Result<Location> location = locateImport(specifier, request);
    if (!location && location.error().message.starts_with("Cannot find package")) {
      return failure("MODULE_NOT_FOUND", "Cannot find module '" + specifier + "'");
    }
    return asMapped(location, manifest, keepLinks);
  }
  const std::optional<PackageName> package = splitPackageName(specifier);
  if (!package || !hasExports(&manifest) || manifest.name != package->name) return std::nullopt;
  return asMapped(locateExport(manifest, package->subpath, request), manifest, keepLinks);
}

Result<Location> Resolver::locateImport(const std::string& specifier, const Request& request) {
  if (specifier.starts_with('/') || isRelative(specifier))
    return follow(folderOf(request.importer), specifier, request);
  if (!specifier.starts_with('#')) return locatePackage(specifier, request);
  const Result<const Manifest*> scope = scopeOf(request.importer);
  EDDY_TRY(scope);
  const Result<std::string> target = mapImport(*scope, specifier, request);
  EDDY_TRY(target);
  if (target->starts_with("./")) return follow((*scope)->folder, *target, request);
  return locatePackage(*target, {(*scope)->path, request.conditions, request.deprecate});
}

Result<std::string> Resolver::findPackage(std::string_view specifier, const Request& request) {
  const std::optional<PackageName> package = splitPackageName(specifier);
  if (!package) return invalidSpecifier(specifier, "is not a valid package name", request);
  const Result<const Manifest*> scope = scopeOf(request.importer);
  EDDY_TRY(scope);
  if (hasExports(*scope) && (*scope)->name == package->name) return (*scope)->folder;
  const std::string tail = "node_modules/" + std::string(package->name);
  for (std::string_view folder = folderOf(request.importer);; folder = folderOf(folder)) {
    if (std::string root = childOf(folder, tail); files_.isFolder(root)) return root;
    if (folder == "/") break;
  }
  return failure("ERR_MODULE_NOT_FOUND", "Cannot find package '" + std::string(package->name) + "'" + request.origin());
}

Result<Location> Resolver::locatePackage(std::string_view specifier, const Request& request) {
  if (isBuiltin(specifier)) return Location{std::string(specifier)};
  const Result<std::string> root = findPackage(specifier, request);
  EDDY_TRY(root);
  const Result<const Manifest*> manifest = manifestIn(*root);
  if (!manifest) {
    return invalidManifest(childOf(*root, "package.json"),
                           "\"" + std::string(specifier) + "\" from " + request.importer);
  }
  const std::string subpath = splitPackageName(specifier).value_or(PackageName{}).subpath;
  if (hasExports(*manifest)) return locateExport(**manifest, subpath, request);
  return subpath == "." ? locateMain(*root, *manifest, request) : follow(*root, subpath, request);
}

// A package without "exports" keeps the guesses of `require` for its main file.
Result<Location> Resolver::locateMain(const std::string& folder, const Manifest* manifest, const Request& request) {
  const std::array<std::string, 3> extensions{".js", ".json", ".node"};
  const std::string main = manifest ? manifest->main.value_or("") : "";
  const std::string entry = resolvePath(folder, main.empty() ? "index.js" : percentDecode(main));
  if (!main.empty() && asFile(entry, true)) return Location{entry};
  std::optional<std::string> file;
  if (!main.empty()) file = withExtension(entry, extensions, true);
  if (!main.empty() && !file) file = withExtension(childOf(entry, "index"), extensions, true);
  if (!file) file = withExtension(childOf(folder, "index"), extensions, true);
  if (!file) return failure("ERR_MODULE_NOT_FOUND", "Cannot find package '" + entry + "'" + request.origin());
  if (manifest && manifest->type == "module" && file->ends_with(".js")) {
    const std::string found = file->substr(std::min(folder.size() + 1, file->size()));
    request.deprecate(
        "DEP0151", main.empty()
                       ? "No \"main\" or \"exports\" field defined in the package.json for " + folder +
                             "/ resolving the main entry point \"" + found + "\"," + request.origin() +
                             ".\nDefault \"index\" lookups for the main are deprecated for ES modules."
                       : "Package " + folder + "/ has a \"main\" field set to \"" + main +
                             "\", excluding the full filename and extension to the resolved file at \"" + found +
                             "\"," + request.origin() +
                             ".\n Automatic extension resolution of the \"main\" field is deprecated for ES modules.");
  }
  return Location{*std::move(file)};
}

Result<std::string> Resolver::settleImport(const std::string& path, bool keepLinks, const Request& request) {
  const FileTree::Entry entry = files_.look(path);
  if (entry.kind == Kind::kFile) return keepLinks ? path : files_.realPath(path, entry);
  if (entry.kind == Kind::kMissing && !path.ends_with('/')) {
    return failure("ERR_MODULE_NOT_FOUND", "Cannot find module '" + path + "'" + request.origin());
  }
  return failure("ERR_UNSUPPORTED_DIR_IMPORT",
                 "Directory import '" + path + "' is not supported resolving ES modules" + request.origin());
}

}  // namespace eddy::modules
