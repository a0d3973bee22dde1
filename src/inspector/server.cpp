#include "inspector/server.h"

#include <netdb.h>
#include <netinet/tcp.h>
#include <strings.h>
#include <sys/socket.h>

#include <cstdio>

#include "http/parser.h"
#include "io/descriptor.h"
#include "io/gate.h"
#include "net/endpoint.h"
#include "websocket/accept_key.h"
#include "websocket/frames.h"

namespace eddy::inspector {
namespace {

using Kind = Inbox::Letter::Kind;
using websocket::Opcode;

constexpr size_t kMostConnections = 256;
constexpr size_t kLongestMessage = 256 << 20;
constexpr time_t kHandshakeSeconds = 10;

struct Request {
  std::string target, host, key, rest;
};

// A name other than these could be one that a web page has pointed at this machine.
bool isTrustedHost(std::string_view header) {
  const bool isBracketed = header.starts_with('[');
  const std::string name(isBracketed ? header.substr(1, header.find(']') - 1) : header.substr(0, header.find(':')));
  const bool isPlain = header.find_first_of("\"\\ ") == std::string_view::npos;
  const bool isAddress = ipVersion(name) == (isBracketed ? 6 : 4) && !name.starts_with("0.") && name != "::";
  return isPlain && (header.empty() || isAddress || strcasecmp(name.c_str(), "localhost") == 0);
}

std::string response(std::string_view status, std::string_view body) {
  return "HTTP/1.0 " + std::string(status) +
         "\r\nContent-Type: application/json; charset=UTF-8\r\nCache-Control: no-cache\r\n" +
         "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + std::string(body);
}

std::string withHost(std::string text, const std::string& host) {
  constexpr std::string_view kMark = "$HOST";
  for (size_t at = text.find(kMark); at != std::string::npos; at = text.find(kMark, at + host.size())) {
    text.replace(at, kMark.size(), host);
  }
  return text;
}

}  // namespace

struct Server::Connection {
  std::string_view receive() {
    const ssize_t size = attempt([&] { return ::recv(socket.get(), buffer.data(), buffer.size(), 0); });
    return {buffer.data(), static_cast<size_t>(std::max<ssize_t>(size, 0))};
  }

  void send(std::string_view bytes) {
    const std::scoped_lock lock(writing);
    writeFully(socket.get(), asBytes(bytes));
  }

  void sendFrame(Opcode opcode, std::string_view payload) {
    std::vector<uint8_t> frame(websocket::kLongestHeader);
    frame.append_range(asBytes(payload));
    send(asText(frame).substr(websocket::sealFrame(frame, opcode, std::nullopt)));
  }

