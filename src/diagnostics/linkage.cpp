// The libraries that the process runs on. Packages choose their prebuilt binaries by these.
#include <gnu/libc-version.h>
#include <link.h>

#include "engine/bind.h"

namespace eddy {
namespace {

struct LibcVersions {
  std::string glibcVersionRuntime, glibcVersionCompiler;
  EDDY_RECORD(glibcVersionRuntime, glibcVersionCompiler)
};

LibcVersions libcVersions() {
  return {gnu_get_libc_version(), std::to_string(__GLIBC__) + "." + std::to_string(__GLIBC_MINOR__)};
}

std::vector<std::string> sharedObjects() {
  std::vector<std::string> names;
  const auto note = [](dl_phdr_info* object, size_t, void* list) {
    if (*object->dlpi_name != '\0') static_cast<std::vector<std::string>*>(list)->emplace_back(object->dlpi_name);
    return 0;
  };
  dl_iterate_phdr(note, &names);
  return names;
}

}  // namespace

EDDY_MODULE(linkage, bind::function<&libcVersions>("libcVersions()"),
            bind::function<&sharedObjects>("sharedObjects()"));

}  // namespace eddy
