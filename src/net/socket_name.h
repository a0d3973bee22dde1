#pragma once

#include "engine/bind.h"
#include "net/endpoint.h"

namespace eddy {

using NameOut = Js<"{ address?: string; family?: string; port?: number }", v8::Object>;

// Sets the endpoint's address, family and port on `out`.
void describeEndpoint(Realm& realm, const Endpoint& endpoint, v8::Local<v8::Object> out);

// Describes what `get` finds: uv_tcp_getsockname, or one of its like. Returns 0 or a negative error.
template <class Uv>
int32_t describeName(Realm& realm, int (*get)(const Uv*, sockaddr*, int*), const Uv* handle, NameOut out) {
  sockaddr_storage address;
  int size = sizeof address;
  const int status = get(handle, reinterpret_cast<sockaddr*>(&address), &size);
  if (status == 0) describeEndpoint(realm, Endpoint(reinterpret_cast<sockaddr*>(&address)), out);
  return status;
}

// Calls `use` with the address if it is one and the gate admits it.
Result<int32_t> withEndpoint(std::string_view ip, uint16_t port, auto use) {
  const std::optional<Endpoint> endpoint = Endpoint::parse(ip, port);
  if (!endpoint) return -EINVAL;
  EDDY_TRY(endpoint->admit());
  return use(*endpoint);
}

}  // namespace eddy
