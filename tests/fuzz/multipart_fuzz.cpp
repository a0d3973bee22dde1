// Sources: fetch/multipart.cpp engine/error.cpp
// The parts lie within the body, in order. The first line of the input is the boundary.
#include "fetch/multipart.h"
#include "fuzz.h"

void fuzz(std::string_view input) {
  const std::string_view boundary = takeLine(input);
  const auto parts = eddy::fetch::parseMultipart(input, boundary);
  if (!parts) return;
  const char* reached = input.data();
  for (const auto& part : *parts) {
    if (part.content.empty()) continue;
    require(part.content.data() >= reached);
    reached = part.content.data() + part.content.size();
  }
  require(reached <= input.data() + input.size());
}
