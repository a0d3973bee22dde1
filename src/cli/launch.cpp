#include "cli/launch.h"

#include <uv.h>

#include <cstdio>
#include <cstdlib>

#include "cli/env_file.h"
#include "cli/parse.h"

namespace eddy {
namespace {

// In the order given, which `values` does not keep across the two flags.
Result<EnvEntries> readEnvFiles(const Options& options) {
  EnvEntries all;
  const std::vector<std::string>& words = options.execArgv;
  for (size_t i = 0; i < words.size(); i++) {
    const size_t equals = words[i].find('=');
    const std::string flag = words[i].substr(0, equals);
    if (flag != "--env-file" && flag != "--env-file-if-exists") continue;
    const std::string path = equals == std::string::npos ? words[++i] : words[i].substr(equals + 1);
    Result<EnvEntries> entries = readEnvFile(path);
    if (entries) {
      entries->merge(all);
      all = *std::move(entries);
    } else if (entries.error().status != -ENOENT) {
      return failure("", path + ": " + entries.error().message);
    } else if (flag == "--env-file") {
      return failure("", path + ": not found");
    } else {
      std::fprintf(stderr, "%s not found. Continuing without it.\n", path.c_str());
    }
  }
  return all;
}

Result<void> sizeOldSpace(Options& options) {
  const std::string* text = options.last("--max-old-space-size-percentage");
  if (!text) return {};
  char* end = nullptr;
  const double percent = std::strtod(text->c_str(), &end);
  if (*end != '\0' || !(percent > 0 && percent <= 100)) {
    return failure("", "--max-old-space-size-percentage must be greater than 0 and up to 100. Got: " + *text);
  }
  const uint64_t bytes = std::min(uv_get_total_memory(), uv_get_constrained_memory() - 1);  // No limit reads as 0.
  const auto megabytes = static_cast<uint64_t>(static_cast<double>(bytes >> 20) * percent / 100);
  options.engineFlags.push_back("--max-old-space-size=" + std::to_string(megabytes));
  return {};
}

}  // namespace

Result<Options> readLaunchOptions(std::span<const std::string> words) {
  const auto parse = [&] {
    const char* nodeOptions = secure_getenv("NODE_OPTIONS");
    return parseCommandLine(words, nodeOptions ? nodeOptions : "");
  };
  Result<Options> options = parse();
  EDDY_TRY(options);
  // Under --watch each run reads the files afresh.
  if (!options->has("--run") && (!options->has("--watch") || options->has("--report-files"))) {
    const Result<EnvEntries> entries = readEnvFiles(*options);
    EDDY_TRY(entries);
    for (const auto& [name, value] : *entries) setenv(name.c_str(), value.c_str(), 0);
    if (entries->contains("NODE_OPTIONS")) options = parse();
    EDDY_TRY(options);
  }
  EDDY_TRY(sizeOldSpace(*options));
  return options;
}

}  // namespace eddy
