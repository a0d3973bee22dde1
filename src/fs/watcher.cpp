#include "fs/convert.h"
#include "io/handle.h"
#include "io/path_gate.h"

namespace eddy::fs {
namespace {

// Watches one file, or the entries of one folder.
class PathWatcher final : public UvHandle<uv_fs_event_t> {
 public:
  EDDY_CLASS(PathWatcher, Handle);
  using OnChange = bind::Callback<"onChange(isRename, name)", void(bool, const Name&)>;

  explicit PathWatcher(Realm& realm) : UvHandle(realm, "FSEVENTWRAP") { uv_fs_event_init(loop().uv(), uv()); }

  Result<void> start(const Path& path, bool raw) {
    EDDY_TRY(gate::locate(gate::Use::kRead, path, gate::Links::kFollow));
    raw_ = raw;
    const int status = uv_fs_event_start(uv(), loopCallback<&PathWatcher::onEvent>, path.c_str(), 0);
    return outcome(status, "watch", path.c_str());
  }

 private:
  // On Linux, libuv always gives a name and never an error.
  void onEvent(const char* name, int events, int) { emit<OnChange>((events & UV_RENAME) != 0, Name{name, raw_}); }

  bool raw_ = false;
};

constexpr bind::Member kPathWatcher[] = {bind::constructor<PathWatcher>(),
                                         bind::method<&PathWatcher::start>("start(path, raw)"),
                                         PathWatcher::OnChange::event()};

}  // namespace

EDDY_MODULE(path_watcher, bind::type<PathWatcher>(kPathWatcher));

}  // namespace eddy::fs
