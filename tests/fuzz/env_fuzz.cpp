// Sources: cli/env_file.cpp engine/error.cpp
// Every name could be put in an environment.
#include "cli/env_file.h"
#include "fuzz.h"
#include "modules/file_tree.h"

// Stands in for the disk and the gate: a file holds its own name.
eddy::Result<std::string> eddy::modules::readWholeFile(const std::string& path, bool /*isManifest*/) { return path; }

void fuzz(std::string_view input) {
  const auto entries = eddy::readEnvFile(std::string(input));
  if (!entries) return;
  for (const auto& [name, value] : *entries) {
    require(!name.empty() && name.find_first_of("=\n") == std::string::npos && value.size() < input.size());
  }
}
