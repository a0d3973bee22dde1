#include "engine/options.h"

namespace eddy::modules {

using enum OptionSpec::Kind;

EDDY_OPTIONS({"--eval", kValue, "run this code", "CODE", "-e", true},
             {"--print", kSwitch, "run the code that follows and print its value", nullptr, "-p", true},
             {"--check", kSwitch, "check the script's syntax without running it", nullptr, "-c", true},
             {"--input-type", kValue, "how to read -e and stdin: commonjs or module, with -typescript or not", "TYPE"},
             {"--require", kValue, "require a module first", "MODULE", "-r"},
             {"--import", kValue, "import a module first", "MODULE"},
             {"--conditions", kValue, "add a condition for \"exports\" and \"imports\"", "NAME", "-C"},
             {"--enable-source-maps", kSwitch, "show original files and lines in stack traces"},
             {"--preserve-symlinks", kSwitch, "name modules by their links, not their real paths"},
             {"--preserve-symlinks-main"}, {"--entry-url"}, {"--no-global-search-paths"}, {"--no-addons"},
             {"--experimental-loader", kValue, nullptr, nullptr, "--loader"},
             {"--no-strip-types", kSwitch, nullptr, nullptr, "--no-experimental-strip-types"},
             {"--no-require-module", kSwitch, nullptr, nullptr, "--no-experimental-require-module"},
             {"--no-experimental-detect-module"}, {"--experimental-import-meta-resolve"},
             {"--experimental-import-text"}, {"--experimental-addon-modules"}, {"--experimental-print-required-tla"},
             {"--experimental-vm-modules"}, {"--trace-require-module", kValue}, {"--trace-uncaught"},
             {"--no-extra-info-on-fatal-exception"});

}  // namespace eddy::modules
