// Casts and lines of sight that are told that they are underground.
#include "collision/trial.hpp"

namespace terrain::test {
namespace {

constexpr CastOptions underground = {.underground = true};

/// Level, with a trench of voids from x = −3 to 3, and a hill from x = 6 on.
double cave_mouth(double x, double y) { return trenched_ground(x, y) + std::max(x - 6, 0.0); }

TEST(Underground, CastsPassFreelyUntilTheyHaveComeUp) {
  for (const Trial& trial : trials_on(cave_mouth)) {
    const auto casts = [&](const Vec3d& start, const Vec3d& move, CastOptions options) {
      const Vec3d a = trial.map.swap_up(start);
      const Vec3d delta = trial.map.swap_up(move);
      return std::array{raycast(trial.terrain, a, delta, options),
                        cast_sphere(trial.terrain, a, 0.25F, delta, options),
                        cast_capsule(trial.terrain, a, a + trial.map.swap_up(Vec3d(0, 1, 0.01)),
                                     0.25F, delta, options)};
    };
    for (const double depth : {5.0, 0.1}) {
      for (const Vec3d& move :
           {Vec3d(3, 1, 0), Vec3d(0, 0, -1), Vec3d(0, 0, 9), Vec3d(1, 0, 9), Vec3d(0, 0, 0)}) {
        for (const auto& hit : casts({-8, 0.3, -depth}, move, underground)) {
          EXPECT_EQ(hit.status(), Status::clear) << trial.map.name << ' ' << depth << text_of(move);
        }
        for (const auto& hit : casts({-8, 0.3, -depth}, move, {})) {
          EXPECT_TRUE(hit->started_inside);
        }
      }
    }
    // Up through the level ground and into the hill, and from the open air as ever.
    for (const double height : {-1.0, 0.5}) {
      for (const auto& hit : casts({-8, 0.3, height}, {18, 0, 2 - height}, underground)) {
        ASSERT_TRUE(hit && !hit->started_inside) << trial.map.name;
        EXPECT_TRUE(is_near(trial.map.swap_up(hit->normal), Vec3d(-1, 0, 1).normalized(), 1e-6));
      }
    }
  }
}

TEST(Underground, OnlyTheSurfaceBlocksTheViewFromEitherEnd) {
  for (const Trial& trial : trials_on(cave_mouth)) {
    const Vec3d eye = trial.map.swap_up(Vec3d(-5, 0.3, -2));
    const auto sees = [&](const Vec3d& point) {
      const Vec3d target = trial.map.swap_up(point);
      const std::array froms = {eye, target};
      const std::array tos = {target, eye};
      std::array<Sight, 2> sights;
      EXPECT_TRUE(lines_of_sight(trial.terrain, froms, tos, sights, underground));
      EXPECT_EQ(sights[0].status, sights[1].status);
      EXPECT_NE(sights[0].is_clear(), sights[0].is_blocked());
      EXPECT_TRUE(line_of_sight(trial.terrain, eye, target).is_blocked());
      return line_of_sight(trial.terrain, eye, target, underground).is_clear() && sights[0];
    };
    EXPECT_TRUE(sees({8, 2, -3}));
    EXPECT_TRUE(sees({-5, 0.3, -9}));
    EXPECT_TRUE(sees({5, 0.3, 2})) << "out through the trench";
    EXPECT_TRUE(sees({8, 0.3, 2})) << "and to a point on the hill";
    EXPECT_FALSE(sees({-8, 0.3, 2}));
    EXPECT_FALSE(sees({-5, 0.3, 2}));
  }
}

TEST(Sight, IsUnknownIfItIsNeitherClearNorBlocked) {
  for (const Status status : {Status::ok, Status::clear, Status::not_loaded, Status::invalid}) {
    const Sight sight = {status};
    EXPECT_EQ(sight.is_blocked(), status == Status::ok);
    EXPECT_EQ(sight.is_unknown(), status == Status::not_loaded || status == Status::invalid);
  }
}

}  // namespace
}  // namespace terrain::test
