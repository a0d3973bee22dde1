#include "cli/parse.h"

#include <algorithm>

#include "cli/node_flags.h"

namespace eddy {
namespace {

using Words = std::span<const std::string>;
using enum OptionSpec::Kind;

// "--no-x" for "--x", and the other way round.
std::string opposite(std::string_view name) {
  if (!name.starts_with("--")) return "";
  return name.starts_with("--no-") ? "--" + std::string(name.substr(5)) : "--no-" + std::string(name.substr(2));
}

bool isLacking(std::string_view name) {
  if (name.starts_with("--experimental-wasm-") || name == "--allow-natives-syntax") return false;  // V8's.
  return std::ranges::any_of(kLackingFlags, [&](std::string_view flag) {
    return flag.ends_with('*') ? name.starts_with(flag.substr(0, flag.size() - 1)) : name == flag;
  });
}

class Parser {
 public:
  explicit Parser(Options& options) : options_(options) {}

  // Returns the words after the options.
  Result<Words> read(Words words, bool isEnvironment) {
    rest_ = words;
    isEnvironment_ = isEnvironment;
    while (!rest_.empty() && rest_[0].starts_with('-') && rest_[0] != "-" && rest_[0] != "--") {
      EDDY_TRY(readOption(take()));
    }
    if (isEnvironment && !rest_.empty() && rest_[0] == "--") return notAllowed("--");
    return rest_;
  }

 private:
  static Failure notAllowed(const std::string& flag) { return failure("", flag + " is not allowed in NODE_OPTIONS"); }

  const std::string& take() { return std::exchange(rest_, rest_.subspan(1)).front(); }
  bool isValueNext() const { return !rest_.empty() && !rest_[0].starts_with('-'); }

  const OptionSpec* find(std::string_view name) const {
    const auto row = std::ranges::find_if(
        table_, [&](const OptionSpec* spec) { return name == spec->name || (spec->alias && name == spec->alias); });
    return row == table_.end() ? nullptr : *row;
  }

  Result<void> readOption(const std::string& word) {
    const size_t equals = word.starts_with("--") ? word.find('=') : std::string::npos;
    const std::string typed = word.substr(0, equals == std::string::npos ? equals : equals + 1);
    std::string name = word == "-pe" ? "--print" : word.substr(0, equals);
    std::ranges::replace(name, '_', '-');
    const OptionSpec* spec = find(name);
    if (!spec) return readUndeclared(word, name, typed);
    if (isEnvironment_ && spec->commandLineOnly) return notAllowed(typed);

    if (spec->kind == kSwitch) {
      options_.values.erase(opposite(spec->name));
      options_.values[spec->name].emplace_back();
      const bool hasCode = equals != std::string::npos || word == "-pe" || isValueNext();
      if (spec->name != std::string_view("--print") || !hasCode) return {};
      spec = find("--eval");
    }
    std::string value = equals != std::string::npos ? word.substr(equals + 1) : "";
    if (equals == std::string::npos && spec->kind == kValue && isValueNext()) {
      value = take();
      if (value.starts_with("\\-")) value.erase(0, 1);
    } else if (value.empty() && (spec->kind == kValue || equals != std::string::npos)) {
      return failure("", typed + " requires an argument");
    }
    options_.values[spec->name].push_back(std::move(value));
    return {};
  }

  Result<void> readUndeclared(const std::string& word, const std::string& name, const std::string& typed) {
    if (const OptionSpec* negated = find(opposite(name))) {
      if (negated->kind == kValue) {
        return failure("", typed + " is an invalid negation because it is not a boolean option");
      }
      options_.values.erase(negated->name);
      return {};
    }
    if (std::ranges::contains(kHarmlessFlags, name)) return {};
    if (isLacking(name)) return failure("", "bad option: " + word + " (Eddy does not implement it)");
    if (name.starts_with("--no-") && isLacking(opposite(name))) return {};
    if (isEnvironment_ && !std::ranges::contains(kEnvironmentEngineFlags, name)) return notAllowed(typed);
    options_.engineFlags.push_back(word);
    return {};
  }

