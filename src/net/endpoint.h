// An IP address with a port. Free of V8.
#pragma once

#include <netinet/in.h>

#include <optional>
#include <string>
#include <string_view>

#include "engine/error.h"

namespace eddy {

// 4, 6, or 0 if `text` is not an IP address. An IPv6 address may end in a zone: "fe80::1%eth0".
int32_t ipVersion(std::string_view text);

class Endpoint {
 public:
  Endpoint() = default;
  explicit Endpoint(const sockaddr* address);

  static std::optional<Endpoint> parse(std::string_view ip, uint16_t port);

  const sockaddr* raw() const { return reinterpret_cast<const sockaddr*>(&storage_); }
  sockaddr* raw() { return reinterpret_cast<sockaddr*>(&storage_); }
  socklen_t size() const { return isV6() ? sizeof storage_.v6 : sizeof storage_.v4; }
  bool isV6() const { return storage_.v6.sin6_family == AF_INET6; }
  uint16_t port() const { return ntohs(isV6() ? storage_.v6.sin6_port : storage_.v4.sin_port); }
  // A link-local address comes with its zone.
  std::string ip() const;
  // In network order: 4 bytes or 16.
  std::string_view bytes() const;

  // Asks the gate whether the program may use this address.
  Result<void> admit() const;

 private:
  union {
    sockaddr_in6 v6;
    sockaddr_in v4;
  } storage_{};
};

}  // namespace eddy
