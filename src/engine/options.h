// Command-line options. Each area declares its own with EDDY_OPTIONS, and the linker gathers them into
// the one table that the parser and --help read. So an option exists only if something implements it.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace eddy {

struct OptionSpec {
  enum class Kind { kSwitch, kValue, kOptionalValue };

  const char* name;  // "--require"
  Kind kind = Kind::kSwitch;
  const char* help = nullptr;       // Without it, the option is left out of --help.
  const char* valueName = nullptr;  // "MODULE"
  const char* alias = nullptr;      // "-r"
  bool commandLineOnly = false;     // Refused in NODE_OPTIONS.
};

std::vector<const OptionSpec*> allOptions();

struct Options {
  bool has(std::string_view name) const { return values.contains(name); }
  // The last value given, or null.
  const std::string* last(std::string_view name) const;

  std::map<std::string, std::vector<std::string>, std::less<>> values;  // A switch has the value "".
  std::vector<std::string> engineFlags;
  std::vector<std::string> execArgv;
  std::vector<std::string> arguments;  // The script and what follows it.
  std::string argv0;
};

}  // namespace eddy

#define EDDY_OPTIONS(...)                                           \
  static constexpr eddy::OptionSpec kOptionRows[] = {__VA_ARGS__};  \
  [[gnu::used, gnu::retain, gnu::section("eddy_options")]] alignas( \
      void*) static constexpr std::span<const eddy::OptionSpec> kOptionTable = kOptionRows
