// The doctor's side of summons.h.
#include <poll.h>
#include <sys/syscall.h>
#include <uv.h>

#include "doctor/summons.h"
#include "engine/bind.h"
#include "io/gate.h"
#include "io/owned_fd.h"

namespace eddy::doctor {
namespace {

constexpr int kPatienceMilliseconds = 5000;

bool isReadable(int fd) {
  pollfd watched{fd, POLLIN};
  return attempt([&] { return poll(&watched, 1, kPatienceMilliseconds); }) > 0;
}

// `threadId` is that of the thread named kThreadName.
Result<std::string> summon(int32_t pid, int32_t threadId) {
  EDDY_TRY(gate::admit(gate::Right::kInspector, "doctor"));
  int ticket = 0;
  uv_random(nullptr, nullptr, &ticket, sizeof ticket, 0, nullptr);
  const sockaddr_un address = socketFor(ticket);
  const OwnedFd listener(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (::bind(listener.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) < 0 ||
      listen(listener.get(), 8) < 0) {
    return systemError(-errno, "listen");
  }
  siginfo_t signal{};
  signal.si_code = SI_QUEUE;
  signal.si_value.sival_int = ticket;
  if (syscall(SYS_rt_tgsigqueueinfo, pid, threadId, kSummons, &signal) < 0) return systemError(-errno, "kill");
  while (isReadable(listener.get())) {
    const OwnedFd patient(accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC));
    if (peerOf(patient.get()).pid != pid) continue;
    std::string answer;
    std::array<char, 16 * 1024> buffer;
    while (isReadable(patient.get())) {
      const ssize_t size = attempt([&] { return read(patient.get(), buffer.data(), buffer.size()); });
      if (size <= 0) return answer;
      answer.append(buffer.data(), size);
    }
  }
  return std::string();
}

}  // namespace

EDDY_MODULE(examine, bind::function<&summon>("summon(pid, threadId)"),
            bind::value<[](Realm&) { return kThreadName; }>("threadName"));

}  // namespace eddy::doctor
