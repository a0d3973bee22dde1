#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "engine/realm.h"

namespace eddy {

// A set of environment variables that several threads may share: the process's own, or a private copy.
class Variables {
 public:
  using Map = std::map<std::string, std::string>;

  static const std::shared_ptr<Variables>& ofProcess();
  explicit Variables(std::optional<Map> copy) : copy_(std::move(copy)) {}

  std::optional<std::string> get(const std::string& name);
  void set(const std::string& name, const std::string& value);
  void remove(const std::string& name);
  std::vector<std::pair<std::string, std::string>> entries();

 private:
  std::mutex mutex_;
  std::optional<Map> copy_;
};

// What `process.env` reads in this realm. A worker replaces `variables` before it starts.
struct Environment final : RealmState {
  explicit Environment(Realm&) {}

  std::shared_ptr<Variables> variables = Variables::ofProcess();
};

}  // namespace eddy
