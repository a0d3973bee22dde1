#include "modules/package_map.h"

#include <gtest/gtest.h>

#include "modules/paths.h"

namespace eddy::modules {
namespace {

// The target, or the code of the error.
std::string exported(const std::string& exports, std::string_view subpath) {
  const Manifest manifest = parseManifest("/p/package.json", "{\"exports\":" + exports + "}").value_or(Manifest{});
  const Result<std::string> target = mapExport(manifest, subpath, {.conditions = {"node", "import"}});
  return target ? *target : std::get<std::string>(target.error().properties.at(0).second);
}

TEST(PackageMap, TakesTheFirstConditionThatApplies) {
  EXPECT_EQ(exported(R"({"browser":"./b.js","node":{"require":"./r.js"},"default":"./d.js","import":"./i.js"})", "."),
            "./d.js");
}

TEST(PackageMap, PrefersTheLongestPattern) {
  const std::string exports = R"({"./*":"./all/*","./a/*.js":"./src/*.mjs","./a/private/*":null})";
  EXPECT_EQ(exported(exports, "./a/b/c.js"), "./src/b/c.mjs");
  EXPECT_EQ(exported(exports, "./a/b"), "./all/a/b");
  EXPECT_EQ(exported(exports, "./a/private/c.js"), "ERR_PACKAGE_PATH_NOT_EXPORTED");
}

TEST(PackageMap, SkipsInvalidTargetsInAList) { EXPECT_EQ(exported(R"(["std:x","./a.js"])", "."), "./a.js"); }

TEST(PackageMap, NeverLeavesThePackage) {
  for (const char* target : {R"("../a.js")", R"("./%2e%2E/a.js")", R"("./Node_Modules/a.js")", R"("/a.js")"}) {
    EXPECT_EQ(exported(target, "."), "ERR_INVALID_PACKAGE_TARGET") << target;
  }
  EXPECT_EQ(exported(R"({"./*":"./*"})", "./a\\..\\..\\b"), "ERR_INVALID_MODULE_SPECIFIER");
}

TEST(PackageMap, RefusesMixedKeys) {
  EXPECT_EQ(exported(R"({".":"./a.js","node":"./b.js"})", "."), "ERR_INVALID_PACKAGE_CONFIG");
}

TEST(Paths, FollowUrls) {
  const Location location = followUrl("/a/b", "../c%20d.js?x#y").value_or(Location{});
  EXPECT_EQ(location.path, "/a/c d.js");
  EXPECT_EQ(location.suffix, "?x#y");
  EXPECT_FALSE(followUrl("/a", "./b%2Fc"));
  EXPECT_EQ(resolvePath("/a", "../../b//./c/"), "/b/c");
}

}  // namespace
}  // namespace eddy::modules