  std::vector<const OptionSpec*> table_ = allOptions();
  Options& options_;
  Words rest_;
  bool isEnvironment_ = false;
};

Result<void> checkAgreement(const Options& options) {
  using Pair = std::pair<const char*, const char*>;
  for (const auto& [first, second] : {Pair{"--check", "--eval"}, Pair{"--watch", "--check"}, Pair{"--watch", "--eval"},
                                      Pair{"--watch", "--interactive"}, Pair{"--tls-min-v1.3", "--tls-max-v1.2"}}) {
    if (options.has(first) && options.has(second)) {
      return failure("", std::string("either ") + first + " or " + second + " can be used, not both");
    }
  }
  const auto checkChoice = [&](const char* name, std::initializer_list<std::string_view> choices) -> Result<void> {
    const std::string* value = options.last(name);
    if (!value || std::ranges::contains(choices, *value)) return {};
    return failure("", std::string("invalid value for ") + name);
  };
  std::string faults;
  for (const char* name : {"--secure-heap", "--secure-heap-min"}) {
    const std::string* value = options.last(name);
    const uint64_t size = value ? std::strtoull(value->c_str(), nullptr, 10) : 0;
    if (size > 0 && !std::has_single_bit(size))
      faults.append(faults.empty() ? "" : "; ").append(name).append(" must be a power of 2");
  }
  if (!faults.empty()) return failure("", faults);
  EDDY_TRY(checkChoice("--input-type", {"commonjs", "module", "commonjs-typescript", "module-typescript"}));
  EDDY_TRY(checkChoice("--disable-proto", {"delete", "throw"}));
  EDDY_TRY(checkChoice("--trace-require-module", {"all", "no-node-modules"}));
  return checkChoice("--unhandled-rejections", {"throw", "strict", "warn", "warn-with-error-code", "none"});
}

}  // namespace

Result<std::vector<std::string>> splitNodeOptions(std::string_view text) {
  std::vector<std::string> words;
  bool isQuoted = false;
  bool isInWord = false;
  for (size_t i = 0; i < text.size(); i++) {
    if (text[i] == '"') {
      isQuoted = !isQuoted;
    } else if (!isQuoted && std::string_view(" \t\r\n").contains(text[i])) {
      isInWord = false;
    } else {
      if (isQuoted && text[i] == '\\') i++;
      if (i == text.size()) {
        return failure("", "invalid value for NODE_OPTIONS (invalid escape)");
      }
      if (!std::exchange(isInWord, true)) words.emplace_back();
      words.back() += text[i];
    }
  }
  if (isQuoted) return failure("", "invalid value for NODE_OPTIONS (unterminated string)");
  return words;
}

Result<Options> parseCommandLine(Words words, std::string_view nodeOptions) {
  Options options;
  Parser parser(options);
  const Result<std::vector<std::string>> inherited = splitNodeOptions(nodeOptions);
  EDDY_TRY(inherited);
  EDDY_TRY(parser.read(*inherited, true));
  const Result<Words> rest = parser.read(words, false);
  EDDY_TRY(rest);
  options.execArgv.assign_range(words.first(words.size() - rest->size()));
  // It names a descriptor of this process, which a child must not be told of.
  std::erase_if(options.execArgv, [](const std::string& word) { return word.starts_with("--report-files="); });
  options.arguments.assign_range(rest->subspan(!rest->empty() && rest->front() == "--" ? 1 : 0));
  if (options.has("--watch-path")) options.values["--watch"].emplace_back();
  EDDY_TRY(checkAgreement(options));
  return options;
}

std::vector<std::string> flagsAllowedInEnvironment() {
  std::vector<std::string> flags;
  for (const OptionSpec* spec : allOptions()) {
    for (const char* name : {spec->name, spec->alias}) {
      if (!name || spec->commandLineOnly) continue;
      flags.emplace_back(name);
      if (spec->kind != kValue && name[1] == '-') flags.push_back(opposite(name));
    }
  }
  for (const std::string_view flag : kHarmlessFlags) flags.emplace_back(flag);
  for (const std::string_view flag : kEnvironmentEngineFlags) flags.emplace_back(flag);
  return flags;
}

}  // namespace eddy
