// Casts and lines of sight that are told that they are underground.
#include "collision/trial.hpp"
#include "terrain/sight.hpp"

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

TEST(Sight, IsBlockedByTheGroundBehindARimOrABorder) {
  // Voids at x = 10 and 90, and between them a plateau of 20 that falls to 0 at x = 70.
  const TestMap plateau = map_of({.columns = 101, .rows = 101}, [](int c, int) {
    return c == 10 || c == 90 ? not_a_number : c > 10 && (c < 70 || c > 80) && c < 90 ? 20 : 0;
  });
  const Terrain land = plateau.build();
  const auto expect = [&](const Vec3d& a, const Vec3d& b, Status solid, Status in_caves) {
    SCOPED_TRACE(text_of(a) + " and " + text_of(b));
    for (const auto& [from, to] : {std::pair(a, b), std::pair(b, a)}) {
      EXPECT_EQ(curved_line_of_sight(land, from, to, 1e-6).status, solid);
      const std::vector<Vec3d> froms(32, from);
      const std::vector<Vec3d> tos(32, to);
      for (const CastOptions options : {CastOptions(), underground}) {
        std::array<Sight, 32> sights;
        ASSERT_TRUE(lines_of_sight(land, froms, tos, sights, options));
        EXPECT_EQ(sights[0].status, options.underground ? in_caves : solid);
        EXPECT_EQ(line_of_sight(land, from, to, options).status, sights[0].status);
      }
    }
  };
  expect({5, 3, 2}, {75, 9, 2}, Status::ok, Status::ok);
  expect({5, 3, 21}, {75, 9, 21}, Status::clear, Status::clear);
  expect({75, 3, 2}, {75, -9, 2}, Status::clear, Status::clear);
  expect({40, -5, 2}, {75, 50, 2}, Status::ok, Status::ok);
  // These never cross the surface.
  expect({5, 3, 2}, {40, 120, 2}, Status::ok, Status::clear);
  expect({40, -5, -900}, {50, 120, -900}, Status::ok, Status::clear);
  expect({40, -5, -9e5}, {50, 120, -9e6}, Status::ok, Status::clear);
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
