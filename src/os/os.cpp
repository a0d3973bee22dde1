// Facts about the machine and the user. A call that can fail returns libuv's status instead of its result.
#include <dlfcn.h>
#include <uv.h>

#include <array>
#include <bit>
#include <cerrno>

#include "engine/bind.h"

namespace eddy {
namespace {

template <class T>
using OrStatus = std::variant<T, int32_t>;
using Constants = std::vector<std::tuple<const char*, int32_t>>;

struct SystemName {
  std::string type, release, version, machine;
  EDDY_RECORD(type, release, version, machine)
};

SystemName systemName() {
  uv_utsname_t name;
  uv_os_uname(&name);  // It leaves the fields empty if it fails.
  return {name.sysname, name.release, name.version, name.machine};
}

template <auto Get>
OrStatus<std::string> readText() {
  std::string text(256, '\0');
  size_t size = text.size();
  int status = Get(text.data(), &size);
  if (status == UV_ENOBUFS) {
    text.resize(size);
    status = Get(text.data(), &size);
  }
  if (status < 0) return status;
  text.resize(size);
  return text;
}

Result<double> uptime() {
  double seconds = 0;
  if (const int status = uv_uptime(&seconds); status < 0) return systemError(status, "uv_uptime");
  return seconds;
}

std::vector<double> loadAverage() {
  std::vector<double> loads(3);
  uv_loadavg(loads.data());
  return loads;
}

struct CpuTimes {
  uint64_t user, nice, sys, idle, irq;
  EDDY_RECORD(user, nice, sys, idle, irq)
};

struct Cpu {
  std::string model;
  int32_t speed;
  CpuTimes times;
  EDDY_RECORD(model, speed, times)
};

std::vector<Cpu> cpus() {
  uv_cpu_info_t* infos = nullptr;
  int count = 0;
  if (uv_cpu_info(&infos, &count) < 0) return {};
  std::vector<Cpu> all;
  for (const auto& [model, speed, times] : std::span(infos, count)) {
    all.push_back({model, speed, {times.user, times.nice, times.sys, times.idle, times.irq}});
  }
  uv_free_cpu_info(infos, count);
  return all;
}

struct Interface {
  std::string name, address, netmask, mac;
  bool internal;
  uint32_t prefix;
  std::optional<uint32_t> scopeid;  // Only IPv6 has one.
  EDDY_RECORD(name, address, netmask, mac, internal, prefix, scopeid)
};

Interface describe(const uv_interface_address_t& info) {
  const bool isV6 = info.address.address4.sin_family == AF_INET6;
  const void* address =
      isV6 ? static_cast<const void*>(&info.address.address6.sin6_addr) : &info.address.address4.sin_addr;
  const void* mask =
      isV6 ? static_cast<const void*>(&info.netmask.netmask6.sin6_addr) : &info.netmask.netmask4.sin_addr;
  const auto text = [&](const void* ip) {
    std::array<char, INET6_ADDRSTRLEN> room{};
    uv_inet_ntop(isV6 ? AF_INET6 : AF_INET, ip, room.data(), room.size());
    return std::string(room.data());
  };
  Interface described{info.name, text(address), text(mask), "", info.is_internal != 0};
  for (const uint8_t byte : Bytes(static_cast<const uint8_t*>(mask), isV6 ? 16 : 4))
    described.prefix += std::popcount(byte);
  for (const uint8_t byte : info.phys_addr) {
    described.mac += {':', "0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
  }
  described.mac.erase(0, 1);
  if (isV6) described.scopeid = info.address.address6.sin6_scope_id;
  return described;
}

OrStatus<std::vector<Interface>> interfaces() {
  uv_interface_address_t* infos = nullptr;
  int count = 0;
  if (const int status = uv_interface_addresses(&infos, &count); status < 0) return status;
  std::vector<Interface> all;
  for (const auto& info : std::span(infos, count)) all.push_back(describe(info));
  uv_free_interface_addresses(infos, count);
  return all;
}

struct User {
  uint64_t uid, gid;
  Js<"ArrayBuffer"> username, homedir;
  std::optional<Js<"ArrayBuffer">> shell;
  EDDY_RECORD(uid, gid, username, homedir, shell)
};

OrStatus<User> user(Realm& realm) {
  uv_passwd_t entry;
  if (const int status = uv_os_get_passwd(&entry); status < 0) return status;
  User found{entry.uid, entry.gid, toJs(realm, asBytes(entry.username)), toJs(realm, asBytes(entry.homedir))};
  if (entry.shell) found.shell = toJs(realm, asBytes(entry.shell));
  uv_os_free_passwd(&entry);
  return found;
}

// The status, then the priority.
std::tuple<int32_t, int32_t> priorityOf(int32_t pid) {
  int priority = 0;
  const int status = uv_os_getpriority(pid, &priority);
  return {status, priority};
}

#define EDDY_ROW(name) {#name, name}

Constants errnoTable() {
  return {EDDY_ROW(E2BIG),        EDDY_ROW(EACCES),       EDDY_ROW(EADDRINUSE),   EDDY_ROW(EADDRNOTAVAIL),
          EDDY_ROW(EAFNOSUPPORT), EDDY_ROW(EAGAIN),       EDDY_ROW(EALREADY),     EDDY_ROW(EBADF),
          EDDY_ROW(EBADMSG),      EDDY_ROW(EBUSY),        EDDY_ROW(ECANCELED),    EDDY_ROW(ECHILD),
          EDDY_ROW(ECONNABORTED), EDDY_ROW(ECONNREFUSED), EDDY_ROW(ECONNRESET),   EDDY_ROW(EDEADLK),
          EDDY_ROW(EDESTADDRREQ), EDDY_ROW(EDOM),         EDDY_ROW(EDQUOT),       EDDY_ROW(EEXIST),
          EDDY_ROW(EFAULT),       EDDY_ROW(EFBIG),        EDDY_ROW(EHOSTUNREACH), EDDY_ROW(EIDRM),
          EDDY_ROW(EILSEQ),       EDDY_ROW(EINPROGRESS),  EDDY_ROW(EINTR),        EDDY_ROW(EINVAL),
          EDDY_ROW(EIO),          EDDY_ROW(EISCONN),      EDDY_ROW(EISDIR),       EDDY_ROW(ELOOP),
          EDDY_ROW(EMFILE),       EDDY_ROW(EMLINK),       EDDY_ROW(EMSGSIZE),     EDDY_ROW(EMULTIHOP),
          EDDY_ROW(ENAMETOOLONG), EDDY_ROW(ENETDOWN),     EDDY_ROW(ENETRESET),    EDDY_ROW(ENETUNREACH),
          EDDY_ROW(ENFILE),       EDDY_ROW(ENOBUFS),      EDDY_ROW(ENODATA),      EDDY_ROW(ENODEV),
          EDDY_ROW(ENOENT),       EDDY_ROW(ENOEXEC),      EDDY_ROW(ENOLCK),       EDDY_ROW(ENOLINK),
          EDDY_ROW(ENOMEM),       EDDY_ROW(ENOMSG),       EDDY_ROW(ENOPROTOOPT),  EDDY_ROW(ENOSPC),
          EDDY_ROW(ENOSR),        EDDY_ROW(ENOSTR),       EDDY_ROW(ENOSYS),       EDDY_ROW(ENOTCONN),
          EDDY_ROW(ENOTDIR),      EDDY_ROW(ENOTEMPTY),    EDDY_ROW(ENOTSOCK),     EDDY_ROW(ENOTSUP),
          EDDY_ROW(ENOTTY),       EDDY_ROW(ENXIO),        EDDY_ROW(EOPNOTSUPP),   EDDY_ROW(EOVERFLOW),
          EDDY_ROW(EPERM),        EDDY_ROW(EPIPE),        EDDY_ROW(EPROTO),       EDDY_ROW(EPROTONOSUPPORT),
          EDDY_ROW(EPROTOTYPE),   EDDY_ROW(ERANGE),       EDDY_ROW(EROFS),        EDDY_ROW(ESPIPE),
          EDDY_ROW(ESRCH),        EDDY_ROW(ESTALE),       EDDY_ROW(ETIME),        EDDY_ROW(ETIMEDOUT),
          EDDY_ROW(ETXTBSY),      EDDY_ROW(EWOULDBLOCK),  EDDY_ROW(EXDEV)};
}

Constants dlopenTable() {
  return {EDDY_ROW(RTLD_LAZY), EDDY_ROW(RTLD_NOW), EDDY_ROW(RTLD_GLOBAL), EDDY_ROW(RTLD_LOCAL),
          EDDY_ROW(RTLD_DEEPBIND)};
}

#undef EDDY_ROW

}  // namespace

EDDY_MODULE(os, bind::function<&systemName>("systemName()"), bind::function<&readText<uv_os_gethostname>>("hostname()"),
            bind::function<&readText<uv_os_homedir>>("homeFolder()"), bind::function<&uptime>("uptime()"),
            bind::function<&loadAverage>("loadAverage()"), bind::function<&cpus>("cpus()"),
            bind::function<&interfaces>("interfaces()"), bind::function<&user>("user()"),
            bind::function<&priorityOf>("priorityOf(pid)"),
            bind::function<&uv_os_setpriority>("setPriority(pid, priority)"),
            bind::function<&uv_get_free_memory>("freeMemory()"), bind::function<&uv_get_total_memory>("totalMemory()"),
            bind::function<&uv_available_parallelism>("availableParallelism()"),
            bind::function<&errnoTable>("errnoTable()"), bind::function<&dlopenTable>("dlopenTable()"),
            bind::constant<UV_UDP_REUSEADDR>("kUdpReuseAddress"));

}  // namespace eddy
