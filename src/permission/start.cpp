#include "permission/start.h"

#include <sys/stat.h>

#include <ranges>

#include "io/enforcement.h"
#include "io/landlock.h"
#include "io/real_path.h"
#include "io/ring.h"

namespace eddy::permission {
namespace {

using gate::Right;
using gate::Rules;
using enum OptionSpec::Kind;

std::span<const std::string> valuesOf(const Options& options, std::string_view name) {
  const auto found = options.values.find(name);
  return found == options.values.end() ? std::span<const std::string>() : found->second;
}

Result<void> grantHosts(Rules& rules, std::string_view list) {
  for (const auto each : std::views::split(list, ',')) {
    const std::string_view item(each);
    if (item.starts_with('/') || item.starts_with("./")) {
      rules.sockets.insert(gate::resolveSocket(item));
    } else if (item.starts_with('@')) {
      rules.sockets.emplace(item);
    } else if (const auto host = gate::HostGrant::parse(item)) {
      rules.hosts.push_back(*host);
    } else {
      return failure("", "--allow-net takes HOST[:PORT] or a socket's path, not '" + std::string(item) + "'");
    }
  }
  return {};
}

Result<void> grant(Rules& rules, Right right, const std::string& value) {
  const bool takesPath = right == Right::kRead || right == Right::kWrite;
  if (takesPath && value.empty()) return failure("", std::string(gate::namesOf(right).flag) + " needs a path");
  if (value.empty() || value == "*" || (takesPath && gate::resolveGrant(value).path == "/")) {
    rules.whole.set(std::to_underlying(right));
  } else if (takesPath) {
    rules.pathsFor(right).push_back(gate::resolveGrant(value));
  } else {
    return grantHosts(rules, value);
  }
  return {};
}

// The files that the command line names need no flag of their own.
void grantNamedFiles(Rules& rules, const Options& options) {
  const auto grantFile = [&](const std::string& path) {
    struct stat status{};
    const bool isFile = stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
    if (isFile) rules.readable.push_back({findRealPath(path).path});
    return isFile;
  };
  if (!options.arguments.empty() && !options.has("--eval")) {
    const std::string& script = options.arguments.front();
    if (!grantFile(script)) grantFile(script + ".js");
  }
  for (const char* name : {"--require", "--import", "--openssl-config"}) {
    for (const std::string& path : valuesOf(options, name)) grantFile(path);
  }
}

void listManifests(Rules& rules) {
  for (const gate::PathGrant& grant : rules.readable) {
    for (size_t slash = 0; slash != std::string::npos; slash = grant.path.find('/', slash + 1)) {
      rules.manifests.insert(grant.path.substr(0, slash) + "/package.json");
    }
  }
}

}  // namespace

Result<void> start(const Options& options) {
  const bool isWanted = options.has("--permission");
  Rules rules;
  for (uint8_t i = 0; i < std::to_underlying(Right::kCount); i++) {
    const char* flag = gate::namesOf(Right{i}).flag;
    if (!isWanted && options.has(flag)) return failure("", std::string("--permission is required for ") + flag);
    for (const std::string& value : valuesOf(options, flag)) EDDY_TRY(grant(rules, Right{i}, value));
  }
  if (!isWanted) return {};
  grantNamedFiles(rules, options);
  listManifests(rules);
  // Only the kernel holds an addon, so then it must know the rules exactly.
  const auto fit = rules.allowsAll(Right::kAddon) ? landlock::Fit::kNarrow : landlock::Fit::kWide;
  Ring::forbid();
  gate::enforce(std::move(rules));
  if (!landlock::enter(landlock::makeRuleset(fit))) return fileError(-errno, "landlock_restrict_self");
  return {};
}

EDDY_OPTIONS({"--permission", kSwitch, "deny files, network, processes, workers and addons, unless allowed below"},
             {"--allow-fs-read", kValue, "allow reading there, or anywhere with *", "PATH", "--allow-read"},
             {"--allow-fs-write", kValue, "allow writing there, or anywhere with *", "PATH", "--allow-write"},
             {"--allow-net", kOptionalValue, "allow the network, or only these hosts", "HOST[:PORT],..."},
             {"--allow-child-process", kSwitch, "allow starting programs"},
             {"--allow-worker", kSwitch, "allow worker threads"}, {"--allow-addons", kSwitch, "allow native addons"},
             {"--allow-inspector", kSwitch, "allow the inspector"}, {"--allow-wasi"});

}  // namespace eddy::permission
