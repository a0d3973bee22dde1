// How `eddy doctor PID` reaches a process that was started with no flag.
//
// Every Eddy process has one thread that sleeps until it gets kSummons. The doctor finds that thread by
// name, so it never signals a process that is not Eddy, and the kernel lets only the same user signal.
// The signal carries a number that names the doctor's socket. The process connects and writes JSON.
#pragma once

#include <sys/socket.h>
#include <sys/un.h>

#include <csignal>
#include <cstdio>

#include "engine/realm.h"

namespace eddy::doctor {

inline constexpr const char* kThreadName = "eddy-doctor";
inline const int kSummons = SIGRTMAX - 2;

// For the main realm. It also makes SIGUSR1 open the inspector.
void answerSummons(Realm& realm);

inline sockaddr_un socketFor(int ticket) {
  sockaddr_un address{.sun_family = AF_UNIX};
  std::snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "eddy-doctor-%d", ticket);
  return address;
}

inline ucred peerOf(int socket) {
  ucred peer{.pid = -1, .uid = static_cast<uid_t>(-1)};
  socklen_t size = sizeof peer;
  getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size);
  return peer;
}

}  // namespace eddy::doctor
