// Sources: http/parser.cpp http/fields.cpp
// However the bytes are cut up, the parser finds the same messages, and no line break gets into a field.
#include <string>

#include "fuzz.h"
#include "http/parser.h"

namespace {

using eddy::http::Fields;
using eddy::http::Parser;
using enum Parser::Event;

void describe(const Fields& fields, bool isStrict, std::string& log) {
  fields.forEach([&](Fields::Line line) {
    require(line.id == eddy::http::fieldId(line.name) && fields.has(line.id));
    require(!isStrict || line.value.find_first_of(std::string_view("\r\n\0", 3)) == std::string_view::npos);
    log.append(line.name).append(":").append(line.value).append("\n");
  });
}

// Only whole messages: how much of a bad one is seen depends on where the reads end.
std::string messagesIn(std::string_view input, uint8_t settings, size_t pieceSize) {
  const auto kind = static_cast<Parser::Kind>(settings & 1);
  const auto validation = static_cast<Parser::Validation>((settings >> 1) % 3);
  const bool isStrict = validation == Parser::Validation::kStrict;
  Parser parser(kind, {.headSize = 512, .fieldCount = 16}, validation);
  if (kind == Parser::Kind::kResponses) parser.expectResponseTo(static_cast<Parser::Asked>((settings >> 4) % 3));
  std::string messages;
  std::string message;
  const auto note = [&](Parser::Event event) {
    if (event == kHead) {
      const auto& head = parser.head();
      require(head.method < eddy::http::kMethodCount);
      require(!isStrict || !head.fields.has(eddy::http::knownField("content-length")) ||
              !head.fields.has(eddy::http::knownField("transfer-encoding")));
      message = std::string(head.target) + std::to_string(head.status) + std::to_string(head.method);
      describe(head.fields, isStrict, message);
    } else if (event == kBody) {
      message += parser.body();
    } else if (event == kComplete) {
      describe(parser.trailers(), isStrict, message);
      messages += message;
    }
    return event != kError && event != kNeedMore;
  };
  inPieces(input, pieceSize, [&](std::string_view piece) {
    while (note(parser.next(piece))) continue;
    return parser.error().code == nullptr;
  });
  note(parser.finish());
  return isStrict ? messages : "";
}

}  // namespace

void fuzz(std::string_view input) {
  const uint8_t settings = takeByte(input);
  const size_t pieceSize = takeByte(input) + 1;
  require(messagesIn(input, settings, input.size()) == messagesIn(input, settings, pieceSize));
}
