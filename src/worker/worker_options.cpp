#include "worker/worker_options.h"

#include <algorithm>

#include "cli/parse.h"

namespace eddy {
namespace {

Failure refuse(std::string_view what, std::string_view reason) {
  return failure("ERR_WORKER_INVALID_EXEC_ARGV",
                 "Initiated Worker with invalid " + std::string(what) + ": " + std::string(reason));
}

}  // namespace

Result<Options> optionsForWorker(const Options& parent, const std::optional<std::vector<std::string>>& execArgv,
                                 const std::optional<std::string>& parentNodeOptions,
                                 const std::optional<std::string>& nodeOptions) {
  if (!execArgv && nodeOptions == parentNodeOptions) return parent;
  Result<Options> options = parseCommandLine(execArgv.value_or(parent.execArgv), nodeOptions.value_or(""));
  if (!options) return refuse("execArgv flags", options.error().message);
  options->argv0 = parent.argv0;
  return options;
}

}  // namespace eddy
