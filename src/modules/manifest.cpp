#include "modules/manifest.h"

#include <simdjson.h>

#include <algorithm>

#include "modules/paths.h"

namespace eddy::modules {
namespace {

Target toTarget(simdjson::dom::element element) {
  using enum Target::Kind;
  Target target;
  if (std::string_view text; !element.get(text)) {
    target = {.kind = kString, .text = std::string(text)};
  } else if (simdjson::dom::array items; !element.get(items)) {
    target.kind = kArray;
    for (const simdjson::dom::element item : items) target.children.push_back(toTarget(item));
  } else if (simdjson::dom::object fields; !element.get(fields)) {
    target.kind = kObject;
    for (const auto [key, value] : fields) {
      // As in JSON.parse, a repeated key keeps its first place and its last value.
      const auto earlier = std::ranges::find(target.children, key, &Target::key);
      Target& child = earlier == target.children.end() ? target.children.emplace_back() : *earlier;
      child = toTarget(value);
      child.key = key;
    }
  } else if (!element.is_null()) {
    target = {.kind = kOther, .text = simdjson::minify(element)};
  }
  return target;
}

}  // namespace

std::optional<Manifest> parseManifest(const std::string& path, const std::string& json) {
  simdjson::dom::parser parser;
  parser.number_as_string(true);  // A number too large for 64 bits is still JSON.
  simdjson::dom::object fields;
  if (parser.parse(json).get(fields)) return std::nullopt;  // The parser skips a byte order mark.
  Manifest manifest{.path = path, .folder = std::string(folderOf(path))};
  for (const auto [key, value] : fields) {
    if (key == "exports") manifest.exports = toTarget(value);
    if (key == "imports") manifest.imports = toTarget(value);
    if (key == "scripts") manifest.scripts = toTarget(value);
    std::string_view text;
    if (value.get(text)) continue;
    if (key == "name") manifest.name = text;
    if (key == "main") manifest.main = text;
    if (key == "type" && (text == "module" || text == "commonjs")) manifest.type = text;
  }
  return manifest;
}

}  // namespace eddy::modules
