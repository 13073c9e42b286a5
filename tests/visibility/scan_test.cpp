#include <gtest/gtest.h>

#include <Eigen/Geometry>

#include "collision/trial.hpp"
#include "support/allocation_counter.hpp"
#include "terrain/scans.hpp"

namespace terrain::test {
namespace {

Pose pose_of(const Vec3d& position, const Eigen::Quaterniond& turn) {
  const Eigen::Quaternionf narrow = turn.cast<float>();
  return {position, {narrow.x(), narrow.y(), narrow.z(), narrow.w()}};
}

TEST(Scan, HeightsTurnWithTheHeadingAloneOrWithTheWholeBody) {
  for (const Trial& trial : trials_on(tilted_ground)) {
    const Vec3d up = trial.map.swap_up(Vec3d(0, 0, 1));
    std::vector<Vec3> pattern;
    pattern.reserve(187);
    for (int point = 0; point < 187; ++point) {
      const auto [row, column] = std::div(point, 17);
      pattern.emplace_back(trial.map.swap_up(Vec3d(0.1 * column, 0.1 * row, -0.5)).cast<float>());
    }
    const Eigen::AngleAxisd roll(0.4, Vec3d::UnitX());
    const Eigen::AngleAxisd pitch(-0.3, trial.map.swap_up(Vec3d(0, 1, 0)));
    std::vector<Pose> poses;
    poses.reserve(7);
    for (int turn = 0; turn < 7; ++turn) {
      poses.push_back(pose_of(trial.map.swap_up(Vec3d(turn, -turn, 9)),
                              Eigen::AngleAxisd(turn, up) * pitch * roll));
    }
    std::vector<float> heights(poses.size() * pattern.size());
    for (const ScanFrame frame : {ScanFrame::heading, ScanFrame::body}) {
      const std::size_t allocations = allocation_count();
      ASSERT_EQ(*scan_heights(trial.terrain, poses, pattern, heights, frame), 0U);
      EXPECT_EQ(allocation_count(), allocations);
      for (std::size_t index = 0; index < heights.size(); ++index) {
        const std::size_t turn = index / pattern.size();
        const Vec3d own = pattern[index % pattern.size()].cast<double>();
        const Vec3d tilted = frame == ScanFrame::body ? Vec3d(pitch * roll * own) : own;
        const Vec3d point = trial.map.swap_up(Vec3d(
            poses[turn].position + Eigen::AngleAxisd(static_cast<double>(turn), up) * tilted));
        ASSERT_NEAR(heights[index], tilted_ground(point.x(), point.y()), 1e-5) << trial.map.name;
      }
    }
  }
}

TEST(Scan, AFanFindsTheRangesOfAPlaneAndMarksItsMisses) {
  const Trial trial = std::move(trials_on(level_ground).front());
  // Straight down, down at 45°, and level. The second pose is pitched down by 45°.
  const std::vector<ScanRay> fan = {
      {{0, 0, 0}, {0, 0, -8}}, {{0, 0, 0}, {5, 0, -5}}, {{0, 0, 0}, {8, 0, 0}}};
  const std::vector<Pose> poses = {
      {{0, 0, 2}, {0, 0, 0, 3}},
      pose_of({1, 1, 3}, Eigen::Quaterniond(Eigen::AngleAxisd(std::atan(1.0), Vec3d::UnitY()))),
      {{0, 0, 2}, {0, 0, 0, 0}}};
  std::vector<float> ranges(9);
  std::vector<Status> statuses(9);
  std::vector<Answer<Hit<double>>> hits(9);
  EXPECT_EQ(*scan_ranges(trial.terrain, poses, fan, ranges, ScanFrame::body, {-1, statuses}), 4U);
  EXPECT_EQ(*scan_rays(trial.terrain, poses, fan, hits), 4U);
  const std::array wanted = {2.0,  std::sqrt(8.0), -1.0, std::sqrt(18.0), 3.0, std::sqrt(18.0),
                             -1.0, -1.0,           -1.0};
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    EXPECT_NEAR(ranges[index], wanted[index], 1e-5) << index;
    EXPECT_EQ(statuses[index], hits[index].status());
  }
  EXPECT_EQ(statuses[2], Status::clear);
  EXPECT_EQ(statuses[8], Status::invalid);
  EXPECT_TRUE(is_near(hits[5]->point, Vec3d(4, 1, 0), 1e-5));
}

TEST(Scan, AnOutputOfTheWrongLengthIsRefused) {
  const Trial trial = std::move(trials_on(level_ground).front());
  const std::vector<Pose> poses(2);
  const std::vector<Vec3> pattern(3, Vec3::Zero());
  std::vector<float> heights(7, 9);
  EXPECT_FALSE(scan_heights(trial.terrain, poses, pattern, heights));
  EXPECT_EQ(heights, std::vector<float>(7, 9));
  EXPECT_EQ(*scan_heights(trial.terrain, poses, {}, {}), 0U);
}

}  // namespace
}  // namespace terrain::test
