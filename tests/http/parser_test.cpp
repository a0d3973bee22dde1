#include "http/parser.h"

#include <gtest/gtest.h>

namespace eddy::http {
namespace {

using Event = Parser::Event;

std::string describe(const Fields& fields) {
  std::string text;
  fields.forEach([&](Fields::Line line) { text += " " + std::string(line.name) + "=" + std::string(line.value); });
  return text;
}

// The events as text, with the input cut into pieces of `step` bytes.
std::string transcript(Parser& parser, std::string_view whole, size_t step) {
  std::string text;
  for (; !whole.empty(); whole.remove_prefix(std::min(step, whole.size()))) {
    const std::string piece(whole.substr(0, step));
    std::string_view input = piece;
    for (Event event = parser.next(input); event != Event::kNeedMore; event = parser.next(input)) {
      if (event == Event::kError) return text + parser.error().code;
      if (event == Event::kHead) text += "<" + std::string(parser.head().target) + describe(parser.head().fields) + ">";
      if (event == Event::kBody) text += parser.body();
      if (event == Event::kComplete) text += "<end" + describe(parser.trailers()) + ">";
    }
  }
  return text;
}

void expectAtEveryStep(std::string_view input, std::string_view expected, Parser::Limits limits = {}) {
  for (size_t step = 1; step <= input.size(); step++) {
    Parser parser(Parser::Kind::kRequests, limits);
    ASSERT_EQ(transcript(parser, input, step), expected) << "in pieces of " << step;
  }
}

TEST(HttpParser, ReadsPipelinedRequestsHoweverTheyAreCut) {
  expectAtEveryStep(
      "GET /a HTTP/1.1\r\nHost: x \t\r\nEmpty:\r\n\r\n"
      "POST /b HTTP/1.1\r\nContent-Length: 5\r\n\r\nhello"
      "PUT /c HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n2;a=b\r\nhi\r\n1\r\n!\r\n0\r\nSum: 3\r\n\r\n",
      "</a Host=x Empty=><end></b Content-Length=5>hello<end></c Transfer-Encoding=chunked>hi!<end Sum=3>");
}

TEST(HttpParser, RefusesAmbiguousFraming) {
  expectAtEveryStep("POST / HTTP/1.1\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\n",
                    "HPE_UNEXPECTED_CONTENT_LENGTH");
  expectAtEveryStep("POST / HTTP/1.1\r\nContent-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n",
                    "HPE_INVALID_TRANSFER_ENCODING");
}

TEST(HttpParser, LimitsTheHead) {
  expectAtEveryStep("GET / HTTP/1.1\r\nName: 0123456789\r\n\r\n", "HPE_HEADER_OVERFLOW", {.headSize = 12});
  expectAtEveryStep("GET / HTTP/1.1\r\nA: 1\r\nB: 2\r\n\r\n", "HPE_HEADER_OVERFLOW", {.fieldCount = 1});
}

TEST(HttpParser, LimitsWhatItSkips) {
  Parser parser(Parser::Kind::kRequests, {});
  EXPECT_EQ(transcript(parser, "GET / HTTP/1.1\r\nName:" + std::string(200'000, ' '), 4096), "HPE_HEADER_OVERFLOW");
}

TEST(HttpParser, LeavesWhatFollowsAnUpgrade) {
  Parser parser(Parser::Kind::kRequests, {});
  std::string_view input = "GET / HTTP/1.1\r\nConnection: upgrade\r\nUpgrade: x\r\n\r\nrest";
  ASSERT_EQ(parser.next(input), Event::kHead);
  EXPECT_TRUE(parser.head().upgrade);
  EXPECT_EQ(methodName(parser.head().method), "GET");
  ASSERT_EQ(parser.next(input), Event::kComplete);
  EXPECT_EQ(input, "rest");
}

TEST(HttpParser, KnowsWhenAResponseEnds) {
  Parser toHead(Parser::Kind::kResponses, {});
  toHead.expectResponseTo(Parser::Asked::kHead);
  EXPECT_EQ(transcript(toHead, "HTTP/1.1 200 OK\r\n\r\n", 99), "<OK><end>");
  EXPECT_TRUE(toHead.head().keepAlive);

  Parser untilClose(Parser::Kind::kResponses, {});
  EXPECT_EQ(transcript(untilClose, "HTTP/1.1 200 OK\r\n\r\nall", 99), "<OK>all");
  EXPECT_EQ(untilClose.finish(), Event::kComplete);

  Parser cutShort(Parser::Kind::kResponses, {});
  EXPECT_EQ(transcript(cutShort, "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nall", 99), "<OK Content-Length=9>all");
  EXPECT_EQ(cutShort.finish(), Event::kError);
}

TEST(HttpParser, AllowsControlCharactersButNulInARelaxedValue) {
  using namespace std::string_view_literals;
  const auto input = "POST / HTTP/1.1\r\nA: \1\r\nContent-Length: 1\r\n\r\n\0GET / HTTP/1.1\r\nA: \1\0\r\n\r\n"sv;
  for (size_t step = 1; step <= input.size(); step++) {
    Parser parser(Parser::Kind::kRequests, {}, Parser::Validation::kRelaxed);
    ASSERT_EQ(transcript(parser, input, step), "</ A=\1 Content-Length=1>\0<end>HPE_INVALID_HEADER_TOKEN"sv);
  }
}

TEST(HttpFields, FindsEveryKnownNameInAnyCase) {
  for (size_t id = 1; id < std::size(kKnownFields); id++) EXPECT_EQ(fieldId(kKnownFields[id].name), id);
  EXPECT_EQ(fieldId("Content-LENGTH"), knownField("content-length"));
  EXPECT_EQ(fieldId("x-other"), 0);
  EXPECT_EQ(methodName(kMethodCount - 1), "QUERY");
}

}  // namespace
}  // namespace eddy::http
