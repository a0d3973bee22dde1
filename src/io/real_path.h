#pragma once

#include <string>
#include <string_view>

namespace eddy {

struct RealPath {
  // Absolute, with no link, "." or "..". From a part that cannot be reached on, the rest is joined as text.
  std::string path;
  int status = 0;        // Why a part could not be reached, as a negative errno.
  std::string obstacle;  // The path up to that part.
};

// Follows the symbolic links in a path, the last one only if asked. It asks no permission: it serves the gate.
RealPath findRealPath(std::string_view path, bool followLast = true);

}  // namespace eddy
