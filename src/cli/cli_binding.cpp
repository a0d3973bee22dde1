#include "cli/env_file.h"
#include "cli/parse.h"
#include "engine/bind.h"

namespace eddy {
namespace {

using Pairs = std::vector<std::tuple<std::string, std::string>>;

Pairs toPairs(const EnvEntries& entries) { return {entries.begin(), entries.end()}; }
Pairs parsePairs(std::string_view text) { return toPairs(parseEnv(text)); }
Result<Pairs> readPairs(const std::string& path) { return readEnvFile(path).transform(toPairs); }

}  // namespace

using enum OptionSpec::Kind;
EDDY_OPTIONS({"--help", kSwitch, "print this", nullptr, "-h", true},
             {"--version", kSwitch, "print the version", nullptr, "-v", true},
             {"--v8-options", kSwitch, "list V8's flags", nullptr, nullptr, true},
             {"--env-file", kValue, "read environment variables from a file", "FILE", nullptr, true},
             {"--env-file-if-exists", kValue, nullptr, nullptr, nullptr, true},
             {"--run", kValue, "run a script of package.json", "NAME", nullptr, true},
             {"--watch", kSwitch, "restart when a loaded file changes"},
             {"--watch-path", kValue, "restart when anything under this path changes", "PATH"},
             {"--watch-preserve-output"}, {"--watch-kill-signal", kValue},
             {"--report-files", kValue, nullptr, nullptr, nullptr, true}, {"--disable-proto", kValue},
             {"--max-old-space-size-percentage", kValue});

EDDY_MODULE(cli, bind::function<&parsePairs>("parseEnv(text)"), bind::function<&readPairs>("readEnvFile(path)"),
            bind::function<&flagsAllowedInEnvironment>("flagsAllowedInEnvironment()"));

}  // namespace eddy
