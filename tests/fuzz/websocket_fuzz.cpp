// Sources: websocket/frames.cpp
// However the bytes are cut up, the reader finds the same messages, within its limit. What is sealed reads back.
#include <string>

#include "fuzz.h"
#include "websocket/frames.h"

namespace {

using namespace eddy::websocket;

constexpr size_t kLimit = 1024;

std::string messagesIn(std::string_view input, uint8_t settings, size_t pieceSize) {
  MessageReader reader(static_cast<MessageReader::Role>(settings & 1), kLimit, (settings & 2) != 0);
  std::string log;
  inPieces(input, pieceSize, [&](std::string_view piece) {
    while (reader.next(piece) == MessageReader::Event::kMessage) {
      const auto& [opcode, isCompressed, payload] = reader.message();
      require(payload.size() <= (opcode >= Opcode::kClose ? 125 : kLimit));
      log.append(1, static_cast<char>(opcode)).append(isCompressed ? "z" : "-").append(payload);
    }
    return reader.fault().reason == nullptr;
  });
  return reader.fault().reason ? log + reader.fault().reason : log;
}

}  // namespace

void fuzz(std::string_view input) {
  const uint8_t settings = takeByte(input);
  const size_t pieceSize = takeByte(input) + 1;
  require(messagesIn(input, settings, input.size()) == messagesIn(input, settings, pieceSize));

  const std::string payload(input.substr(0, kLimit));
  std::string frame = std::string(kLongestHeader, 0) + payload;
  const size_t start =
      sealFrame({reinterpret_cast<uint8_t*>(frame.data()), frame.size()}, Opcode::kBinary, Mask{1, settings, 3, 4});
  require(messagesIn(std::string_view(frame).substr(start), 1, pieceSize) == "\2-" + payload);
}
