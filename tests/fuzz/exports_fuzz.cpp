// Sources: modules/package_map.cpp modules/manifest.cpp modules/paths.cpp engine/error.cpp
// No export leads out of its package. The first line of the input is the subpath, and the rest the map.
#include "fuzz.h"
#include "modules/package_map.h"

void fuzz(std::string_view input) {
  using namespace eddy::modules;
  const std::string subpath(takeLine(input));
  const std::string map(input);
  const auto manifest = parseManifest("/a/package.json", R"({"exports":)" + map + R"(,"imports":)" + map + "}");
  if (!manifest) return;
  const Request request{.conditions = {"node", "import"}};
  if (const auto target = mapExport(*manifest, subpath.empty() ? "." : "./" + subpath, request)) {
    require(target->starts_with("./") && !target->contains("/../"));
  }
  const auto imported = mapImport(&*manifest, "#" + subpath, request);  // This may name any package.
  require(imported || !imported.error().message.empty());
}
