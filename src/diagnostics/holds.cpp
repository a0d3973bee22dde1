// What keeps a realm's loop alive.
#include <arpa/inet.h>

#include <cstring>

#include "loop/pending_jobs.h"

namespace eddy {
namespace {

struct HoldReport {
  const char* type;
  std::string detail;
  bool isActive;  // A handle that is ref'd holds the loop only while it waits for something.
  v8::Local<v8::Object> handle;
  EDDY_RECORD(type, detail, isActive, handle)
};

template <class Uv>
std::string addressOf(uv_handle_t* handle, int (*read)(const Uv*, sockaddr*, int*)) {
  sockaddr_storage storage{};
  auto* address = reinterpret_cast<sockaddr*>(&storage);
  int size = sizeof storage;
  std::array<char, INET6_ADDRSTRLEN> ip{};
  if (read(reinterpret_cast<Uv*>(handle), address, &size) < 0 || uv_ip_name(address, ip.data(), ip.size()) < 0)
    return "";
  const std::string port = std::to_string(ntohs(reinterpret_cast<sockaddr_in*>(address)->sin_port));
  return storage.ss_family == AF_INET6 ? "[" + std::string(ip.data()) + "]:" + port : ip.data() + (":" + port);
}

template <class Uv>
std::string pathOf(uv_handle_t* handle, int (*read)(Uv*, char*, size_t*)) {
  std::array<char, PATH_MAX> path;
  size_t size = path.size();
  return read(reinterpret_cast<Uv*>(handle), path.data(), &size) < 0 ? "" : std::string(path.data(), size);
}

std::string joinEnds(const std::string& local, const std::string& remote) {
  return local.empty() || remote.empty() ? local + remote : local + " to " + remote;
}

std::string describeEnds(uv_handle_t* handle) {
  switch (handle->type) {
    case UV_TCP:
      return joinEnds(addressOf(handle, uv_tcp_getsockname), addressOf(handle, uv_tcp_getpeername));
    case UV_UDP:
      return joinEnds(addressOf(handle, uv_udp_getsockname), addressOf(handle, uv_udp_getpeername));
    case UV_NAMED_PIPE:
      return joinEnds(pathOf(handle, uv_pipe_getsockname), pathOf(handle, uv_pipe_getpeername));
    case UV_FS_EVENT:
      return pathOf(handle, uv_fs_event_getpath);
    case UV_FS_POLL:
      return pathOf(handle, uv_fs_poll_getpath);
    default:
      return "";
  }
}

std::string describe(uv_handle_t* handle) {
  std::string ends = describeEnds(handle);
  int fd = -1;
  return ends.empty() && uv_fileno(handle, &fd) == 0 ? "fd " + std::to_string(fd) : ends;
}

bool isWaiting(uv_handle_t* handle) {
  const bool isStream = handle->type == UV_TCP || handle->type == UV_NAMED_PIPE || handle->type == UV_TTY;
  const auto* stream = reinterpret_cast<uv_stream_t*>(handle);
  return uv_is_active(handle) != 0 || (isStream && (stream->write_queue_size > 0 || stream->connect_req != nullptr));
}

// Oldest first.
std::vector<HoldReport> holds(Realm& realm, bool withDetails) {
  std::vector<HoldReport> found;
  for (NativeObject* object = realm.newestObject(); object; object = object->older()) {
    const auto [type, handle] = object->hold();
    if (!type || object->wrapper().IsEmpty()) continue;
    found.push_back(
        {type, handle && withDetails ? describe(handle) : "", !handle || isWaiting(handle), object->wrapper()});
  }
  std::ranges::reverse(found);
  return found;
}

std::vector<const char*> pendingJobTypes(PendingJobs& pending) {
  std::vector<const char*> types;
  for (const PendingJobs::Entry& entry : pending.entries()) types.push_back(entry.asyncType);
  return types;
}

}  // namespace

EDDY_MODULE(holds, bind::function<&holds>("holds(withDetails)"), bind::function<&pendingJobTypes>("pendingJobTypes()"));

}  // namespace eddy
