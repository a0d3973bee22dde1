#include "engine/options.h"

namespace eddy {

using enum OptionSpec::Kind;

EDDY_OPTIONS({"--unhandled-rejections", kValue, "throw (default), strict, warn, warn-with-error-code or none", "MODE"},
             {"--no-warnings", kSwitch, "print no warnings"},
             {"--disable-warning", kValue, "print no warnings of this code or type", "NAME"},
             {"--trace-warnings", kSwitch, "print the stack of each warning"}, {"--redirect-warnings", kValue},
             {"--no-deprecation"}, {"--throw-deprecation"}, {"--trace-deprecation"}, {"--pending-deprecation"},
             {"--trace-exit"}, {"--title", kValue});

}  // namespace eddy
