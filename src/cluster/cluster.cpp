// The native part of --cluster. Linux only.
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>

#include "engine/bind.h"

namespace eddy {
namespace {

// The kernel's signal also reaches a process whose loop is blocked. The parent may have died already.
void dieWithParent(pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) raise(SIGKILL);
}

}  // namespace

EDDY_OPTIONS({.name = "--cluster",
              .kind = OptionSpec::Kind::kValue,
              .help = "run the script on N processes, or one for each CPU with 'auto'; SIGHUP replaces them",
              .valueName = "N",
              .commandLineOnly = true});

EDDY_MODULE(cluster, bind::function<&dieWithParent>("dieWithParent(pid)"));

}  // namespace eddy
