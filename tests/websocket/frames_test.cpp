#include "websocket/frames.h"

#include <gtest/gtest.h>

#include <vector>

namespace eddy::websocket {
namespace {

using namespace std::string_literals;
using Role = MessageReader::Role;

std::string frameOf(std::string_view payload, std::optional<Mask> mask) {
  std::vector<uint8_t> frame(kLongestHeader);
  frame.insert(frame.end(), payload.begin(), payload.end());
  const auto start = static_cast<ptrdiff_t>(sealFrame(frame, Opcode::kBinary, mask));
  return {frame.begin() + start, frame.end()};
}

// The payloads, and then the close code of a fault, with the bytes arriving `step` at a time.
std::vector<std::string> readAll(Role role, std::string_view bytes, size_t step) {
  MessageReader reader(role, 100'000, false);
  std::vector<std::string> seen;
  for (size_t at = 0; at < bytes.size(); at += step) {
    std::string_view input = bytes.substr(at, step);
    MessageReader::Event event = reader.next(input);
    for (; event == MessageReader::Event::kMessage; event = reader.next(input))
      seen.emplace_back(reader.message().payload);
    if (event == MessageReader::Event::kError) {
      seen.push_back(std::to_string(reader.fault().closeCode));
      break;
    }
  }
  return seen;
}

TEST(WebSocketFrames, EveryLengthSurvivesAnySplit) {
  std::vector<std::string> payloads;
  std::string plain;
  std::string masked;
  for (const size_t size : {0, 1, 125, 126, 65'535, 65'536}) {
    payloads.emplace_back(size, static_cast<char>('a' + (size % 26)));
    plain += frameOf(payloads.back(), std::nullopt);
    masked += frameOf(payloads.back(), Mask{1, 2, 3, 4});
  }
  for (const size_t step : {1, 3, 17, 1'000'000}) {
    EXPECT_EQ(readAll(Role::kClient, plain, step), payloads);
    EXPECT_EQ(readAll(Role::kServer, masked, step), payloads);
  }
}

TEST(WebSocketFrames, ControlFrameMayComeBetweenFragments) {
  const std::vector<std::string> expected{"p", "xy", "z"};
  for (const size_t step : {1, 100})
    EXPECT_EQ(readAll(Role::kClient, "\x01\x01x\x89\x01p\x80\x01y\x81\x01z", step), expected);
}

TEST(WebSocketFrames, BadFramesAreProtocolErrors) {
  for (const std::string& frame :
       {"\x83\x00"s, "\xc1\x00"s, "\x91\x00"s, "\x09\x00"s, "\x89\x7e\x00\x7e"s, "\x80\x00"s, "\x01\x00\x81\x00"s}) {
    EXPECT_EQ(readAll(Role::kClient, frame, 1), std::vector{"1002"s});
  }
  EXPECT_EQ(readAll(Role::kServer, frameOf("a", std::nullopt), 1), std::vector{"1002"s});
}

TEST(WebSocketFrames, SizeIsRefusedBeforeItsBytesArrive) {
  EXPECT_EQ(readAll(Role::kClient, "\x82\x7f" + std::string(8, '\xff'), 1), std::vector{"1009"s});
}

}  // namespace
}  // namespace eddy::websocket
