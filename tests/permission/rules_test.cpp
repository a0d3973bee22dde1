#include "io/rules.h"

#include <gtest/gtest.h>

namespace eddy::gate {
namespace {

bool allows(std::string_view grant, std::string_view wanted) {
  return Rules{.hosts = {*HostGrant::parse(grant)}}.allowsHost(*HostGrant::parse(wanted));
}

TEST(Rules, APathGrantEndsAtASlashUnlessItIsAPrefix) {
  EXPECT_TRUE(PathGrant("/data").covers("/data"));
  EXPECT_TRUE(PathGrant("/data").covers("/data/a/b"));
  EXPECT_FALSE(PathGrant("/data").covers("/database"));
  EXPECT_TRUE(PathGrant("/data", true).covers("/database"));
  EXPECT_FALSE(PathGrant("/data").covers(""));
}

TEST(Rules, HostsMatchHoweverTheyAreSpelled) {
  EXPECT_TRUE(allows("App.Test.", "app.test"));
  EXPECT_TRUE(allows("0:0::1", "[::1]:80"));
  EXPECT_TRUE(allows("127.0.0.1:80", "[::ffff:127.0.0.1]:80"));
  EXPECT_FALSE(allows("127.0.0.1:80", "127.0.0.1:81"));
  EXPECT_TRUE(allows("*.app.test", "a.app.test"));
  EXPECT_FALSE(allows("*.app.test", "webapp.test"));
  EXPECT_FALSE(allows("*.1", "127.0.0.1:80"));
}

TEST(Rules, AnAddressHasTheRightsOfTheNamesThatLedToIt) {
  Rules rules{.hosts = {*HostGrant::parse("app.test:443")}};
  EXPECT_FALSE(rules.allowsHost(*HostGrant::parse("127.0.0.2:443")));
  rules.namesByAddress["127.0.0.2"] = {"app.test"};
  EXPECT_TRUE(rules.allowsHost(*HostGrant::parse("127.0.0.2:443")));
  EXPECT_FALSE(rules.allowsHost(*HostGrant::parse("127.0.0.2:22")));
}

TEST(Rules, WhatIsNoHostIsRefused) {
  for (const char* text : {"", ":80", "host:", "host:65536", "host:80x", "http://host", "a b", "*"}) {
    EXPECT_FALSE(HostGrant::parse(text)) << text;
  }
}

}  // namespace
}  // namespace eddy::gate
