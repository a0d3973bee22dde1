#include <uv.h>

#include <csignal>
#include <cstdio>

#include "cli/help.h"
#include "cli/launch.h"
#include "cli/package_script.h"
#include "engine/platform.h"
#include "io/descriptor.h"
#include "loop/loop.h"
#include "modules/paths.h"
#include "permission/start.h"

extern "C" const char eddy_image_start[], eddy_image_end[];

namespace {

constexpr int kBadOptionExitCode = 9;

}  // namespace

int main(int argc, char** argv) {
  using namespace eddy;
  argv = uv_setup_args(argc, argv);
  Result<Options> options = readLaunchOptions(std::vector<std::string>(argv + 1, argv + argc));
  if (!options) {
    std::fprintf(stderr, "%s: %s\n", argv[0], options.error().message.c_str());
    return kBadOptionExitCode;
  }
  options->argv0 = argv[0];
  if (const Result<void> started = permission::start(*options); !started) {
    std::fprintf(stderr, "%s: %s\n", argv[0], started.error().message.c_str());
    return kBadOptionExitCode;
  }
  if (const std::string_view name = modules::baseName(argv[0]); options->has("--version") || options->has("--help")) {
    return std::fputs((options->has("--version") ? versionText(name) : helpText(name)).c_str(), stdout) < 0;
  }
  if (const std::string* script = options->last("--run")) {
    std::fprintf(stderr, "%s\n", runPackageScript(*script, options->arguments).message.c_str());
    return 1;
  }
  if (options->has("--v8-options")) options->engineFlags.emplace_back("--help");
  prepareDescriptors();
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  if (const std::vector<std::string> unknown = startEngine(options->engineFlags); !unknown.empty()) {
    std::fprintf(stderr, "%s: bad option: %s\n", argv[0], unknown.front().c_str());
    return kBadOptionExitCode;
  }
  const Image image = Image::read({+eddy_image_start, +eddy_image_end});
  Realm realm(image, *std::move(options));
  Loop::of(realm).run();
}
