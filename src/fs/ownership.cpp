#include "fs/ownership.h"

#include "loop/async_object.h"
#include "worker/identity.h"

namespace eddy::fs {
namespace {

using OnCollected = bind::Callback<"onCollected(fd, isFolder)", void(int32_t, bool)>;
using OnStrayDescriptor = bind::Callback<"onStrayDescriptor(fd, isOpening)", void(int32_t, bool)>;

// Holds the descriptor of a FileHandle or a Dir, and closes it if that is collected or its thread ends.
class Guard final : public AsyncObject {
 public:
  EDDY_CLASS(Guard, AsyncObject);

  Guard(Realm& realm, OwnedFd fd, bool isFolder)
      : AsyncObject(realm, isFolder ? "DIRHANDLE" : "FILEHANDLE"), fd_(std::move(fd)), isFolder_(isFolder) {}

  ~Guard() override {
    if (!fd_ || isStopped_) return;
    loop().defer([&loop = loop(), fd = fd_.get(), isFolder = isFolder_] {
      if (const CallbackScope scope{loop}) OnCollected::callHook(loop.realm(), fd, isFolder);
    });
  }

  static Result<std::unique_ptr<Guard>> adopt(Realm& realm, int32_t fd, bool isFolder) {
    realm.state<BareDescriptors>().remove(fd);
    return std::make_unique<Guard>(realm, OwnedFd(fd), isFolder);
  }

  int32_t fd() const { return fd_.get(); }

  int32_t release() {
    if (fd_) realm().state<BareDescriptors>().add(fd_.get());
    return fd_.release();
  }

  // The descriptor travels with the message, and closes with it if it is never received.
  Twin share() override {
    return [held = std::make_shared<OwnedFd>(std::move(fd_))](Realm& receiver) {
      return toJs(receiver, std::make_unique<Guard>(receiver, std::move(*held), false));
    };
  }

 private:
  void onStop() override { isStopped_ = true; }

  OwnedFd fd_;
  bool isFolder_;
  bool isStopped_ = false;
};

constexpr bind::Member kGuard[] = {bind::factory<&Guard::adopt>("(fd, isFolder)"), bind::method<&Guard::fd>("fd()"),
                                   bind::method<&Guard::release>("release()")};

}  // namespace

BareDescriptors::BareDescriptors(Realm& realm)
    : realm_(realm), isTracking_(bind::sharedRecord<ThreadIdentity>(realm).tracksDescriptors) {}

BareDescriptors::~BareDescriptors() {
  for (const int fd : open_) ::close(fd);
}

void BareDescriptors::add(int fd) {
  if (isTracking_ != 0 && !open_.insert(fd).second) OnStrayDescriptor::callHook(realm_, fd, true);
}

void BareDescriptors::remove(int fd) {
  if (isTracking_ != 0 && open_.erase(fd) == 0) OnStrayDescriptor::callHook(realm_, fd, false);
}

EDDY_MODULE(file_ownership, bind::type<Guard>(kGuard), OnCollected::hook(), OnStrayDescriptor::hook());

}  // namespace eddy::fs
