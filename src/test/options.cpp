#include "engine/options.h"

namespace eddy {

using enum OptionSpec::Kind;

EDDY_OPTIONS(
    {.name = "--test", .help = "run the test files that are named, or found by their names", .commandLineOnly = true},
    {"--test-reporter", kValue, "spec (default), tap, dot, junit, lcov or a module", "NAME"},
    {"--test-name-pattern", kValue, "run only the tests whose names match", "REGEXP"},
    {"--test-reporter-destination", kValue}, {"--test-skip-pattern", kValue}, {"--test-only"}, {"--test-forbid-only"},
    {"--test-concurrency", kValue}, {"--test-timeout", kValue}, {"--test-shard", kValue}, {"--test-force-exit"},
    {"--test-isolation", kValue}, {"--experimental-test-isolation", kValue}, {"--test-global-setup", kValue},
    {"--test-update-snapshots"}, {"--test-rerun-failures", kValue}, {"--test-randomize"},
    {"--test-random-seed", kValue}, {"--experimental-test-tag-filter", kValue}, {"--experimental-test-module-mocks"},
    {"--experimental-test-snapshots"}, {"--experimental-test-coverage"}, {"--test-coverage-include", kValue},
    {"--test-coverage-exclude", kValue}, {"--test-coverage-lines", kValue}, {"--test-coverage-branches", kValue},
    {"--test-coverage-functions", kValue});

}  // namespace eddy
