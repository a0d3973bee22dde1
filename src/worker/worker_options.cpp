#include "worker/worker_options.h"

#include <algorithm>
#include <array>

#include "cli/parse.h"

namespace eddy {
namespace {

// These act on the whole process, as V8's flags do.
constexpr std::array<std::string_view, 8> kProcessWide{
    "--title", "--cluster", "--drain", "--version", "--help", "--v8-options", "--v8-pool-size", "--zero-fill-buffers"};

Failure refuse(std::string_view what, std::string_view reason) {
  return failure("ERR_WORKER_INVALID_EXEC_ARGV",
                 "Initiated Worker with invalid " + std::string(what) + ": " + std::string(reason));
}

Result<void> checkExecArgv(const std::vector<std::string>& words, const Options& parent) {
  const Result<Options> options = parseCommandLine(words);
  if (!options) return refuse("execArgv flags", options.error().message);
  std::string invalid;
  for (const std::string& word : options->execArgv) {
    const std::string_view name = std::string_view(word).substr(0, word.find('='));
    // A program that passes `process.execArgv` on cannot know of the flag that --cluster has added.
    if (name == "--drain" && std::ranges::contains(parent.execArgv, word)) continue;
    if (!std::ranges::contains(options->engineFlags, word) && !std::ranges::contains(kProcessWide, name)) continue;
    invalid += (invalid.empty() ? "" : ", ") + word;
  }
  return invalid.empty() ? Result<void>() : refuse("execArgv flags", invalid);
}

}  // namespace

Result<Options> optionsForWorker(const Options& parent, const std::optional<std::vector<std::string>>& execArgv,
                                 const std::optional<std::string>& parentNodeOptions,
                                 const std::optional<std::string>& nodeOptions) {
  if (!execArgv && nodeOptions == parentNodeOptions) return parent;
  if (execArgv) EDDY_TRY(checkExecArgv(*execArgv, parent));
  Result<Options> options = parseCommandLine(execArgv.value_or(parent.execArgv), nodeOptions.value_or(""));
  if (!options) return refuse("NODE_OPTIONS env variable", options.error().message);
  options->argv0 = parent.argv0;
  return options;
}

}  // namespace eddy
