// The gate that every path, address and spawn passes before the system sees it. It allows everything
// until the permission model gives it rules. Any thread may ask. To act on a path, use path_gate.h.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "engine/error.h"

namespace eddy::gate {

enum class Right : uint8_t { kRead, kWrite, kNetwork, kSpawn, kWorker, kAddon, kInspector, kWasi, kCount };

bool isEnforcing();

// `resource` is a path, "ip:port", a host name to look up, or a program. The caller then acts on those same bytes.
Result<void> admit(Right right, std::string_view resource);
// A name that starts with NUL is abstract. To bind any other is also to make a file.
Result<void> admitSocketPath(std::string_view path, bool binds);
// For what is harmless if any host at all may be reached, such as the port that a datagram is sent from.
Result<void> admitSomeNetwork();
// To change a file's mode, owner or times, its descriptor must be open for writing.
Result<void> admitChange(int fd);
// Other programs follow a link with rights of their own, so making one takes every right to files.
Result<void> admitSymlink();

// The system's resolver gave these addresses for an admitted name: they may be reached as that name may.
void noteAddresses(std::string_view name, std::span<const std::string> addresses);

}  // namespace eddy::gate
