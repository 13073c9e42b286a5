#include "terrain/geometry.hpp"

#include <Eigen/Geometry>
#include <cmath>

#include "support/assertions.hpp"
#include "support/test_map.hpp"

namespace terrain::test {
namespace {

constexpr double double_tolerance = 1e-12;

TEST(Plane, ProjectsAPointOntoThePlaneThroughThreeOthers) {
  const auto plane = Plane::through({5, 6, 7}, {6, 5, 4}, {1, 2, 3});
  ASSERT_TRUE(plane);
  const Vec3d foot(23.0 / 6, 4.0 / 3, -7.0 / 6);
  EXPECT_TRUE(is_near(plane->normal(), Vec3d(-1, 2, -1) / std::sqrt(6), double_tolerance));
  EXPECT_NEAR(signed_distance(*plane, Vec3d(2, 5, -3)), 11 / std::sqrt(6), double_tolerance);
  EXPECT_TRUE(is_near(closest_point(*plane, Vec3d(2, 5, -3)), foot, double_tolerance));
  EXPECT_FLOAT_EQ(signed_distance(*plane, {2, 5, -3}), 11 / std::sqrt(6.0F));
  EXPECT_TRUE(is_near(closest_point(*plane, {2, 5, -3}), foot, 4 * float_epsilon));
}

TEST(Plane, FacesTheSideFromWhichItsPointsRunCounterClockwise) {
  EXPECT_EQ(signed_distance(*Plane::through({0, 0, 1}, {1, 0, 1}, {0, 1, 1}), {7, 7, 4}), 3);
  EXPECT_EQ(signed_distance(*Plane::through({0, 0, 1}, {0, 1, 1}, {1, 0, 1}), {7, 7, 4}), -3);
  EXPECT_EQ(signed_distance(Plane(), {7, 7, 4}), 4);
}

TEST(Plane, TakesANormalOfAnyLength) {
  for (const double length : {1e-300, 1e-20, 1.0, 7.0, 1e300}) {
    const auto plane = Plane::from_normal({0, 0.6 * length, 0.8 * length}, 2 * length);
    ASSERT_TRUE(plane) << length;
    EXPECT_NEAR(plane->offset(), 2, double_tolerance);
    EXPECT_NEAR(signed_distance(*plane, Vec3d(9, 3, 4)), 3, double_tolerance);
    EXPECT_TRUE(is_near(closest_point(*plane, Vec3d(9, 3, 4)), {9, 1.2, 1.6}, double_tolerance));
  }
}

TEST(Plane, IsInvalidWithoutADirection) {
  EXPECT_EQ(Plane::from_normal({0, 0, 0}, 1).status(), Status::invalid);
  EXPECT_EQ(Plane::from_normal({0, 0, 1e-300}, 1e300).status(), Status::invalid);
  EXPECT_EQ(Plane::through({1, 2, 3}, {1, 2, 3}, {4, 5, 7}).status(), Status::invalid);
  EXPECT_EQ(Plane::through({0.1F, 0.2F, 0.3F}, {0.3F, 0.6F, 0.9F}, {0.7F, 1.4F, 2.1F}).status(),
            Status::invalid);
  for (const double bad : non_finite_numbers) {
    EXPECT_EQ(Plane::from_normal({1, bad, 1}, 0).status(), Status::invalid);
    EXPECT_EQ(Plane::from_normal({0, 0, 1}, bad).status(), Status::invalid);
    EXPECT_EQ(Plane::through(Vec3d(0, 0, bad), Vec3d(1, 0, 0), Vec3d(0, 1, 0)).status(),
              Status::invalid);
  }
}

TEST(Plane, ResolvesMicrometresFarFromTheOrigin) {
  const Vec3d far(6e6, -4e6, 1e3);
  const auto plane = Plane::through(far, far + Vec3d(0.25, 0, 0), far + Vec3d(0, 0.5, 0.375));
  ASSERT_TRUE(plane);
  const Vec3d point = far + Vec3d(3, 4, 3) + 1e-6 * Vec3d(0, -0.6, 0.8);
  EXPECT_NEAR(signed_distance(*plane, point), 1e-6, 1e-9);
  EXPECT_FALSE(is_on_plane(*plane, point));
  EXPECT_TRUE(is_on_plane(*plane, point, 2e-6));
}

TEST(Plane, HoldsTheClosestPointsThatItReturns) {
  Random random(1);
  for (int i = 0; i < 2000; ++i) {
    const Vec3d normal = random_direction(random);
    const Plane plane = *Plane::from_normal(normal, random.uniform(-1e3, 1e3));
    const double distance = random_size(random, 0.01, 1e6);
    const Vec3d point = distance * (i % 2 == 0 ? random_direction(random) : normal);
    const Vec3d foot = closest_point(plane, point);
    ASSERT_TRUE(is_near(foot + signed_distance(plane, point) * normal, point, 1e-8));
    ASSERT_TRUE(is_on_plane(plane, foot));
    ASSERT_TRUE(is_on_plane(plane, closest_point(plane, point.cast<float>())));
    ASSERT_FALSE(is_on_plane(plane, foot + 1e-6 * normal));
  }
  for (const double bad : non_finite_numbers) {
    EXPECT_FALSE(is_on_plane(Plane(), Vec3d(0, 0, bad), 1));
  }
}

TEST(Triangle, GivesHeightsAndWeightsAlongEveryAxis) {
  Random random(2);
  for (int i = 0; i < 1000; ++i) {
    const Vec3d origin = Vec3d::Constant(i % 2 == 0 ? 0 : 1e6);
    const Vec3d a = origin + random_direction(random);
    const Vec3d b = origin + random_direction(random);
    const Vec3d c = origin + random_direction(random);
    const double to_b = random.uniform(0, 1);
    const double to_c = random.uniform(0, 1 - to_b);
    const Vec3d inside = a + to_b * (b - a) + to_c * (c - a);
    for (const Axis axis : {Axis::x, Axis::y, Axis::z}) {
      const int index = static_cast<int>(axis);
      // Rounding of the point is magnified as the triangle turns edge-on.
      const double tolerance = 4e-15 * (origin.x() + 1) / std::abs((b - a).cross(c - a)[index]);
      Vec3d point = inside;
      point[index] = not_a_number;
      EXPECT_NEAR(height_in_triangle(a, b, c, point, axis).value_or(infinity), inside[index],
                  tolerance);
      const auto weights = weights_in_triangle(a, b, c, point, axis);
      ASSERT_TRUE(weights);
      EXPECT_TRUE(is_near(Vec3d(weights->a, weights->b, weights->c), {1 - to_b - to_c, to_b, to_c},
                          tolerance));
    }
  }
}

TEST(Triangle, OwnsItsEdgesAndCornersButNothingBeyond) {
  const Vec3 a(0.1F, 0.2F, 1);
  const Vec3 b(3.3F, 0.7F, 2);
  const Vec3 c(0.9F, 2.9F, 4);
  EXPECT_EQ(*height_in_triangle(a, b, c, a), 1);
  EXPECT_EQ(*height_in_triangle(a, b, c, b), 2);
  EXPECT_EQ(*height_in_triangle(a, c, b, c), 4);
  for (int step = 0; step <= 100; ++step) {
    const Vec3 on_edge = (b.cast<double>() + step / 100.0 * (c - b).cast<double>()).cast<float>();
    EXPECT_NEAR(height_in_triangle(a, b, c, on_edge).value_or(0), on_edge.z(), 8 * float_epsilon);
    EXPECT_EQ(height_in_triangle(a, b, c, on_edge + Vec3(1e-5F, 1e-5F, 0)).status(),
              Status::outside);
  }
  for (const double bad : non_finite_numbers) {
    EXPECT_EQ(height_in_triangle(a, b, c, {static_cast<float>(bad), 1, 0}).status(),
              Status::outside);
  }
}

TEST(Triangle, HasNoHeightWhenVerticalOrDegenerate) {
  const Vec3 a(0, 0, 0);
  const Vec3 b(2, 0, 0);
  const Vec3 c(0, 0, 2);
  EXPECT_EQ(height_in_triangle(a, b, c, {0.5F, 0, 0.5F}).status(), Status::invalid);
  EXPECT_EQ(height_in_triangle(a, b, c, {0.5F, 9, 0.5F}, Axis::y).value_or(1), 0);
  EXPECT_EQ(height_in_triangle(a, a, a, a).status(), Status::invalid);
  EXPECT_EQ(weights_in_triangle(a, b, 2 * b, b).status(), Status::invalid);
}

TEST(Triangle, BlendsColoursAndNumbersAtItsCorners) {
  const auto weights = weights_in_triangle({0, 0, 0}, {4, 0, 9}, {0, 4, 9}, {1, 2, 0});
  ASSERT_TRUE(weights);
  EXPECT_EQ(interpolate(*weights, Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1)),
            Vec3(0.25F, 0.25F, 0.5F));
  EXPECT_EQ(interpolate(*weights, 4.0, 8.0, 16.0), 11);
  EXPECT_EQ(interpolate<std::uint8_t>(*weights, 255, 0, 0), 64);
  EXPECT_EQ(interpolate<std::uint8_t>(Weights<float>{0.1F, 0.7F, 0.2F}, 255, 255, 255), 255);
}

}  // namespace
}  // namespace terrain::test
