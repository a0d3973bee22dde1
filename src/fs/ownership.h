// Who closes a descriptor that the program does not.
#pragma once

#include <unordered_set>

#include "engine/bind.h"
#include "io/owned_fd.h"

namespace eddy::fs {

// The bare descriptors of a worker, which close when it ends. Elsewhere this keeps nothing.
class BareDescriptors final : public RealmState {
 public:
  explicit BareDescriptors(Realm& realm);
  ~BareDescriptors() override;

  void add(int fd);
  void remove(int fd);

 private:
  Realm& realm_;
  const double& isTracking_;
  std::unordered_set<int> open_;
};

}  // namespace eddy::fs
