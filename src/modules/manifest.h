// The fields of a package.json that decide how modules are found and run.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/error.h"

namespace eddy::modules {

// A value in "exports" or "imports".
struct Target {
  enum class Kind : uint8_t { kNull, kString, kArray, kObject, kOther };

  Kind kind = Kind::kNull;
  std::string key;   // In its parent, if that is an object.
  std::string text;  // A string's contents, or the JSON of kOther.
  std::vector<Target> children;
};

struct Manifest {
  std::string path;
  std::string folder;
  std::optional<std::string> name;
  std::optional<std::string> main;
  std::optional<std::string> type;  // "module" or "commonjs"
  Target exports;
  Target imports;
  Target scripts;
};

// Empty if `json` is not an object.
std::optional<Manifest> parseManifest(const std::string& path, const std::string& json);

}  // namespace eddy::modules
