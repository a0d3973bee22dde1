// What the permission model has granted. Only text is compared here: paths come in already resolved.
#pragma once

#include <bitset>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "io/gate.h"

namespace eddy::gate {

struct PathGrant {
  bool covers(std::string_view realPath) const;
  bool operator==(const PathGrant&) const = default;

  std::string path;       // It and all that is beneath it.
  bool isPrefix = false;  // Instead, every path that starts with these characters.
};

struct HostGrant {
  // "name", "name:80", "*.name", "[::1]:80" or "::1". An IP address comes out in its usual spelling.
  static std::optional<HostGrant> parse(std::string_view text);
  bool coversHost(std::string_view other) const;
  bool operator==(const HostGrant&) const = default;

  std::string host;
  std::optional<uint16_t> port;
};

struct Rules {
  bool allowsAll(Right right) const { return whole[std::to_underlying(right)]; }
  bool allowsPath(Right right, std::string_view realPath) const;
  // Without a port, this asks whether the name may be looked up.
  bool allowsHost(const HostGrant& wanted) const;
  std::vector<PathGrant>& pathsFor(Right right) { return right == Right::kRead ? readable : writable; }

  std::bitset<std::to_underlying(Right::kCount)> whole;
  std::vector<PathGrant> readable;
  std::vector<PathGrant> writable;
  std::vector<HostGrant> hosts;
  std::set<std::string, std::less<>> sockets;  // Real paths, or "@name" for an abstract socket.
  // The granted names that the system's resolver has answered with each address.
  std::map<std::string, std::set<std::string>, std::less<>> namesByAddress;
  // The package.json files above what is readable, which tell the module loader how to read it.
  std::set<std::string, std::less<>> manifests;
};

}  // namespace eddy::gate
