// The loop that every game writes: cast, advance to the hit, slide. The caller leaves no gap.
#include <cmath>
#include <numbers>
#include <utility>

#include "collision/trial.hpp"
#include "generator/island.hpp"

namespace terrain::test {
namespace {

/// A ray has no radius, and a sphere no axis.
struct Body {
  const char* name;
  float radius;
  Vec3d axis;
};

const std::array<Body, 4> bodies = {{{"sphere", 0.1F, {0, 0, 0}},
                                     {"upright capsule", 0.3F, {0, 0, 1}},
                                     {"tilted capsule", 0.15F, {0.5, 0.25, 0.125}},
                                     {"ray", 0, {0, 0, 0}}}};

/// A body that gravity pulls, in the world's coordinates and the caller's own precision.
template <class Scalar>
struct Thrown {
  using Vector = Vector3<Scalar>;

  Answer<Hit<Scalar>> cast(const Vector& move) const {
    return radius == 0 ? raycast(terrain, position, move, options)
                       : cast_capsule(terrain, position, position + axis, radius, move, options);
  }

  /// How many casts hit.
  int tick() {
    constexpr auto dt = static_cast<Scalar>(1.0 / 60);
    velocity = velocity * keeps + gravity * dt;
    Vector move = velocity * dt;
    for (int hits = 0; hits < 4; ++hits) {
      const auto hit = cast(move);
      if (!hit) {
        position += move;
        return hits;
      }
      const Vector normal = hit->normal.template cast<Scalar>();
      was_inside = was_inside || hit->started_inside;
      // Within rounding, as when a slide is projected a second time.
      hit_what_it_left =
          hit_what_it_left || (!hit->started_inside && move.dot(normal) > 1e-4 * move.norm());
      position += hit->fraction * move;
      move *= 1 - hit->fraction;
      move -= move.dot(normal) * normal;
      velocity -= std::min<Scalar>(velocity.dot(normal), 0) * normal;
    }
    return 4;
  }

