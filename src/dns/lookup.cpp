// Names through the system's resolver, which blocks, so it runs in a lane of its own.
#include <netdb.h>

#include "io/gate.h"
#include "loop/job.h"
#include "net/endpoint.h"

namespace eddy {
namespace {

// Both answer with a status of 0 or a negative error, which lib/ words.
struct Addresses {
  int32_t status = 0;
  std::vector<std::string> addresses;
  EDDY_RECORD(status, addresses)
};

struct Names {
  int32_t status = 0;
  std::string hostname;
  std::string service;
  EDDY_RECORD(status, hostname, service)
};

// libuv's synchronous calls only count their request in the loop, so a blank one does on any thread.
Result<Addresses> findAddresses(const std::string& hostname, int32_t version, int32_t flags) {
  EDDY_TRY(gate::admit(gate::Right::kNetwork, hostname));
  const int family = version == 4 ? AF_INET : version == 6 ? AF_INET6 : AF_UNSPEC;
  const addrinfo hints{.ai_flags = flags, .ai_family = family, .ai_socktype = SOCK_STREAM};
  uv_loop_t blank{};
  uv_getaddrinfo_t request{};
  Addresses found{uv_getaddrinfo(&blank, &request, nullptr, hostname.c_str(), nullptr, &hints)};
  for (const addrinfo* each = request.addrinfo; each; each = each->ai_next) {
    found.addresses.push_back(Endpoint(each->ai_addr).ip());
  }
  uv_freeaddrinfo(request.addrinfo);
  gate::noteAddresses(hostname, found.addresses);
  return found;
}

Result<Names> findNames(const std::string& ip, uint16_t port) {
  const std::optional<Endpoint> endpoint = Endpoint::parse(ip, port);
  if (!endpoint) return Names{UV_EINVAL};
  EDDY_TRY(endpoint->admit());
  uv_loop_t blank{};
  uv_getnameinfo_t request{};
  const int status = uv_getnameinfo(&blank, &request, nullptr, endpoint->raw(), NI_NAMEREQD);
  return Names{status, request.host, request.service};
}

}  // namespace

EDDY_MODULE(lookup,
            bind::job<&findAddresses, Lane::kDns, "GETADDRINFOREQWRAP">("findAddresses(hostname, version, flags)"),
            bind::job<&findNames, Lane::kDns, "GETNAMEINFOREQWRAP">("findNames(ip, port)"),
            bind::constant<AI_ADDRCONFIG>("ADDRCONFIG"), bind::constant<AI_ALL>("ALL"),
            bind::constant<AI_V4MAPPED>("V4MAPPED"));

}  // namespace eddy
