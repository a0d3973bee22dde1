// process.dlopen. An addon stays mapped for the life of the process, as its threads may outlive any realm.
#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <map>
#include <mutex>

#include "io/gate.h"
#include "io/path_gate.h"
#include "napi/api.h"
#include "napi/symbols.h"

namespace eddy::napi {
namespace {

constexpr int32_t kDefaultVersion = 8;

// An old addon announces itself from a constructor, which runs only the first time that it is opened.
thread_local napi_addon_register_func announced = nullptr;

struct Library {
  napi_addon_register_func initialize;
  int32_t version;
};

Failure cannotLoad(std::string message) { return failure("ERR_DLOPEN_FAILED", std::move(message)); }

// A file that cannot be read is left for dlopen to complain of.
Result<void> refuseNodeInternals(const std::string& path) {
  const Result<OwnedFd> file = gate::open(path, O_RDONLY);
  if (!file) return file.error().status < 0 ? Result<void>() : Failure(file.error());
  struct stat status{};
  void* image = fstat(file->get(), &status) == 0 ? mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, file->get(), 0)
                                                 : MAP_FAILED;
  if (image == MAP_FAILED) return {};
  const std::string name(findNodeInternalName({static_cast<const char*>(image), static_cast<size_t>(status.st_size)}));
  munmap(image, status.st_size);
  if (name.empty()) return {};
  return cannotLoad("The addon '" + path + "' was built against node.h or NAN (it uses " + name +
                    "), which are Node's own internals. Eddy loads only Node-API addons.");
}

Result<Library> open(const std::string& path, int32_t flags) {
  static std::recursive_mutex& mutex = *new std::recursive_mutex;
  static auto& announcements = *new std::map<void*, napi_addon_register_func>;
  const std::scoped_lock lock(mutex);
  announced = nullptr;
  void* handle = dlopen(path.c_str(), flags);
  if (!handle) return cannotLoad(dlerror());
  if (announced) announcements[handle] = announced;
  if (const auto found = announcements.find(handle); found != announcements.end())
    return Library{found->second, kDefaultVersion};
  const auto initialize = reinterpret_cast<napi_addon_register_func>(dlsym(handle, "napi_register_module_v1"));
  const auto version =
      reinterpret_cast<node_api_addon_get_api_version_func>(dlsym(handle, "node_api_module_get_api_version_v1"));
  if (initialize) return Library{initialize, version ? version() : kDefaultVersion};
  dlclose(handle);
  return cannotLoad("Module did not self-register: '" + path + "'.");
}

// Returns what the addon wants as its exports.
Result<Value> loadAddon(Realm& realm, Addons& addons, const std::string& path, int32_t flags, std::string url,
                        v8::Local<v8::Object> exports, v8::Local<v8::Object> bufferPrototype) {
  EDDY_TRY(gate::admit(gate::Right::kAddon, path));
  EDDY_TRY(refuseNodeInternals(path));
  const Result<Library> library = open(path, flags);
  if (!library) return Failure(library.error());
  if (library->version > kNewestVersion && library->version != NAPI_VERSION_EXPERIMENTAL) {
    return failure("", path + " requires Node-API version " + std::to_string(library->version) +
                           ", but Eddy only supports version " + std::to_string(kNewestVersion) + " add-ons.");
  }
  addons.bufferPrototype.Reset(realm.isolate(), bufferPrototype);
  Env& env = *addons.envs.emplace_back(std::make_unique<Env>(addons, library->version, std::move(url)));
  napi_value returned = library->initialize(env.handle(), valueOf(exports));
  if (env.rethrow()) return alreadyThrown();
  return returned ? local(returned) : Value(exports);
}

void unloadAddons(Addons& addons) { addons.unload(); }

}  // namespace

EDDY_OPTIONS({.name = "--force-node-api-uncaught-exceptions-policy",
              .help = "treat an error in an old addon's thread-safe call as uncaught"});

EDDY_MODULE(addon, bind::function<&loadAddon>("loadAddon(path, flags, url, exports, bufferPrototype)"),
            bind::function<&unloadAddons>("unloadAddons()"), bind::constant<RTLD_LAZY>("kDefaultFlags"),
            OnUncaught::hook(), MarkUntransferable::hook(), EnterResource::hook(), LeaveResource::hook());

}  // namespace eddy::napi

void napi_module_register(napi_module* module) { eddy::napi::announced = module->nm_register_func; }
