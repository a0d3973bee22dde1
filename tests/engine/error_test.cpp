#include "engine/error.h"

#include <gtest/gtest.h>
#include <uv.h>

namespace eddy {

TEST(Error, FileErrorNamesBothPaths) {
  const Error error = fileError(UV_ENOENT, "rename", "a", "b").error();
  EXPECT_EQ(error.message, "ENOENT: no such file or directory, rename 'a' -> 'b'");
  EXPECT_EQ(error.status, UV_ENOENT);
}

TEST(Error, SystemErrorNamesTheCall) {
  EXPECT_EQ(systemError(UV_ECONNRESET, "read").error().message, "read ECONNRESET");
}

}  // namespace eddy
