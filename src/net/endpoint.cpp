#include "net/endpoint.h"

#include <arpa/inet.h>
#include <net/if.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstring>

#include "io/gate.h"

namespace eddy {
namespace {

bool parseIp(int family, std::string_view text, void* out) {
  std::array<char, INET6_ADDRSTRLEN> terminated{};
  if (text.size() >= terminated.size() || text.contains('\0')) return false;
  std::ranges::copy(text, terminated.begin());
  return inet_pton(family, terminated.data(), out) == 1;
}

bool isZone(std::string_view text) {
  const auto isAllowed = [](unsigned char c) { return std::isalnum(c) || c == '-' || c == '.' || c == ':'; };
  return !text.empty() && std::ranges::all_of(text, isAllowed);
}

}  // namespace

int32_t ipVersion(std::string_view text) {
  in6_addr ignored;
  if (parseIp(AF_INET, text, &ignored)) return 4;
  const size_t zoneAt = text.find('%');
  if (zoneAt != std::string_view::npos && !isZone(text.substr(zoneAt + 1))) return 0;
  return parseIp(AF_INET6, text.substr(0, zoneAt), &ignored) ? 6 : 0;
}

Endpoint::Endpoint(const sockaddr* address) {
  std::memcpy(&storage_, address, address->sa_family == AF_INET6 ? sizeof storage_.v6 : sizeof storage_.v4);
}

std::optional<Endpoint> Endpoint::parse(std::string_view ip, uint16_t port) {
  Endpoint made;
  if (in_addr address; parseIp(AF_INET, ip, &address)) {
    made.storage_.v4 = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = address};
    return made;
  }
  const size_t zoneAt = ip.find('%');
  made.storage_.v6 = {.sin6_family = AF_INET6, .sin6_port = htons(port)};
  if (!parseIp(AF_INET6, ip.substr(0, zoneAt), &made.storage_.v6.sin6_addr)) return std::nullopt;
  if (zoneAt != std::string_view::npos) {
    made.storage_.v6.sin6_scope_id = if_nametoindex(std::string(ip.substr(zoneAt + 1)).c_str());
  }
  return made;
}

std::string_view Endpoint::bytes() const {
  if (isV6()) return {reinterpret_cast<const char*>(&storage_.v6.sin6_addr), sizeof(in6_addr)};
  return {reinterpret_cast<const char*>(&storage_.v4.sin_addr), sizeof(in_addr)};
}

std::string Endpoint::ip() const {
  std::array<char, INET6_ADDRSTRLEN> text{};
  inet_ntop(isV6() ? AF_INET6 : AF_INET, bytes().data(), text.data(), text.size());
  std::string ip = text.data();
  const bool hasZone = isV6() && IN6_IS_ADDR_LINKLOCAL(&storage_.v6.sin6_addr) && storage_.v6.sin6_scope_id != 0;
  if (hasZone && if_indextoname(storage_.v6.sin6_scope_id, text.data())) ip.append("%").append(text.data());
  return ip;
}

Result<void> Endpoint::admit() const {
  return gate::admit(gate::Right::kNetwork, (isV6() ? "[" + ip() + "]" : ip()) + ":" + std::to_string(port()));
}

}  // namespace eddy
