// The system's error and signal numbers, for lib/.
#include <uv.h>

#include <csignal>
#include <cstring>

#include "engine/bind.h"

namespace eddy {
namespace {

Error makeSystemError(int32_t status, const std::string& syscall) {
  return systemError(status, syscall.c_str()).error();
}

std::vector<std::tuple<int32_t, const char*, const char*>> errorTable() {
#define EDDY_ERROR_ROW(name, text) {UV_##name, #name, text},
  return {UV_ERRNO_MAP(EDDY_ERROR_ROW)};
#undef EDDY_ERROR_ROW
}

// Where two names share a number, the usual one comes first.
std::vector<std::tuple<std::string, int32_t>> signalTable() {
  std::vector<std::tuple<std::string, int32_t>> table;
  for (int32_t number = 1; number <= SIGSYS; number++) {
    if (number == SIGIO) table.emplace_back("SIGIO", number);  // The C library calls it POLL.
    table.emplace_back(std::string("SIG") + sigabbrev_np(number), number);
    if (number == SIGIOT) table.emplace_back("SIGIOT", number);
  }
  return table;
}

}  // namespace

EDDY_MODULE(system, bind::function<&errorName>("errorName(status)"), bind::function<&errorText>("errorText(status)"),
            bind::function<&makeSystemError>("systemError(status, syscall)"),
            bind::function<&errorTable>("errorTable()"), bind::function<&signalTable>("signalTable()"),
            bind::constant<UV_EOF>("kEndOfFile"));

}  // namespace eddy
