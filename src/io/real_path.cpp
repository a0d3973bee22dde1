#include "io/real_path.h"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>

namespace eddy {

RealPath findRealPath(std::string_view path, bool followLast) {
  constexpr int kMostLinks = 40;  // As in the kernel.
  RealPath found;
  std::string& done = found.path;
  const auto fail = [&](int status) {
    found.status = -status;
    found.obstacle = done;
  };
  std::array<char, PATH_MAX> buffer;
  if (!path.starts_with('/')) {
    if (getcwd(buffer.data(), buffer.size())) {
      done = buffer[1] == '\0' ? "" : buffer.data();
    } else {
      fail(errno);
    }
  }
  if (path.empty()) fail(ENOENT);
  std::string rest(path);
  for (size_t start = 0, links = 0; start < rest.size();) {
    const size_t end = std::min(rest.find('/', start), rest.size());
    const std::string_view part = std::string_view(rest).substr(start, end - start);
    const bool isLast = end == rest.size();
    start = end + 1;
    if (part.empty() || part == "." || part == "..") {
      if (found.status == 0 && !part.empty() && access((done + "/").c_str(), F_OK) != 0) fail(errno);
      if (part == ".." && !done.empty()) done.resize(done.rfind('/'));
      continue;
    }
    const size_t parentSize = done.size();
    done.append("/").append(part);
    if (found.status != 0 || (isLast && !followLast)) continue;
    const ssize_t size = readlink(done.c_str(), buffer.data(), buffer.size());
    if (size < 0) {
      if (errno != EINVAL) fail(errno);
    } else if (++links > kMostLinks) {
      fail(ELOOP);
    } else {
      done.resize(buffer[0] == '/' ? 0 : parentSize);
      rest.replace(0, end, buffer.data(), size);
      start = 0;
    }
  }
  if (found.status == 0 && rest.ends_with('/') && access((done + "/").c_str(), F_OK) != 0) fail(errno);
  if (done.empty()) done = "/";
  return found;
}

}  // namespace eddy
