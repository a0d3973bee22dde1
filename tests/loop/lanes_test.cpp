#include "loop/lanes.h"

#include <gtest/gtest.h>

#include <latch>
#include <list>

namespace eddy {
namespace {

class Blocker final : public Work {
 public:
  Blocker(std::string_view kind, std::latch& started, std::latch& release, std::latch& finished)
      : Work(Lane::kDns, kind), started_(started), release_(release), finished_(finished) {}

 private:
  void perform() override {
    started_.count_down();
    release_.wait();
    finished_.count_down();
  }

  std::latch& started_;
  std::latch& release_;
  std::latch& finished_;
};

TEST(Lanes, AFullLaneReportsWhatFillsItAndStarvesNoOther) {
  const uint32_t limit = reportLane(Lane::kDns).limit;
  static std::latch started(limit), release(1), finished(limit), otherRan(1);
  std::list<Blocker> running;
  for (uint32_t i = 0; i < limit; i++) running.emplace_back("lookup", started, release, finished).enqueue();
  started.wait();
  Blocker late("reverse", started, release, finished);
  late.enqueue();

  runInLane(Lane::kFiles, [] { otherRan.count_down(); });
  otherRan.wait();

  const LaneReport report = reportLane(Lane::kDns);
  EXPECT_EQ(report.running, limit);
  EXPECT_EQ(report.queued, 1U);
  EXPECT_GT(report.oldestWaitNanos, 0U);
  ASSERT_EQ(report.kinds.size(), 2U);
  EXPECT_EQ(report.kinds[0].name, "lookup");
  EXPECT_EQ(report.kinds[1].queued, 1U);

  EXPECT_FALSE(running.front().withdraw());
  EXPECT_TRUE(late.withdraw());
  EXPECT_EQ(queuedIn(Lane::kDns), 0U);
  release.count_down();
  finished.wait();
}

}  // namespace
}  // namespace eddy
