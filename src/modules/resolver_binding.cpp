// The resolver, with the realm's options and working folder.
#include <filesystem>

#include "engine/bind.h"
#include "modules/resolver.h"

namespace eddy::modules {
namespace {

using Strings = std::vector<std::string>;
using OnDeprecated = bind::Callback<"onDeprecatedResolution(message, code)", void(std::string_view, const char*)>;

struct Resolution final : RealmState {
  explicit Resolution(Realm& owner) : realm(owner) {
    resolver.isBuiltin = [this](std::string_view name) {
      return !name.starts_with("test") && realm.image().find("node/" + std::string(name)) != nullptr;
    };
  }

  Request request(std::string importer, Strings conditions) {
    return {std::move(importer), std::move(conditions),
            [this](const char* code, const std::string& message) { OnDeprecated::callHook(realm, message, code); }};
  }

  Realm& realm;
  Resolver resolver;
};

std::string absolute(std::string_view path) {
  std::error_code ignored;
  return resolvePath(path.starts_with('/') ? "" : std::filesystem::current_path(ignored).native(), path);
}

Resolver::Found findRequired(Resolution& self, const std::string& specifier, Strings folders, const Strings& extensions,
                             bool keepLinks, Strings conditions) {
  for (std::string& folder : folders) folder = absolute(folder);
  return self.resolver.findRequired(specifier, folders, extensions, keepLinks, self.request("", std::move(conditions)));
}

Resolver::Found findInOwnPackage(Resolution& self, const std::string& specifier, std::string_view importer,
                                 bool keepLinks, Strings conditions) {
  return self.resolver.findInOwnPackage(specifier, keepLinks, self.request(absolute(importer), std::move(conditions)));
}

Result<std::tuple<std::string, std::string>> locateImport(Resolution& self, const std::string& specifier,
                                                          std::string importer, Strings conditions) {
  return self.resolver.locateImport(specifier, self.request(std::move(importer), std::move(conditions)))
      .transform([](Location found) { return std::tuple(std::move(found.path), std::move(found.suffix)); });
}

Result<std::string> settleImport(Resolution& self, const std::string& path, std::string importer, bool keepLinks) {
  return self.resolver.settleImport(path, keepLinks, self.request(std::move(importer), {}));
}

Result<std::string> findPackage(Resolution& self, std::string_view specifier, std::string importer) {
  return self.resolver.findPackage(specifier, self.request(std::move(importer), {}));
}

Result<std::optional<std::string>> fieldOfScope(Resolution& self, std::string_view path, auto field) {
  return self.resolver.scopeOf(absolute(path)).transform([&](const Manifest* scope) {
    return scope ? std::optional<std::string>(scope->*field) : std::nullopt;
  });
}

Result<std::optional<std::string>> packageType(Resolution& self, std::string_view path) {
  return fieldOfScope(self, path, &Manifest::type);
}
Result<std::optional<std::string>> manifestPath(Resolution& self, std::string_view path) {
  return fieldOfScope(self, path, &Manifest::path);
}

FileTree::Kind kindOf(Resolution& self, std::string_view path) {
  return self.resolver.files().look(absolute(path)).kind;
}

}  // namespace

EDDY_MODULE(module_resolver, bind::function<&absolute>("absolute(path)"),
            bind::function<&findRequired>("findRequired(specifier, folders, extensions, keepLinks, conditions)"),
            bind::function<&findInOwnPackage>("findInOwnPackage(specifier, importer, keepLinks, conditions)"),
            bind::function<&locateImport>("locateImport(specifier, importer, conditions)"),
            bind::function<&settleImport>("settleImport(path, importer, keepLinks)"),
            bind::function<&findPackage>("findPackage(specifier, importer)"),
            bind::function<&packageType>("packageType(path)"), bind::function<&manifestPath>("manifestPath(path)"),
            bind::function<&kindOf>("kindOf(path)"), bind::constant<FileTree::Kind::kFile>("kFile"),
            bind::constant<FileTree::Kind::kFolder>("kFolder"), OnDeprecated::hook());

}  // namespace eddy::modules
