// Lets debuggers attach over WebSocket. It has threads of its own, since the program's may be paused.
#pragma once

#include <list>
#include <thread>

#include "inspector/inbox.h"
#include "io/owned_fd.h"

namespace eddy::inspector {

class Server {
 public:
  struct Settings {
    std::string host;
    uint16_t port = 0;
    std::string path;     // Unguessable, so that a web page cannot attach.
    std::string version;  // The body of /json/version.
    std::string targets;  // The body of /json/list, with "$HOST" where the address goes. Empty to hide it.
    EDDY_RECORD(host, port, path, version, targets)
  };

  static Result<std::unique_ptr<Server>> start(Settings settings, std::shared_ptr<Inbox> inbox);

  Server(Settings settings, std::shared_ptr<Inbox> inbox, OwnedFd listener);
  // Ends every connection, and waits for its thread.
  ~Server();
  Server(Server&&) = delete;

  uint16_t port() const;

 private:
  struct Connection;

  void acceptAll();
  void serve(const std::shared_ptr<Connection>& connection) const;
  void relay(const std::shared_ptr<Connection>& connection, std::string_view early) const;

  Settings settings_;
  std::shared_ptr<Inbox> inbox_;
  OwnedFd listener_;
  std::list<std::pair<std::shared_ptr<Connection>, std::jthread>> connections_;
  std::jthread acceptor_;
};

}  // namespace eddy::inspector
