#include "child/message_frames.h"

#include <gtest/gtest.h>

#include <vector>

namespace eddy {
namespace {

TEST(MessageFrames, SurviveAnySplit) {
  const std::vector<std::string> sent{"first", "", std::string(300, 'x')};
  for (const Framing framing : {Framing::kLines, Framing::kLengths}) {
    std::string wire;
    for (const std::string& message : sent) wire += frameMessage(framing, message);
    for (size_t piece = 1; piece <= wire.size(); piece++) {
      MessageReader reader(framing);
      std::vector<std::string> received;
      for (size_t at = 0; at < wire.size(); at += piece) {
        reader.append(std::string_view(wire).substr(at, piece));
        while (const auto message = reader.next()) received.emplace_back(*message);
      }
      EXPECT_EQ(received, sent);
      EXPECT_FALSE(reader.isInsideMessage());
    }
  }
}

}  // namespace
}  // namespace eddy
