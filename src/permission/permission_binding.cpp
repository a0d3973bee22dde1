// What stands behind process.permission.
#include "fs/convert.h"
#include "io/enforcement.h"
#include "io/real_path.h"
#include "loop/callback_scope.h"

namespace eddy::permission {
namespace {

using gate::Right;
using gate::Rules;
using OnDenial =
    bind::Callback<"onDenial(scope, permission, resource)", void(const char*, const char*, std::string_view)>;

std::optional<Right> rightFor(std::string_view scope) {
  for (uint8_t i = 0; i < std::to_underlying(Right::kCount); i++) {
    if (gate::namesOf(Right{i}).scope == scope) return Right{i};
  }
  return std::nullopt;
}

bool takesPath(Right right) { return right == Right::kRead || right == Right::kWrite; }

void publish(Realm& realm, Right right, std::string_view resource) {
  OnDenial::callHook(realm, gate::namesOf(right).scope, gate::namesOf(right).permission, resource);
}

bool allows(const Rules& rules, Right right, const std::string& resource) {
  if (rules.allowsAll(right)) return true;
  if (resource.empty() || resource.contains('\0')) return false;
  if (takesPath(right)) return rules.allowsPath(right, findRealPath(resource).path);
  if (right != Right::kNetwork) return false;
  const std::optional<gate::HostGrant> host = gate::HostGrant::parse(resource);
  return host ? rules.allowsHost(*host) : rules.sockets.contains(gate::resolveSocket(resource));
}

bool has(Realm& realm, std::string_view scope, const fs::Path& resource) {
  const std::optional<Right> right = rightFor(scope);
  if (!right) return false;
  bool isAllowed = true;
  gate::readRules([&](const Rules& rules) { isAllowed = allows(rules, *right, resource); });
  if (!isAllowed) publish(realm, *right, resource);
  return isAllowed;
}

// An empty resource stands for the whole scope.
void drop(std::string_view scope, const fs::Path& resource) {
  const std::optional<Right> right = rightFor(scope);
  if (!right) return;
  const bool isWhole = resource.empty() || resource == "*" || (!takesPath(*right) && right != Right::kNetwork);
  gate::shrinkRules([&](Rules& rules) {
    if (isWhole) rules.whole.reset(std::to_underlying(*right));
    if (takesPath(*right)) {
      const gate::PathGrant path = gate::resolveGrant(resource);
      std::erase_if(rules.pathsFor(*right), [&](const auto& grant) { return isWhole || grant == path; });
    } else if (right == Right::kNetwork) {
      const std::optional<gate::HostGrant> host = gate::HostGrant::parse(resource);
      const std::string socket = resource.starts_with('@') ? std::string(resource) : gate::resolveSocket(resource);
      std::erase_if(rules.hosts, [&](const auto& grant) { return isWhole || grant == host; });
      std::erase_if(rules.sockets, [&](const auto& grant) { return isWhole || grant == socket; });
    }
  });
}

// The flags that give another Eddy the rights that this one has now.
std::vector<std::string> presentFlags() {
  std::vector<std::string> flags;
  gate::readRules([&](const Rules& rules) {
    flags.emplace_back("--permission");
    const auto add = [&](Right right, const std::string& value) {
      flags.push_back(gate::namesOf(right).flag + (value.empty() ? "" : '=' + value));
    };
    for (uint8_t i = 0; i < std::to_underlying(Right::kCount); i++) {
      if (rules.whole[i]) add(Right{i}, takesPath(Right{i}) ? "*" : "");
    }
    for (const auto& grant : rules.readable) add(Right::kRead, grant.path + (grant.isPrefix ? "*" : ""));
    for (const auto& grant : rules.writable) add(Right::kWrite, grant.path + (grant.isPrefix ? "*" : ""));
    for (const auto& socket : rules.sockets) add(Right::kNetwork, socket);
    for (const auto& [host, port] : rules.hosts) {
      add(Right::kNetwork, (host.contains(':') ? '[' + host + ']' : host) + (port ? ':' + std::to_string(*port) : ""));
    }
  });
  return flags;
}

// A refusal may happen on any thread, in the middle of anything. The main thread hears of it soon after.
void publishDenials(Loop& loop) {
  static Loop& main = loop;
  static const std::shared_ptr<Mailbox>& mailbox = *new std::shared_ptr(loop.mailbox());
  gate::observeDenials([](Right right, std::string_view resource) {
    mailbox->post([right, resource = std::string(resource)] {
      if (const CallbackScope scope{main}) publish(main.realm(), right, resource);
    });
  });
}

}  // namespace

EDDY_MODULE(permission, bind::function<&gate::isEnforcing>("isEnforcing()"),
            bind::function<&has>("has(scope, resource)"), bind::function<&drop>("drop(scope, resource)"),
            bind::function<&presentFlags>("presentFlags()"), bind::function<&publishDenials>("publishDenials()"),
            OnDenial::hook());

}  // namespace eddy::permission