  void limitWait(time_t seconds) const {
    const timeval limit{seconds, 0};
    setsockopt(socket.get(), SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
  }

  std::optional<Request> readRequest() {
    using Event = http::Parser::Event;
    http::Parser parser(http::Parser::Kind::kRequests, {});
    for (std::string_view input = receive(); !input.empty(); input = receive()) {
      const Event event = parser.next(input);
      if (event == Event::kNeedMore) continue;
      if (event != Event::kHead || http::methodName(parser.head().method) != "GET") break;
      Request request{.target = std::string(parser.head().target), .rest = std::string(input)};
      parser.head().fields.forEach([&](http::Fields::Line line) {
        if (line.id == http::knownField("host"))
          request.host += (request.host.empty() ? "" : " ") + std::string(line.value);
        if (strcasecmp(std::string(line.name).c_str(), "sec-websocket-key") == 0) request.key = line.value;
      });
      return request;
    }
    return std::nullopt;
  }

  OwnedFd socket;
  std::mutex writing;
  std::atomic<bool> isOver = false;
  std::array<char, 64 * 1024> buffer;
};

Result<std::unique_ptr<Server>> Server::start(Settings settings, std::shared_ptr<Inbox> inbox) {
  EDDY_TRY(gate::admit(gate::Right::kInspector, "InspectorOpen"));
  const addrinfo wanted{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int status = getaddrinfo(settings.host.c_str(), std::to_string(settings.port).c_str(), &wanted, &found)) {
    return failure("", gai_strerror(status));
  }
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> addresses(found, freeaddrinfo);
  OwnedFd listener(socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const int on = 1;
  setsockopt(listener.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  setsockopt(listener.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  if (::bind(listener.get(), found->ai_addr, found->ai_addrlen) < 0 || ::listen(listener.get(), SOMAXCONN) < 0) {
    return failure("", errorText(-errno));
  }
  return std::make_unique<Server>(std::move(settings), std::move(inbox), std::move(listener));
}

Server::Server(Settings settings, std::shared_ptr<Inbox> inbox, OwnedFd listener)
    : settings_(std::move(settings)),
      inbox_(std::move(inbox)),
      listener_(std::move(listener)),
      acceptor_([this] { acceptAll(); }) {}

Server::~Server() {
  shutdown(listener_.get(), SHUT_RDWR);
  acceptor_.join();
  for (const auto& [connection, thread] : connections_) shutdown(connection->socket.get(), SHUT_RDWR);
  connections_.clear();
}

uint16_t Server::port() const {
  Endpoint local;
  socklen_t size = sizeof(sockaddr_in6);
  getsockname(listener_.get(), local.raw(), &size);
  return local.port();
}

void Server::acceptAll() {
  for (;;) {
    OwnedFd socket(attempt([this] { return accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC); }));
    if (socket.get() == -EINVAL) return;  // The listener has been shut down.
    if (!socket) uv_sleep(100);           // Out of descriptors, most likely.
    connections_.remove_if([](const auto& entry) { return entry.first->isOver.load(); });
    if (!socket || connections_.size() >= kMostConnections) continue;
    auto connection = std::make_shared<Connection>(std::move(socket));
    connections_.emplace_back(connection, [this, connection] {
      serve(connection);
      shutdown(connection->socket.get(), SHUT_RDWR);
      connection->isOver = true;
    });
  }
}

void Server::serve(const std::shared_ptr<Connection>& connection) const {
  connection->limitWait(kHandshakeSeconds);
  const std::optional<Request> request = connection->readRequest();
  if (!request) return;
  const std::string refusal = response("400 Bad Request", "WebSockets request was expected\r\n");
  if (!isTrustedHost(request->host)) return connection->send(refusal);
  const std::string_view target = std::string_view(request->target).substr(0, request->target.find('?'));
  if (target == settings_.path && !request->key.empty()) {
    connection->send(
        "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: " +
        websocket::acceptKey(request->key) + "\r\n\r\n");
    connection->limitWait(0);
    return relay(connection, request->rest);
  }
  const bool wantsList = target == "/json" || target == "/json/" || target == "/json/list";
  if (!wantsList && target != "/json/version") return connection->send(refusal);
  if (settings_.targets.empty()) return connection->send(response("404 Not Found", ""));
  const std::string host = request->host.empty() ? settings_.host + ":" + std::to_string(port()) : request->host;
  connection->send(response("200 OK", wantsList ? withHost(settings_.targets, host) : settings_.version));
}

void Server::relay(const std::shared_ptr<Connection>& connection, std::string_view early) const {
  using Event = websocket::MessageReader::Event;
  const uint64_t id = Inbox::newSessionId();
  std::fputs("Debugger attached.\n", stderr);
  inbox_->post({Kind::kOpen, id, "",
                [connection](const std::string& text) { connection->sendFrame(Opcode::kText, text); }, true});
  websocket::MessageReader reader(websocket::MessageReader::Role::kServer, kLongestMessage, false);
  for (std::string_view input = early;;) {
    const Event event = reader.next(input);
    if (event == Event::kNeedMore) input = connection->receive();
    if (event == Event::kError || (event == Event::kNeedMore && input.empty())) break;
    if (event != Event::kMessage) continue;
    const auto [opcode, isCompressed, payload] = reader.message();
    if (opcode == Opcode::kText) inbox_->post({Kind::kMessage, id, std::string(payload)});
    if (opcode == Opcode::kPing) connection->sendFrame(Opcode::kPong, payload);
    if (opcode != Opcode::kClose) continue;
    connection->sendFrame(Opcode::kClose, payload);
    break;
  }
  inbox_->post({Kind::kClose, id});
}

}  // namespace eddy::inspector
