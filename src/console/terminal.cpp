#include <unistd.h>

#include "engine/bind.h"

namespace eddy {
namespace {

bool isTerminal(int32_t fd) { return isatty(fd) == 1; }

}  // namespace

EDDY_MODULE(console, bind::function<&isTerminal>("isTerminal(fd)"));

}  // namespace eddy
