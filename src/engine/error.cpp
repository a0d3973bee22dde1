#include "engine/error.h"

#include <uv.h>

#include <array>

namespace eddy {

Failure failure(Error::Kind kind, std::string_view code, std::string message) {
  Error error{.kind = kind, .message = std::move(message)};
  if (!code.empty()) error.properties.emplace_back("code", std::string(code));
  return Failure(std::move(error));
}

Failure failure(std::string_view code, std::string message) {
  return failure(Error::Kind::kError, code, std::move(message));
}

Failure typeError(std::string_view code, std::string message) {
  return failure(Error::Kind::kTypeError, code, std::move(message));
}

Failure rangeError(std::string_view code, std::string message) {
  return failure(Error::Kind::kRangeError, code, std::move(message));
}

Failure alreadyThrown() { return Failure(Error{.kind = Error::Kind::kThrown}); }

Failure notImplemented(std::string_view feature) {
  return failure("ERR_NOT_IMPLEMENTED", "Eddy does not implement " + std::string(feature));
}

// The forms without _r leak their answer for an unknown code.
std::string errorName(int status) {
  std::array<char, 64> name;
  return uv_err_name_r(status, name.data(), name.size());
}

std::string errorText(int status) {
  std::array<char, 128> text;
  return uv_strerror_r(status, text.data(), text.size());
}

Failure systemError(int status, const char* syscall) {
  const std::string code = errorName(status);
  return Failure(Error{.message = syscall + (" " + code),
                       .properties = {{"errno", status}, {"code", code}, {"syscall", syscall}},
                       .status = status});
}

Failure fileError(int status, const char* syscall, const char* path, const char* dest) {
  Failure failed = systemError(status, syscall);
  Error& error = failed.error();
  error.message = errorName(status) + ": " + errorText(status) + ", " + syscall;
  if (path) {
    error.message.append(" '").append(path).append("'");
    error.properties.emplace_back("path", path);
  }
  if (dest) {
    error.message.append(" -> '").append(dest).append("'");
    error.properties.emplace_back("dest", dest);
  }
  return failed;
}

}  // namespace eddy
