// No digit is lost far from the origin, on huge cells or at altitude, and no miss reads as 0.
#include <cmath>

#include "collision/trial.hpp"
#include "terrain/geometry.hpp"
#include "terrain/layers.hpp"
#include "terrain/posing.hpp"

namespace terrain::test {
namespace {

/// Ground as high as its row, on a projected map.
Terrain ramp_from(double northing) {
  const Layout layout = {.columns = 41, .rows = 41, .origin_x = 500000, .origin_y = northing};
  return map_of(layout, [](int, int row) { return row; }).build();
}

template <class Scalar, class Given>
constexpr bool is_hit_in = std::is_same_v<Given, Answer<Hit<Scalar>>>;

TEST(Braces, KeepTheDigitsOfADouble) {
  const Terrain ramp = ramp_from(5200000);
  const double y = 5200010.24;
  EXPECT_NEAR(raycast(ramp, {500010, 5200010.24, 100}, {0, 0, -200})->point.z(), 10.24, 1e-5);
  EXPECT_NEAR(cast_sphere(ramp, {500010, y, 100}, 0, {0, 0, -200})->point.z(), 10.24, 1e-5);
  EXPECT_NEAR(ground(ramp, {500010.0F, y, 0}, {GroundMode::vertical})->point.z(), 10.24, 1e-5);
  EXPECT_NEAR(closest_point(ramp, {500010, y, 10.24})->distance, 0, 1e-5);
  EXPECT_NEAR(overlap_sphere(ramp, {500010, y, 10.24}, 1)->depth, 1, 1e-5);
  EXPECT_NEAR(*height_at(ramp, 500010.0F, y), 10.24, 1e-5);
  EXPECT_NEAR(signed_distance(*Plane::facing({0, 1, 0}, {0, 5200010, 0}), {0, y, 0}), 0.24, 1e-9);
}

TEST(Braces, KeepThemBesideAPositionInFloats) {
  const Terrain ramp = ramp_from(5200000);
  const double y = 5200010.24;
  const Vec3 eye(500010, 5200005, 50);
  EXPECT_NEAR(overlap_capsule(ramp, eye, {500010, y, 10.24 + std::sqrt(0.5)}, 1)->depth, 0.5, 1e-4);
  EXPECT_NEAR(cast_capsule(ramp, {500010, 5200005, 50}, {500010, y, 20}, 1, {0, 0, -10})->fraction,
              (9.76 - std::sqrt(2)) / 10, 1e-5);
  EXPECT_TRUE(line_of_sight(ramp, {500010, 5200005.0, 50}, {500010, y, 10.1}).is_blocked());
  EXPECT_TRUE(line_of_sight(ramp, eye, {500010, y, 10.1}).is_blocked());
  EXPECT_TRUE(line_of_sight(ramp, eye, {500010, y, 10.3}).is_clear());
  EXPECT_NEAR(*height_in_triangle({0, 5200010, 0}, {1, 5200010, 0}, {0, 5200011, 1}, {0, y, 0}),
              0.24, 1e-9);
  EXPECT_NEAR(weights_in_triangle({0, 5200010, 0}, {1, 5200010, 0}, {0, 5200011, 1}, {0, y, 0})->c,
              0.24, 1e-9);
  EXPECT_EQ(Plane::through({0, y, 0}, {1, 0, 0}, {0, 0, 1})->point().y(), y);
}

TEST(Braces, KeepTheDigitsOfIntegersThatNoFloatHolds) {
  const Terrain ramp = ramp_from(40000000);
  const auto narrow = raycast(ramp, {500010, 40000011, 100}, {0, 0, -200});
  const auto wide = raycast(ramp, {500010, std::int64_t{40000011}, 100}, {0, 0, -200});
  static_assert(is_hit_in<float, std::remove_const_t<decltype(narrow)>> &&
                is_hit_in<double, std::remove_const_t<decltype(wide)>>);
  EXPECT_EQ(narrow->point.z(), 11);
  EXPECT_EQ(wide->point, Vec3d(500010, 40000011, 11));
  EXPECT_EQ(*height_at(ramp, 500010.0F, 40000011), 11);
}

TEST(CoarseFloats, DoNotLetACastIntoTheHill) {
  const Terrain ramp = ramp_from(9000000);
  for (const float height : {9.6F, 9.95F, 10.0F, 10.05F, 10.3F, 10.43F, 11.0F}) {
    const Vec3 from(500010, 9000010, height);
    for (const auto& hit :
         {cast_sphere(ramp, from, 0.3F, {0, 20, 0}), raycast(ramp, from, {0, 20, 0}),
          cast_capsule(ramp, from, from + Vec3(1, 0, 1), 0.3F, {0, 20, 0})}) {
      ASSERT_TRUE(hit) << height;
      EXPECT_LE(20 * hit->fraction, 1.001) << height;
    }
  }
}

TEST(SmallShapes, StopWithinAMillimetreOnHugeAndOnThinCells) {
  for (const auto& [spacing_x, spacing_y] :
       {std::pair(1000.0, 1000.0), {100.0, 0.1}, {0.1, 100.0}, {2000.0, 2000.0}}) {
    const Layout layout = {.columns = 5, .rows = 5, .spacing_x = spacing_x, .spacing_y = spacing_y};
    const auto slope = [&](int column, int) { return (column - 2) * layout.spacing_x; };
    const auto rough = [&](int column, int row) {
      return (column * 3 + row * row) % 4 * std::min(layout.spacing_x, layout.spacing_y) / 2;
    };
    for (const TestMap& map : {map_of(layout, slope), map_of(layout, rough)}) {
      for (const Trial& trial : trials_of(relatives_of(map))) {
        Random random(1);
        for (int i = 0; i < cases(12); ++i) {
          const float radius = std::array{0.01F, 0.02F, 0.3F}.at(i % 3);
          // Half of them land beside a grid line.
          Vec3d a = trial.map.at(random.uniform(1.5, 2.5), i % 2 == 0 ? 2 : random.uniform(1, 3));
          a.y() += random.uniform(-radius, radius);
          const double rest = *trial.oracle.rest_height(a.x(), a.y(), radius);
          a.z() = rest + radius + 1;
          SCOPED_TRACE(trial.map.name + ", cells " + text_of(trial.map.at(1, 1)) + ": " +
                       text_of(Shot{a, a, radius, {0, 0, -2}}));
          ASSERT_NEAR(2 * trial.cast_sphere(a, radius, {0, 0, -2})->fraction, 1, 1e-3);
          ASSERT_NEAR(rest_at(trial.terrain, a.x(), a.y(), radius)->height, rest, 1e-3);
          ASSERT_NEAR(trial.overlap_sphere(a - Vec3d(0, 0, 1.005), radius)->depth,
                      radius - trial.oracle.nearest(a - Vec3d(0, 0, 1.005)).distance, 1e-3);
          const Vec3d b = a + Vec3d(0.01, 0.02, 0.5);
          ASSERT_NEAR(trial.cast_capsule(a, b, radius, {0, 0, -2})->fraction,
                      trial.oracle.sweep(a, b, radius, {0, 0, -2})->fraction, 0.5e-3);
        }
      }
    }
  }
}

TEST(Skin, IsAsDeepAsTheConventionsSay) {
  const double skin = 0x1p-22 * 8000 + 0x1p-20 * 2;
  for (const Trial& trial : trials_on([](double, double) { return 8000; })) {
    const auto ray = [&](double skins, double descent) {
      return trial.raycast({0.3, 0.4, 8000 - skins * skin}, {5, 0, -descent * skin});
    };
    EXPECT_EQ(ray(0, 0.95).status(), Status::clear);
    EXPECT_FALSE(ray(0, 1.05)->started_inside);
    EXPECT_EQ(ray(1.95, 0).status(), Status::clear);
    EXPECT_TRUE(ray(2.05, 0)->started_inside);
    const auto sphere = [&](double skins, double descent) {
      return trial.cast_sphere({0.3, 0.4, 8000.5 - skins * skin}, 0.5F, {5, 0, -descent * skin});
    };
    EXPECT_FALSE(sphere(0, 3.05)->started_inside);
    EXPECT_EQ(sphere(3.95, 0).status(), Status::clear);
    EXPECT_TRUE(sphere(4.05, 0)->started_inside);
  }
}

TEST(AMiss, HoldsNoNumber) {
  const Terrain ramp = ramp_from(0);
  const Vec3d away(0, 0, 0);
  const std::array contacts = {Vec3(0, 0, 0)};
  for (const double number : std::initializer_list<double>{
           height_at(ramp, 0, 0).value_or_nan(), surface_at(ramp, 0, 0).value_or_nan().height,
           rest_at(ramp, 0, 0, 1).value_or_nan().normal.z(),
           triangle_at(ramp, 0, 0).value_or_nan().corners[2].z(),
           layer_at(ramp, 0, 0, 0).value_or_nan()[3],
           height_range_in(ramp, {0, 0, 1, 1}).value_or_nan().lowest,
           raycast(ramp, away, {0, 0, 1}).value_or_nan().fraction,
           raycast(ramp, away, {0, 0, 1}).value_or_nan().point.z(),
           ground(ramp, away, {GroundMode::vertical}).value_or_nan().distance,
           overlap_sphere(ramp, away, 1).value_or_nan().depth,
           align_to_ground(ramp, away).value_or_nan().w,
           Plane::through(away, away, away).value_or_nan().offset(),
           weights_in_triangle(away, away, away, away).value_or_nan().a,
           resting_pose(ramp, 0, 0, {1, 0, 0}, contacts).value_or_nan().position.z()}) {
    EXPECT_TRUE(std::isnan(number));
  }
#ifdef NDEBUG
  EXPECT_TRUE(std::isnan(*height_at(ramp, 0, 0)));
#elif GTEST_HAS_DEATH_TEST
  EXPECT_DEATH(static_cast<void>(*height_at(ramp, 0, 0)), "this query missed");
#endif
}

}  // namespace
}  // namespace terrain::test
