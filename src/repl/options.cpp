#include "engine/options.h"

namespace eddy {

EDDY_OPTIONS({.name = "--interactive",
              .help = "start the REPL, even if the input is not a terminal",
              .alias = "-i",
              .commandLineOnly = true});

}  // namespace eddy
