#include "fetch/multipart.h"

#include <gtest/gtest.h>

namespace eddy::fetch {
namespace {

constexpr std::string_view kBody =
    "preamble\r\n--b \r\n"
    "content-disposition: Form-Data; name=\"a;%22%41\"\r\n\r\none\r\n-b\r\n--b\r\n"
    "Content-Disposition: form-data; filename*=UTF-8''%C3%A9; filename=\"e\"; name=file\r\n"
    "Content-Type:  image/png\r\n\r\n\r\n--b--";

TEST(Multipart, ReadsNamesFilesAndContents) {
  const std::vector<FormPart> parts = parseMultipart(kBody, "b").value_or(std::vector<FormPart>());
  ASSERT_EQ(parts.size(), 2);
  EXPECT_EQ(parts[0].name, "a;\"%41");
  EXPECT_EQ(parts[0].content, "one\r\n-b");
  EXPECT_FALSE(parts[0].filename);
  EXPECT_EQ(parts[1].filename, "é");
  EXPECT_EQ(parts[1].type, "image/png");
  EXPECT_EQ(parts[1].content, "");
}

TEST(Multipart, EveryTruncationFails) {
  for (size_t size = 0; size < kBody.size(); size++) EXPECT_FALSE(parseMultipart(kBody.substr(0, size), "b")) << size;
}

TEST(Multipart, PartNeedsAName) {
  EXPECT_FALSE(parseMultipart("--b\r\nContent-Disposition: form-data\r\n\r\nx\r\n--b--", "b"));
  EXPECT_FALSE(parseMultipart("--b\r\nContent-Disposition: form-data; name=\"a\r\n\r\nx\r\n--b--", "b"));
}

}  // namespace
}  // namespace eddy::fetch