  const Terrain& terrain;
  float radius;
  Vector axis;
  Vector gravity;
  Vector position;
  Vector velocity;
  Scalar keeps;  ///< The share of its speed, each tick.
  CastOptions options = {};
  bool was_inside = false;
  bool hit_what_it_left = false;
};

/// How far a body is in the ground, by the oracle.
double depth_of(const Trial& trial, const Vec3d& a, const Vec3d& b, double radius) {
  const double distance = trial.oracle.nearest(a, b).distance;
  return trial.oracle.is_inside(a) ? radius + distance : radius - distance;
}

/// Whether a body could move a little in some direction that leads clearly downhill, and be no
/// deeper. One that cannot is in a pit, and is right to stay there.
bool could_go_downhill(const Vec3d& at, const std::function<double(const Vec3d&)>& depth_at) {
  const double step = 0.02;
  const double depth = std::max(depth_at(at), 0.0) + 1e-9;
  for (int turn = 0; turn < 64; ++turn) {
    const double angle = turn * std::numbers::pi / 32;
    const Vec3d move = step * Vec3d(std::cos(angle), std::sin(angle), -0.1);
    if (depth_at(at + move / 4) <= depth && depth_at(at + move) <= depth) {
      return true;
    }
  }
  return false;
}

template <class Scalar>
void throw_bodies(const Trial& trial, int count) {
  const TestMap& map = trial.map;
  const auto in_world = [&](const Vec3d& vector) {
    return Vector3<Scalar>(map.swap_up(vector).cast<Scalar>());
  };
  Random random(1);
  Tally stayed_on_the_map(0.5);
  for (int index = 0; index < count; ++index) {
    const Body& body = bodies.at(index % bodies.size());
    Vec3d start = map.random_point(random, -8);
    start.z() = *trial.oracle.rest_height(start.x(), start.y(), 1) + 1.5;
    Thrown<Scalar> thrown{trial.terrain,
                          body.radius,
                          in_world(body.axis),
                          in_world({0, 0, -9.81}),
                          in_world(start),
                          in_world(3 * random_direction(random)),
                          index / 4 % 2 == 0 ? Scalar{1} : static_cast<Scalar>(0.95)};
    SCOPED_TRACE(map.name + ": " + body.name + " " + std::to_string(index) + " of " +
                 std::to_string(sizeof(Scalar)) + " bytes");
    const auto is_on_map = [&](const Vec3d& at) {
      const Vec3d first = map.at(1, 1);
      const Vec3d last = map.at(map.layout.columns - 2, map.layout.rows - 2);
      return at.x() > first.x() && at.x() < last.x() && at.y() > first.y() && at.y() < last.y();
    };
    int stuck_ticks = 0;
    Vec3d at = start;
    for (int tick = 0; tick < 400 && is_on_map(at); ++tick) {
      const int hits = thrown.tick();
      const Vec3d before = std::exchange(at, map.swap_up(thrown.position));
      stuck_ticks = hits == 4 && (at - before).norm() < 1e-5 ? stuck_ticks + 1 : 0;
      ASSERT_FALSE(thrown.was_inside) << "tick " << tick << " at " << text_of(at);
      ASSERT_FALSE(thrown.hit_what_it_left) << "tick " << tick << " at " << text_of(at);
      if (stuck_ticks == 10) {
        ASSERT_FALSE(could_go_downhill(
            at, [&](const Vec3d& a) { return depth_of(trial, a, a + body.axis, body.radius); }))
            << "frozen on tick " << tick << " at " << text_of(at);
      }
    }
    if (stayed_on_the_map.admits(is_on_map(at))) {
      const double rounding = std::numeric_limits<Scalar>::epsilon() * at.cwiseAbs().sum();
      // At the bottom of a pit between needles, a point is that times their slope deep.
      ASSERT_LE(depth_of(trial, at, at + body.axis, body.radius),
                trial.touching(1) + (body.radius > 0 ? 2 : 12) * rounding);
    }
  }
}

/// Each relief, from one origin.
std::vector<Trial> trials_at(double x, double y, double height) {
  std::vector<TestMap> maps;
  for (const Relief relief : {Relief::smooth, Relief::stepped, Relief::spiky}) {
    const std::size_t index = maps.size();
    maps.push_back(random_map({.relief = relief,
                               .layout = {.columns = 33,
                                          .rows = 33,
                                          .origin_x = x,
                                          .origin_y = y,
                                          .height_offset = height,
                                          .diagonal = every_diagonal.at(index),
                                          .up = every_up_axis.at(index % 2)},
                               .type = index == 1 ? SampleType::f32 : SampleType::u16}));
  }
  return trials_of(maps);
}

TEST(SlidingLoop, NeitherFreezesNorEndsInsideInDoubles) {
  for (const Vec3d& origin : {Vec3d(0, 0, 0), Vec3d(500, 300, 100), Vec3d(5e5, 9e6, 3000)}) {
    for (const Trial& trial : trials_at(origin.x(), origin.y(), origin.z())) {
      throw_bodies<double>(trial, cases(16));
    }
  }
}

TEST(SlidingLoop, NeitherFreezesNorEndsInsideInFloats) {
  for (const Vec3d& origin : {Vec3d(0, 0, 0), Vec3d(500, 300, 100), Vec3d(8000, -8000, 10)}) {
    for (const Trial& trial : trials_at(origin.x(), origin.y(), origin.z())) {
      throw_bodies<float>(trial, cases(16));
    }
  }
}

template <class Scalar>
void throw_on_island(const Terrain& island) {
  Random random(2);
  for (int index = 0; index < cases(100); ++index) {
    Vec3d start(random.uniform(100, 400), random.uniform(100, 400), 0);
    start.z() = *height_at(island, start.x(), start.y()) + 2;
    Thrown<Scalar> ball{island,
                        0.1F,
                        {0, 0, 0},
                        Vec3d(0, 0, -9.81).cast<Scalar>(),
                        start.cast<Scalar>(),
                        (5 * random_direction(random)).cast<Scalar>(),
                        1};
    int stuck_ticks = 0;
    for (int tick = 0; tick < 600 && height_at(island, ball.position.x(), ball.position.y());
         ++tick) {
      const Vector3<Scalar> before = ball.position;
      stuck_ticks = ball.tick() == 4 && ball.position == before ? stuck_ticks + 1 : 0;
      ASSERT_FALSE(stuck_ticks == 3 &&
                   could_go_downhill(before.template cast<double>(),
                                     [&](const Vec3d& at) {
                                       return ball.radius - closest_point(island, at)->distance;
                                     }))
          << "ball " << index << " froze";
      ASSERT_FALSE(ball.was_inside || ball.hit_what_it_left) << "ball " << index;
    }
  }
}

TEST(SlidingLoop, KeepsBallsRollingOnTheIsland) {
  const generator::Heightmap map = generator::island();
  const Terrain island = *Terrain::from_samples(map.layout, map.samples);
  throw_on_island<float>(island);
  throw_on_island<double>(island);
}

TEST(SlidingLoop, RunsDownACreaseThatIsSharperThanARightAngle) {
  for (const Trial& trial : trials_on([](double x, double y) { return 3 * std::abs(x) - y / 4; })) {
    for (const float radius : {0.0F, 0.1F}) {
      const auto in_world = [&](const Vec3d& vector) { return trial.map.swap_up(vector); };
      Thrown<double> ball{trial.terrain,           radius,    {0, 0, 0}, in_world({0, 0, -9.81}),
                          in_world({0, -8, 2.35}), {0, 0, 0}, 1};
      for (int tick = 0; tick < 120; ++tick) {
        ball.tick();
      }
      // Two seconds at g·sin·cos of the crease's slope, less the fall into it.
      EXPECT_NEAR(in_world(ball.position).y() + 8, 9.81 * (4.0 / 17) * 2, 0.15)
          << trial.map.name << ", radius " << radius;
    }
  }
}

template <class Scalar>
void expect_underground_to_change_nothing(const Trial& trial) {
  const auto in_world = [&](const Vec3d& vector) {
    return Vector3<Scalar>(trial.map.swap_up(vector).cast<Scalar>());
  };
  for (const Body& body : bodies) {
    Thrown<Scalar> plain{trial.terrain,
                         body.radius,
                         in_world(body.axis),
                         in_world({0, 0, -9.81}),
                         in_world({-3, 0.3, 4}),
                         in_world({1, 0.5, 0}),
                         1};
    Thrown<Scalar> told = plain;
    told.options.underground = true;
    int hits = 0;
    for (int tick = 0; tick < 200; ++tick) {
      hits += plain.tick();
      told.tick();
      ASSERT_EQ(told.position, plain.position) << trial.map.name << ": " << body.name;
    }
    EXPECT_GT(hits, 50);
  }
}

TEST(Sliding, OnTheSurfaceIsTheSameIfEveryCastIsToldThatItIsUnderground) {
  for (const Trial& trial :
       trials_on([](double x, double y) { return 0.7 * std::abs(x) + 0.05 * y * y; })) {
    expect_underground_to_change_nothing<float>(trial);
    expect_underground_to_change_nothing<double>(trial);
  }
}

TEST(Sliding, GoesOnIntoACaveIfEveryCastIsToldThatItIsUnderground) {
  for (const Trial& trial :
       trials_on([](double x, double y) { return trenched_ground(x, y) + (x > 0 ? 4 : 0); })) {
    const TestMap& map = trial.map;
    for (const Body& body : bodies) {
      Thrown<double> grenade{trial.terrain,
                             body.radius,
                             map.swap_up(body.axis),
                             map.swap_up(Vec3d(0, 0, -9.81)),
                             map.swap_up(Vec3d(-8, 0.3, 0.5)),
                             map.swap_up(Vec3d(10, 0, 0)),
                             1,
                             {.underground = true}};
      int hits = 0;
      for (int tick = 0; tick < 90; ++tick) {
        hits += grenade.tick();
      }
      EXPECT_GT(hits, 0) << "it slides to the mouth";
      EXPECT_FALSE(grenade.was_inside);
      EXPECT_NEAR(grenade.position.x(), 7, 0.2) << map.name << ": " << body.name;
      EXPECT_LT(map.swap_up(grenade.position).z(), 0);
    }
  }
}

}  // namespace
}  // namespace terrain::test
