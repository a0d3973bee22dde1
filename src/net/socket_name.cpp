#include "net/socket_name.h"

namespace eddy {
namespace {

std::optional<std::string> canonicalIp(std::string_view text) {
  return Endpoint::parse(text.substr(0, text.find('%')), 0).transform(&Endpoint::ip);
}

}  // namespace

void describeEndpoint(Realm& realm, const Endpoint& endpoint, v8::Local<v8::Object> out) {
  const auto set = [&](v8::Local<v8::String> key, Value value) {
    return out->CreateDataProperty(realm.context(), key, value).IsJust();
  };
  std::ignore = set(realm.name<"address">(), toJs(realm, endpoint.ip())) &&
                set(realm.name<"family">(), endpoint.isV6() ? realm.name<"IPv6">() : realm.name<"IPv4">()) &&
                set(realm.name<"port">(), toJs(realm, endpoint.port()));
}

EDDY_MODULE(ip, bind::function<&ipVersion>("ipVersion(text)"), bind::function<&canonicalIp>("canonicalIp(text)"));

}  // namespace eddy
