#include <gtest/gtest.h>

#include "support/allocation_counter.hpp"
#include "support/village.hpp"
#include "terrain/prop_casts.hpp"

namespace terrain::test {
namespace {

/// Level at height 0, from −64 to 64.
TestMap plain(UpAxis up = UpAxis::z) {
  return map_of({.columns = 129, .rows = 129, .origin_x = -64, .origin_y = -64, .up = up},
                [](int, int) { return 0; });
}

struct Cast {
  Vec3d a, b;
  float radius = 0;
  Vec3d delta;
};

void check_cast(const Terrain& land, const Props& props, const std::vector<Prop>& all,
                const Cast& cast, int& hits) {
  const auto& [a, b, radius, delta] = cast;
  const UpAxis up = props.up();
  const Answer<WorldHit> hit = radius == 0 ? raycast(land, props, a, delta)
                               : a == b    ? cast_sphere(land, props, a, radius, delta)
                                           : cast_capsule(land, props, a, b, radius, delta);
  if (hit && hit->started_inside) {
    ASSERT_LT(PropOracle(*props.find(hit->prop), up).distance(a, b), radius);
    return;
  }
  const Vec3d way = delta * (hit ? hit->fraction : 1);
  for (const Prop& prop : all) {
    const PropOracle oracle(prop, up);
    if (oracle.distance(a, a + way) < 3) {
      ASSERT_GT(oracle.distance(a, b, way), radius - 1e-5);
    }
  }
  if (hit) {
    ++hits;
    const PropOracle oracle(*props.find(hit->prop), up);
    const Vec3d normal = hit->normal.cast<double>();
    ASSERT_NEAR(oracle.distance(a + way, b + way), radius, 1e-8);
    ASSERT_NEAR(oracle.distance(hit->point + normal), 1, 1e-6);
    ASSERT_LT(normal.dot(delta), 0);
  }
}

TEST(PropCasts, StopAtTheFirstPropAsTheOracleDoes) {
  Random random(1);
  int hits = 0;
  for (const UpAxis up : every_up_axis) {
    const Terrain land = plain(up).build();
    const Vec3d middle = up_vector(up) * 100;
    Props props(up);
    std::vector<Prop> all;
    while (all.size() < 60) {
      all.push_back(random_prop(
          random, up, middle + random_direction(random) * random.uniform(0, 14), 0.01, 4));
      ASSERT_TRUE(props.add(all.back()));
    }
    for (int turn = 0; turn < cases(450); ++turn) {
      const Vec3d a = middle + random_direction(random) * random.uniform(0, 16);
      const Vec3d b = a + random_direction(random) * (turn % 9 == 8 ? 1.5 : 0);
      const float radius = turn % 9 < 4 ? 0 : static_cast<float>(random_size(random, 0.01, 1));
      const Vec3d delta = random_vector(random, 1, 60);
      SCOPED_TRACE(turn);
      ASSERT_NO_FATAL_FAILURE(check_cast(land, props, all, {a, b, radius, delta}, hits));
    }
  }
  EXPECT_GT(hits, 100);
}

TEST(PropCasts, NameWhicheverOfPropAndGroundComesFirst) {
  const Terrain land = plain().build();
  Props props(UpAxis::z);
  const PropId crate =
      props.add({.centre = {0, 0, 1}, .half_extents = {1, 1, 1}, .material = 4})->id;
  ASSERT_TRUE(props.add(Prop::sphere({5, 0, -2}, 1)));
  const WorldHit top = *raycast(land, props, {0, 0, 10}, {0, 0, -20});
  EXPECT_EQ(top.prop, crate);
  EXPECT_EQ(top.material, 4);
  EXPECT_EQ(top.fraction, 0.4);
  EXPECT_EQ(top.normal, Vec3(0, 0, 1));
  const WorldHit ground = *raycast(land, props, {5, 0, 10}, {0, 0, -20});
  EXPECT_FALSE(ground.prop);
  EXPECT_EQ(ground.fraction, 0.5);
  EXPECT_EQ(raycast(land, props, {0, 0, 3}, {1e9, 0, 0}).status(), Status::clear);
  EXPECT_EQ(raycast(land, props, {0, NAN, 3}, {1, 0, 0}).status(), Status::invalid);
  EXPECT_EQ(cast_sphere(land, props, {0, 0, 3}, -1, {1, 0, 0}).status(), Status::invalid);
  EXPECT_EQ(raycast(land, Props(UpAxis::y), {0, 0, 3}, {1, 0, 0}).status(), Status::invalid);
}

TEST(PropCasts, AreAnsweredByAPropInFrontOfAMissingTile) {
  Terrain land = plain().build_tiled(64);
  ASSERT_TRUE(land.detach({1, 0}));
  Props props(UpAxis::z);
  const PropId id = props.add(Prop::sphere({-20, -30, 1}, 1))->id;
  EXPECT_EQ(raycast(land, props, {-30, -30, 1.2}, {80, 0, -2})->prop, id);
  ASSERT_TRUE(props.move(id, {40, -30, -0.5}));
  EXPECT_EQ(raycast(land, props, {-30, -30, 1.2}, {80, 0, -2}).status(), Status::not_loaded);
  EXPECT_TRUE(line_of_sight(land, props, {-30, -30, 1.2}, {50, -30, -0.8}).is_blocked());
}

TEST(PropCasts, LetNoRayThroughTheJointsOfAWall) {
  const Terrain land = plain().build();
  Props props(UpAxis::z);
  for (int row = 0; row < 4; ++row) {
    for (int column = 0; column < 4; ++column) {
      ASSERT_TRUE(props.add(Prop::box({0, column + 0.5, row + 10.5}, {1e-4F, 0.5F, 0.5F})));
    }
  }
  Random random(2);
  for (int turn = 0; turn < cases(2000); ++turn) {
    const Vec3d joint(0, 1 + random.below(3), turn % 2 == 0 ? 12 : random.uniform(11, 13));
    const Vec3d arm = turn % 5 == 0 ? Vec3d(3, 0, 0) : Vec3d(random_direction(random) * 5);
    ASSERT_TRUE(line_of_sight(land, props, joint - arm, joint + arm).is_blocked()) << turn;
  }
}

TEST(PropCasts, RunAlongATiledFloorAsFarAsItsWall) {
  const Terrain land = plain().build();
  for (const double degrees : {0.0, 20.0}) {
    const Rotation tilt = turn_about({0, 1, 0}, degrees);
    const double angle = degrees * std::atan(1.0) / 45;
    const auto at = [&](double x, double y, double z) {
      return Vec3d(x * std::cos(angle) + z * std::sin(angle), y,
                   30 + z * std::cos(angle) - x * std::sin(angle));
    };
    Props props(UpAxis::z);
    for (int tile = 0; tile < 40; ++tile) {
      const auto [row, column] = std::div(tile, 20);
      ASSERT_TRUE(
          props.add(Prop::box(at(column + 0.5, row - 0.5, -0.1), {0.5F, 0.5F, 0.1F}, tilt)));
    }
    const PropId wall = props.add(Prop::box(at(19, 0, 1), {1, 1, 1}, tilt))->id;
    for (const Vec3d& from : {at(0.3, 0.4, 0), at(2, 0.4, 0), at(2, 0, 0), at(7.7, -0.9, 0)}) {
      const Vec3d to = at(15.2, 0, 0);
      EXPECT_TRUE(line_of_sight(land, props, from, to)) << degrees << ' ' << from.x();
      EXPECT_TRUE(line_of_sight(land, props, to.cast<float>(), from.cast<float>()));
      EXPECT_EQ(raycast(land, props, from, to - from).status(), Status::clear);
      const Answer<WorldHit> hit = raycast(land, props, from, at(19, 0, 0) - from);
      ASSERT_TRUE(hit);
      EXPECT_EQ(hit->prop, wall);
      EXPECT_NEAR(hit->point.x(), at(18, 0, 0).x(), 1e-4);
    }
    const PropId near_wall = props.add(Prop::box(at(1, 0, 1), {1, 1, 1}, tilt))->id;
    EXPECT_TRUE(line_of_sight(land, props, at(2, 0.4, 0), at(18, 0.4, 0)));
    EXPECT_TRUE(line_of_sight(land, props, at(18, 0.4, 0), at(2, 0.4, 0)));
    ASSERT_TRUE(props.remove(near_wall));
    // From where four tiles meet two bricks.
    const std::array bricks = {props.add(Prop::box(at(1, -1, 1), {1, 1, 1}, tilt))->id,
                               props.add(Prop::box(at(1, 1, 1), {1, 1, 1}, tilt))->id};
    EXPECT_TRUE(line_of_sight(land, props, at(2, 0, 0), at(18, 0, 0))) << degrees;
    ASSERT_TRUE(props.remove(bricks[0]) && props.remove(bricks[1]));
    for (const double y : {0.0, 0.4}) {
      EXPECT_TRUE(line_of_sight(land, props, at(2, y, 0), at(2, y, -1)).is_blocked()) << "a seam";
      EXPECT_TRUE(line_of_sight(land, props, at(0, y, 0), at(0, y, -1)))
          << "the floor's outer side";
    }
  }
}

TEST(PropCasts, SeeFromTheEdgeOfOnePropToTheFaceOfAnother) {
  const Terrain land = plain().build();
  Props props(UpAxis::z);
  ASSERT_TRUE(props.add(Prop::box({0, 0, 30}, {1, 1, 1})));
  ASSERT_TRUE(props.add(Prop::box({4, 0, 26}, {1, 1, 1})));
  EXPECT_TRUE(line_of_sight(land, props, Vec3d(1, 0, 31), Vec3d(3, 0, 26)));
  EXPECT_TRUE(line_of_sight(land, props, Vec3d(3, 0, 26), Vec3d(1, 0, 31)));
  EXPECT_TRUE(line_of_sight(land, props, Vec3d(1, 0, 31), Vec3d(3.001, 0, 26)).is_blocked());
}

TEST(PropCasts, GrazeTheOutermostPropAndPassWhereItHasGone) {
  const Terrain land = plain().build();
  Props props(UpAxis::z);
  ASSERT_TRUE(props.add(Prop::box({0, 0, 30}, {1, 1, 1})));
  const PropId outermost = props.add(Prop::box({20, 20, 40}, {1, 1, 1}))->id;
  const auto cast_at = [&](double height) {
    return cast_sphere(land, props, Vec3d(-40, 20, height), 0.5F, {100, 0, 0});
  };
  EXPECT_EQ(cast_at(41.499).value_or_nan().prop, outermost);
  EXPECT_EQ(cast_at(41.501).status(), Status::clear);
  ASSERT_TRUE(props.remove(outermost));
  EXPECT_EQ(cast_at(41.499).status(), Status::clear);
  EXPECT_NEAR(raycast(land, props, Vec3d(20, 20, 30), {-40, -40, 0}).value_or_nan().fraction, 0.475,
              1e-9);
}

TEST(PropCasts, SeeAPointOnAPropFromItsOwnSideOnly) {
  const Terrain land = plain().build();
  Random random(3);
  for (int turn = 0; turn < cases(1000); ++turn) {
    Props props(UpAxis::z);
    const Vec3d centre(40, -30, 50);
    ASSERT_TRUE(props.add(random_prop(random, UpAxis::z, centre, 0.1, 2)));
    const Vec3d eye = centre + random_direction(random) * 9;
    const Vec3d point = raycast(land, props, eye, centre - eye)->point;
    ASSERT_TRUE(line_of_sight(land, props, eye, point)) << turn;
    ASSERT_TRUE(line_of_sight(land, props, point.cast<float>(), eye.cast<float>())) << turn;
    ASSERT_TRUE(line_of_sight(land, props, 2 * centre - eye, point).is_blocked()) << turn;
    ASSERT_TRUE(line_of_sight(land, props, point, 2 * centre - eye).is_blocked()) << turn;
  }
}

TEST(PropCasts, SlideDownATiledRampWithNoGapAndNoSnag) {
  const Terrain land = plain().build();
  Props props(UpAxis::z);
  const Vec3d down = Vec3d(3, 0, -1).normalized();
  for (int tile = 0; tile < 40; ++tile) {
    ASSERT_TRUE(
        props.add(Prop::box(Vec3d(0, 0, 30) + down * tile, {0.5F, 2, 0.1F},
                            turn_about({0, 1, 0}, std::atan(1.0 / 3) * 45 / std::atan(1.0)))));
  }
  Vec3d centre(0, 0, 31);
  for (int tick = 0; tick < 1000; ++tick) {
    Vec3d move(0, 0, -0.1);
    if (const Answer<WorldHit> hit = cast_sphere(land, props, centre, 0.2F, move)) {
      ASSERT_FALSE(hit->started_inside);
      centre += move * hit->fraction;
      move = (move - hit->normal.cast<double>() * move.dot(hit->normal.cast<double>())) *
             (1 - hit->fraction);
      ASSERT_EQ(cast_sphere(land, props, centre, 0.2F, move).status(), Status::clear) << tick;
    }
    centre += move;
  }
  EXPECT_GT(centre.x(), 29);
}

template <class Scalar>
void compare_batches(const Terrain& land, const Props& props, Random& random) {
  constexpr std::size_t count = 300;
  std::vector<Vector3<Scalar>> as, bs, deltas;
  while (as.size() < count) {
    as.push_back((Vec3d(0, 0, 4) + random_direction(random) * 5).cast<Scalar>());
    bs.push_back(as.back() + random_direction(random).cast<Scalar>());
    deltas.push_back((random_direction(random) * 12).cast<Scalar>());
  }
  as[7].x() = NAN;
  std::vector<Answer<WorldHit>> rays(count), spheres(count), capsules(count);
  std::vector<Sight> sights(count);
  const std::size_t allocations = allocation_count();
  const std::size_t misses = *raycasts(land, props, as, deltas, rays);
  ASSERT_TRUE(cast_spheres(land, props, as, 0.3F, deltas, spheres));
  ASSERT_TRUE(cast_capsules(land, props, as, bs, 0.3F, deltas, capsules));
  ASSERT_TRUE(lines_of_sight(land, props, as, deltas, sights));
  EXPECT_EQ(allocation_count(), allocations);
  EXPECT_EQ(misses, count - static_cast<std::size_t>(
                                std::ranges::count_if(rays, &Answer<WorldHit>::has_value)));
  const auto same = [](const Answer<WorldHit>& one, const Answer<WorldHit>& other) {
    return one.status() == other.status() &&
           (!one || (one->fraction == other->fraction && one->point == other->point &&
                     one->prop == other->prop));
  };
  for (std::size_t i = 0; i < count; ++i) {
    ASSERT_TRUE(same(rays[i], raycast(land, props, as[i], deltas[i])));
    ASSERT_TRUE(same(spheres[i], cast_sphere(land, props, as[i], 0.3F, deltas[i])));
    ASSERT_TRUE(same(capsules[i], cast_capsule(land, props, as[i], bs[i], 0.3F, deltas[i])));
    ASSERT_EQ(sights[i].status, line_of_sight(land, props, as[i], deltas[i]).status);
  }
  EXPECT_FALSE(raycasts(land, props, as, deltas, {}));
  EXPECT_FALSE(cast_spheres(land, props, as, -1, deltas, spheres));
}

TEST(PropCasts, InBatchesGiveTheBitsOfSingleCalls) {
  const Terrain land = plain().build();
  Random random(4);
  Props props(UpAxis::z);
  for (const Prop& prop : random_village(random, land, {0, 0, 0}, 10, 60)) {
    ASSERT_TRUE(props.add(prop));
  }
  compare_batches<float>(land, props, random);
  compare_batches<double>(land, props, random);
}

}  // namespace
}  // namespace terrain::test
