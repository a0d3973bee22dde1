#include "io/descriptor_stream.h"

namespace eddy {
namespace {

class Terminal final : public UvHandle<uv_tty_t, DescriptorStream> {
 public:
  EDDY_CLASS(Terminal, DescriptorStream);

  explicit Terminal(Realm& realm) : UvHandle(realm, "TTYWRAP") { useStream(uv()); }

  // uv_tty_init undoes its own work when it fails, so the object can simply be freed.
  static Result<std::unique_ptr<Terminal>> open(Realm& realm, int32_t fd) {
    auto terminal = std::make_unique<Terminal>(realm);
    const int status = uv_tty_init(terminal->loop().uv(), terminal->uv(), fd, 0);
    if (status < 0) return systemError(status, "uv_tty_init");
    return terminal;
  }

  int32_t setRawMode(bool raw) { return uv_tty_set_mode(uv(), raw ? UV_TTY_MODE_RAW : UV_TTY_MODE_NORMAL); }

  std::tuple<int32_t, int32_t, int32_t> windowSize() {
    int columns = 0;
    int rows = 0;
    const int status = uv_tty_get_winsize(uv(), &columns, &rows);
    return {status, columns, rows};
  }
};

constexpr bind::Member kTerminal[] = {
    bind::factory<&Terminal::open>("(fd)"),
    bind::method<&Terminal::setRawMode>("setRawMode(raw)"),
    bind::method<&Terminal::windowSize>("windowSize()"),
};

}  // namespace

EDDY_MODULE(terminal, bind::type<Terminal>(kTerminal));

}  // namespace eddy
