#include <link.h>
#include <malloc.h>
#include <sys/mman.h>
#include <uv.h>

#include <bit>
#include <csignal>
#include <cstdio>

#include "cli/help.h"
#include "cli/launch.h"
#include "cli/package_script.h"
#include "doctor/summons.h"
#include "engine/platform.h"
#include "inspector/inbox.h"
#include "io/descriptor.h"
#include "loop/loop.h"
#include "modules/paths.h"
#include "permission/start.h"

extern "C" const char eddy_image_start[], eddy_image_end[];

namespace {

constexpr int kBadOptionExitCode = 9;

// A library's first segment holds its symbols and relocations: megabytes that the dynamic linker has just
// read and is done with. The pages are clean, so any that is wanted again comes back from the file.
void releaseLinkerTables() {
  const auto release = [](dl_phdr_info* library, size_t, void*) {
    constexpr size_t kWorthwhile = 256 << 10;
    for (const Elf64_Phdr& part : std::span(library->dlpi_phdr, library->dlpi_phnum)) {
      if (part.p_type != PT_LOAD || part.p_vaddr != 0 || part.p_flags != PF_R || part.p_memsz < kWorthwhile) continue;
      madvise(std::bit_cast<void*>(library->dlpi_addr), part.p_memsz, MADV_DONTNEED);
    }
    return 0;
  };
  dl_iterate_phdr(release, nullptr);
}

// The collector frees buffers in batches. By default the C library would hand that memory back to the system
// each time, and the next buffers would fault it in again.
void keepFreedMemory() {
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 32 << 20);
}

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
  releaseLinkerTables();
  prepareDescriptors();
  keepFreedMemory();
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  if (const std::vector<std::string> unknown = startEngine(options->engineFlags); !unknown.empty()) {
    std::fprintf(stderr, "%s: bad option: %s\n", argv[0], unknown.front().c_str());
    return kBadOptionExitCode;
  }
  const Image image = Image::read({+eddy_image_start, +eddy_image_end});
  Realm realm(image, *std::move(options));
  inspector::Inbox::adoptAsMain(realm);
  doctor::answerSummons(realm);
  Loop::of(realm).run();
}
