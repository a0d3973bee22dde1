// Starts a program without copying this process's page tables. Linux only, and free of V8.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "io/owned_fd.h"

namespace eddy {

struct Command {
  // In `stdio`, beside descriptors of this process to inherit.
  static constexpr int32_t kIgnore = -1;
  static constexpr int32_t kPipe = -2;

  std::string file;  // Without a slash, it is sought on the PATH of `environment`.
  std::vector<std::string> arguments;
  std::vector<std::string> environment;
  std::string directory;  // Empty for the current one.
  std::vector<int32_t> stdio;
  std::optional<uint32_t> uid;
  std::optional<uint32_t> gid;
  bool detached = false;
};

struct Ending {
  int32_t code = 0;
  int32_t signal = 0;
};

// A running child. While this exists, the reaper of orphans leaves it alone.
class Child {
 public:
  Child() = default;
  Child(Child&&) = delete;
  ~Child();

  // Returns 0 or a negative errno. `pipes` gets our end of each kPipe, if those could be made.
  int32_t launch(const Command& command, std::vector<OwnedFd>& pipes);

  pid_t pid() const { return pid_; }
  // Readable once the child has ended.
  int descriptor() const { return pidfd_.get(); }
  int32_t kill(int32_t signal) const;
  // Blocks until it has ended.
  Ending reap();

  // For PID 1: reaps the ended processes that Eddy did not start. False if it must try again, as one
  // that Eddy did start stood in the way.
  static bool reapOrphans();

 private:
  void disown();

  pid_t pid_ = 0;
  OwnedFd pidfd_;
  bool isReaped_ = true;
};

}  // namespace eddy
