#include "io/rules.h"

#include <arpa/inet.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace eddy::gate {
namespace {

std::optional<std::string> usualAddress(const std::string& text) {
  std::array<char, INET6_ADDRSTRLEN> usual{};
  in6_addr address{};
  const int family = text.contains(':') ? AF_INET6 : AF_INET;
  if (inet_pton(family, text.c_str(), &address) != 1) return std::nullopt;
  const bool isMapped = family == AF_INET6 && IN6_IS_ADDR_V4MAPPED(&address);
  const std::string result =
      inet_ntop(isMapped ? AF_INET : family, &address.s6_addr[isMapped ? 12 : 0], usual.data(), usual.size());
  return result == "::" ? "0.0.0.0" : result;  // A server with no host takes whichever the system has.
}

bool isNameCharacter(unsigned char each) { return std::isalnum(each) || each == '-' || each == '_' || each == '.'; }

}  // namespace

bool PathGrant::covers(std::string_view realPath) const {
  if (!realPath.starts_with(path)) return false;
  return isPrefix || path == "/" || realPath.size() == path.size() || realPath[path.size()] == '/';
}

std::optional<HostGrant> HostGrant::parse(std::string_view text) {
  HostGrant grant;
  const size_t colon = text.rfind(':');
  if (colon != std::string_view::npos && colon > 0 && (text[colon - 1] == ']' || text.find(':') == colon)) {
    const auto [end, error] = std::from_chars(text.data() + colon + 1, text.data() + text.size(), grant.port.emplace());
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    text = text.substr(0, colon);
  }
  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  if (text.contains('\0')) return std::nullopt;
  if (auto address = usualAddress(std::string(text.substr(0, text.contains(':') ? text.find('%') : text.size())))) {
    grant.host = *std::move(address);
    return grant;
  }
  if (text.ends_with('.')) text.remove_suffix(1);
  const std::string_view name = text.starts_with("*.") ? text.substr(2) : text;
  if (name.empty() || !std::ranges::all_of(name, isNameCharacter)) return std::nullopt;
  for (const unsigned char each : text) grant.host += static_cast<char>(std::tolower(each));
  return grant;
}

bool HostGrant::coversHost(std::string_view other) const {
  if (!host.starts_with("*.")) return host == other;
  return other.ends_with(std::string_view(host).substr(1)) && !usualAddress(std::string(other));
}

bool Rules::allowsPath(Right right, std::string_view realPath) const {
  const auto covers = [&](const PathGrant& grant) { return grant.covers(realPath); };
  return allowsAll(right) || std::ranges::any_of(right == Right::kRead ? readable : writable, covers);
}

bool Rules::allowsHost(const HostGrant& wanted) const {
  if (allowsAll(Right::kNetwork)) return true;
  const auto known = namesByAddress.find(wanted.host);
  return std::ranges::any_of(hosts, [&](const HostGrant& grant) {
    if (grant.port && wanted.port && grant.port != wanted.port) return false;
    const auto covers = [&](const std::string& name) { return grant.coversHost(name); };
    return covers(wanted.host) || (known != namesByAddress.end() && std::ranges::any_of(known->second, covers));
  });
}

}  // namespace eddy::gate
