// Sources: child/message_frames.cpp
// The messages that are read, framed again, are the input up to its unfinished last one.
#include "child/message_frames.h"
#include "fuzz.h"

void fuzz(std::string_view input) {
  const auto framing = static_cast<eddy::Framing>(takeByte(input) & 1);
  const size_t pieceSize = takeByte(input) + 1;
  eddy::MessageReader reader(framing);
  std::string again;
  inPieces(input, pieceSize, [&](std::string_view piece) {
    reader.append(piece);
    while (const auto message = reader.next()) again += eddy::frameMessage(framing, *message);
    return true;
  });
  require(input.starts_with(again) && reader.isInsideMessage() == (again.size() < input.size()));
}
