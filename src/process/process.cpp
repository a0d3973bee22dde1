// What the process knows of itself: its arguments, place, clocks and use of resources.
#include <sys/stat.h>
#include <unistd.h>

#include <climits>
#include <csignal>

#include "engine/bind.h"
#include "io/descriptor.h"
#include "io/gate.h"
#include "process/start_time.h"

namespace eddy {
namespace {

// As near to the start of the process as Eddy's code comes.
struct Launch {
  std::vector<std::string> arguments;
  std::vector<std::string> execArgv;
  std::string argv0;
  std::string execPath;
  int32_t pid;
  EDDY_RECORD(arguments, execArgv, argv0, execPath, pid)
};

Launch launch(Realm& realm) {
  const Options& options = realm.options();
  std::array<char, PATH_MAX> path;
  size_t size = path.size();
  const bool found = uv_exepath(path.data(), &size) == 0;
  return {options.arguments, options.execArgv, options.argv0, found ? path.data() : options.argv0, getpid()};
}

Result<std::string> cwd() {
  std::array<char, PATH_MAX> path;
  size_t size = path.size();
  const int status = uv_cwd(path.data(), &size);
  if (status == 0) return std::string(path.data(), size);
  Failure failed = fileError(status, "uv_cwd");
  if (status == UV_ENOENT) {
    failed.error().message =
        "ENOENT: process.cwd failed with error no such file or directory, the current working directory was likely "
        "removed without changing the working directory, uv_cwd";
  }
  return failed;
}

Result<void> changeDirectory(const std::string& path) {
  EDDY_TRY(gate::admit(gate::Right::kRead, path));
  if (const int status = uv_chdir(path.c_str()); status < 0) {
    return fileError(status, "chdir", cwd().value_or("").c_str(), path.c_str());
  }
  return {};
}

uint32_t setUmask(std::optional<uint32_t> mask) {
  const mode_t old = umask(mask.value_or(0));
  if (!mask) umask(old);
  return old;
}

std::string title() {
  std::string text(256, '\0');
  while (uv_get_process_title(text.data(), text.size()) == UV_ENOBUFS && text.size() < (1 << 22)) {
    text.resize(text.size() * 4);
  }
  text.resize(text.find('\0'));
  return text;
}

void setTitle(const std::string& text) { uv_set_process_title(text.c_str()); }

int32_t parentPid() { return getppid(); }

double uptimeNanoseconds() { return static_cast<double>(uv_hrtime() - kStartTime); }

v8::Local<v8::BigInt> hrtime(Realm& realm) { return v8::BigInt::NewFromUnsigned(realm.isolate(), uv_hrtime()); }

struct MemoryUsage {
  size_t rss, heapTotal, heapUsed, external, arrayBuffers;
  EDDY_RECORD(rss, heapTotal, heapUsed, external, arrayBuffers)
};

Result<size_t> residentSize() {
  size_t size = 0;
  if (const int status = uv_resident_set_memory(&size); status < 0) return fileError(status, "uv_resident_set_memory");
  return size;
}

Result<MemoryUsage> memoryUsage(Realm& realm) {
  v8::HeapStatistics heap;
  realm.isolate()->GetHeapStatistics(&heap);
  return residentSize().transform([&](size_t rss) {
    return MemoryUsage{rss, heap.total_heap_size(), heap.used_heap_size(), heap.external_memory(), realm.bufferBytes()};
  });
}

struct ResourceUsage {
  uint64_t userCPUTime, systemCPUTime, maxRSS, sharedMemorySize, unsharedDataSize, unsharedStackSize, minorPageFault,
      majorPageFault, swappedOut, fsRead, fsWrite, ipcSent, ipcReceived, signalsCount, voluntaryContextSwitches,
      involuntaryContextSwitches;
  EDDY_RECORD(userCPUTime, systemCPUTime, maxRSS, sharedMemorySize, unsharedDataSize, unsharedStackSize, minorPageFault,
              majorPageFault, swappedOut, fsRead, fsWrite, ipcSent, ipcReceived, signalsCount, voluntaryContextSwitches,
              involuntaryContextSwitches)
};

Result<ResourceUsage> resourceUsage(bool ofThread) {
  uv_rusage_t use;
  if (const int status = ofThread ? uv_getrusage_thread(&use) : uv_getrusage(&use); status < 0) {
    return fileError(status, "uv_getrusage");
  }
  const auto microseconds = [](uv_timeval_t time) -> uint64_t { return time.tv_sec * 1'000'000 + time.tv_usec; };
  return ResourceUsage{microseconds(use.ru_utime),
                       microseconds(use.ru_stime),
                       use.ru_maxrss,
                       use.ru_ixrss,
                       use.ru_idrss,
                       use.ru_isrss,
                       use.ru_minflt,
                       use.ru_majflt,
                       use.ru_nswap,
                       use.ru_inblock,
                       use.ru_oublock,
                       use.ru_msgsnd,
                       use.ru_msgrcv,
                       use.ru_nsignals,
                       use.ru_nvcsw,
                       use.ru_nivcsw};
}

// For messages that cannot wait for a stream. The descriptor may be non-blocking.
bool writeStandard(int32_t fd, const std::variant<std::string, MutableBytes>& data) {
  const std::string* string = std::get_if<std::string>(&data);
  return writeFully(fd, string ? asBytes(*string) : std::get<MutableBytes>(data)) == 0;
}

void abortProcess() {
  std::signal(SIGABRT, SIG_DFL);
  std::abort();
}

}  // namespace

EDDY_MODULE(process, bind::function<&launch>("launch()"), bind::function<&cwd>("cwd()"),
            bind::function<&changeDirectory>("changeDirectory(path)"), bind::function<&setUmask>("setUmask(mask)"),
            bind::function<&title>("title()"), bind::function<&setTitle>("setTitle(text)"),
            bind::function<&parentPid>("parentPid()"), bind::function<&uptimeNanoseconds>("uptimeNanoseconds()"),
            bind::function<&hrtime>("hrtime()"), bind::function<&residentSize>("residentSize()"),
            bind::function<&memoryUsage>("memoryUsage()"), bind::function<&resourceUsage>("resourceUsage(ofThread)"),
            bind::function<&uv_get_constrained_memory>("constrainedMemory()"),
            bind::function<&uv_get_available_memory>("availableMemory()"),
            bind::function<&uv_kill>("kill(pid, signal)"), bind::function<&writeStandard>("writeStandard(fd, text)"),
            bind::function<&abortProcess>("abort()"));

}  // namespace eddy
