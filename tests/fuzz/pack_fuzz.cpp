// Sources: modules/code_pack.cpp modules/paths.cpp
// A damaged pack gives each item whole or not at all, and can be written again. The input is the damage.
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <string>

#include "fuzz.h"
#include "modules/code_pack.h"

void fuzz(std::string_view input) {
  using eddy::modules::CodePack;
  static constexpr const char* kPath = "fuzzed.eddy-pack";
  static constexpr std::array<CodePack::Item, 3> kItems{{{1, "one"}, {2, "the second"}, {3, "and a third item"}}};
  unlink(kPath);
  require(CodePack(kPath).write(kItems, 0));

  const int fd = open(kPath, O_WRONLY | O_CLOEXEC);
  if (const uint8_t size = takeByte(input)) require(ftruncate(fd, size) == 0);
  const uint8_t offset = takeByte(input);
  require(pwrite(fd, input.data(), input.size(), offset) == std::ssize(input));
  close(fd);

  CodePack pack(kPath);
  for (const auto& [key, bytes] : kItems) {
    const std::string_view found = pack.read(key);
    require(found.empty() || found == bytes);
  }
  require(pack.write(std::span(kItems).first(1), 0) && pack.read(1) == "one");
}
