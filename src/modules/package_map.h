// Looks up a subpath in "exports", or a name in "imports".
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "modules/manifest.h"

namespace eddy::modules {

// Who is asking.
struct Request {
  std::string importer;  // A path, or empty.
  std::vector<std::string> conditions;
  std::function<void(const char* code, const std::string& message)> deprecate = [](const char*, const std::string&) {};

  // " imported from /a/b.js", for messages.
  std::string origin() const { return importer.empty() ? "" : " imported from " + importer; }
};

// The result is a URL that starts with "./", from the package's folder.
Result<std::string> mapExport(const Manifest& manifest, std::string_view subpath, const Request& request);
// The same, or the specifier of another package. `manifest` may be null.
Result<std::string> mapImport(const Manifest* manifest, std::string_view name, const Request& request);

Failure invalidSpecifier(std::string_view specifier, std::string_view reason, const Request& request);
Failure invalidManifest(const std::string& path, std::string_view context, std::string_view reason = "");

}  // namespace eddy::modules
