// Errors as values. Free of V8, so that any thread and any unit test can make them.
#pragma once

#include <cstdint>
#include <expected>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace eddy {

struct Error {
  // kThrown stands for an exception that JavaScript has already raised.
  enum class Kind : uint8_t { kError, kTypeError, kRangeError, kSyntaxError, kThrown };
  using Property = std::pair<const char*, std::variant<std::string, int32_t, std::vector<std::string>>>;

  Kind kind = Kind::kError;
  std::string message;
  std::vector<Property> properties;  // Set on the JavaScript error, in this order.
  int32_t status = 0;                // A negative errno, if the system failed.
};

template <class T>
using Result = std::expected<T, Error>;
using Failure = std::unexpected<Error>;

// An empty code is left out.
Failure failure(Error::Kind kind, std::string_view code, std::string message);
Failure failure(std::string_view code, std::string message);
Failure typeError(std::string_view code, std::string message);
Failure rangeError(std::string_view code, std::string message);
Failure alreadyThrown();
Failure notImplemented(std::string_view feature);

// `status` is a negative errno or libuv code. "read ECONNRESET"
Failure systemError(int status, const char* syscall);
// "ENOENT: no such file or directory, rename 'a' -> 'b'"
Failure fileError(int status, const char* syscall, const char* path = nullptr, const char* dest = nullptr);

// "ENOENT" and "no such file or directory".
std::string errorName(int status);
std::string errorText(int status);

}  // namespace eddy

// Returns a failed Result's error from the enclosing function.
#define EDDY_TRY(expression)                                                               \
  do {                                                                                     \
    if (auto tried = (expression); !tried) return eddy::Failure(std::move(tried).error()); \
  } while (false)
