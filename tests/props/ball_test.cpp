#include "terrain/ball.hpp"

#include <gtest/gtest.h>

#include <Eigen/Geometry>
#include <iomanip>

#include "character/soak.hpp"
#include "support/allocation_counter.hpp"
#include "support/oracle.hpp"
#include "support/village.hpp"
#include "terrain/surface.hpp"

namespace terrain::test {
namespace {

constexpr double gravity = 9.81F;
constexpr std::array rates = {10, 60, 144, 1000};

/// It falls along x, and is at `altitude` over the origin.
TestMap slope(double fall, UpAxis up = UpAxis::z, double altitude = 0) {
  return map_of({.columns = 65, .rows = 65, .origin_x = -32, .origin_y = -32, .up = up},
                [=](int column, int) { return altitude - fall * (column - 32); });
}

BallState played(const Terrain& land, const BallSettings& settings, BallState ball, double seconds,
                 int rate, const Props* props = nullptr) {
  for (auto ticks = std::lround(seconds * rate); ticks > 0; --ticks) {
    ball = move_ball(land, settings, ball, 1.0 / rate, props);
  }
  return ball;
}

TEST(Ball, FliesOnAParabolaAndBouncesByItsRestitution) {
  const Terrain land = slope(0).build();
  for (const int rate : rates) {
    // It lands after one second, at the speed of one second's fall.
    const BallState start = {.position = {0, 0, 0.1 + gravity / 2}};
    EXPECT_NEAR(played(land, {}, start, 0.5, rate).position.z(), 0.1 + gravity * 3 / 8, 1e-4);
    const BallState risen = played(land, {}, start, 1.5, rate);
    EXPECT_NEAR(risen.velocity.z(), gravity * (0.4 - 0.5), 0.01);
    EXPECT_NEAR(risen.position.z(), 0.1 + gravity * (0.4 * 0.5 - 0.125), 0.01);
  }
  const BallState hit =
      move_ball(land, {}, {.position = {0, 0, 0.1}, .velocity = {0, 0, -5}}, 0.01);
  EXPECT_TRUE(hit.bounced);
  EXPECT_NEAR(hit.impact_speed, 5, 1e-3);
  EXPECT_EQ(hit.normal, Vec3(0, 0, 1));
}

TEST(Ball, RollsDownASlopeAsASolidSphereDoes) {
  for (const UpAxis up : every_up_axis) {
    const TestMap map = slope(0.5, up);
    const Vec3d normal = map.swap_up(Vec3d(0.5, 0, 1).normalized());
    for (const int rate : rates) {
      const BallState ball = played(map.build(), {}, {.position = normal * 0.1}, 2, rate);
      EXPECT_EQ(ball.phase, BallPhase::rolling);
      EXPECT_NEAR(ball.velocity.norm(), 2 * gravity * 5 / 7 * (0.5 - 0.2) / std::sqrt(1.25), 0.01);
      // The point that touches the ground stands still.
      EXPECT_LT((ball.velocity + ball.spin.cross(normal.cast<float>() * -0.1F)).norm(), 1e-3);
    }
  }
}

TEST(Ball, RestsToTheBitOnAGentleSlopeAndWakesWhenTheGroundGoes) {
  for (const double altitude : {0, 3000}) {
    const Terrain land = slope(0.15, UpAxis::z, altitude).build();
    for (const int rate : rates) {
      const BallState ball =
          played(land, {}, {.position = {0, 0, altitude + 1}, .velocity = {-2, 1, 0}}, 8, rate);
      EXPECT_EQ(ball.phase, BallPhase::resting) << altitude << ' ' << rate;
      EXPECT_EQ(played(land, {}, ball, 1, rate), ball);
      EXPECT_EQ(played(slope(0).build(), {}, ball, 0.1, rate).position == ball.position, false);
    }
  }
}

TEST(Ball, OneThatIsThinnerThanTheSkinStaysOnTheGround) {
  // Floats are 0.24 mm apart at this height, and the skin is 1 mm.
  Random random(3);
  const Terrain land = map_of({.columns = 65, .rows = 65}, [&](int column, int row) {
                         return 4000 + 0.01 * (std::pow(column - 32, 2) + std::pow(row - 32, 2)) +
                                random.uniform(0, 1);
                       }).build();
  for (int turn = 0; turn < 30; ++turn) {
    const BallSettings pellet = {.radius = static_cast<float>(random.uniform(0.001, 0.003))};
    const BallState ball = played(
        land, pellet, {.position = {random.uniform(28, 36), random.uniform(28, 36), 4005}}, 6, 60);
    ASSERT_FALSE(ball.underground) << turn;
    ASSERT_NEAR(ball.position.z(), *height_at(land, ball.position.x(), ball.position.y()), 0.01);
  }
}

TEST(Ball, RidesAMovingPropAndIsStruckByOne) {
  const Terrain land = slope(0).build();
  for (const int rate : rates) {
    Props props(UpAxis::z);
    const PropId lift = props
                            .add({.centre = {0, 9, 1},
                                  .half_extents = {3, 3, 0.1F},
                                  .velocity = {1, 0, 1},
                                  .material = 3})
                            ->id;
    const PropId bat =
        props.add({.centre = {-1, 0, 0}, .half_extents = {0.001F, 1, 1}, .velocity = {10, 0, 0}})
            ->id;
    std::array balls = {BallState{.position = {0, 9, 1.5}}, BallState{.position = {0, 0, 0.1}}};
    for (int tick = 0; tick < 2 * rate; ++tick) {
      ASSERT_EQ(*move_balls(land, {}, balls, 1.0 / rate, &props), 0U);
      for (const PropId id : {lift, bat}) {
        ASSERT_TRUE(props.move(
            id, props.find(id)->centre + props.find(id)->velocity.cast<double>() / rate));
      }
      ASSERT_GT(balls[1].position.x(), props.find(bat)->centre.x() + 0.1) << rate;
    }
    EXPECT_EQ(balls[0].phase, BallPhase::resting);
    EXPECT_EQ(balls[0].velocity, Vec3(1, 0, 1));
    EXPECT_EQ(balls[0].prop, lift);
    EXPECT_EQ(balls[0].material, 3);
    EXPECT_NEAR(balls[0].position.z(), 3.2, 1e-4);
  }
}

TEST(Ball, ComesOutOfTheGroundAndOfProps) {
  const Terrain land = slope(0).build();
  Props props(UpAxis::z);
  ASSERT_TRUE(props.add(Prop::box({9, 0, 1}, {3, 3, 1})));
  EXPECT_NEAR(played(land, {}, {.position = {0, 0, -50}}, 1, 60).position.z(), 0.1, 1e-4);
  EXPECT_NEAR(played(land, {}, {.position = {9, 0, 0.2}}, 1, 60, &props).position.z(), 2.1, 1e-4);
}

TEST(Ball, FallsThroughAHoleAndWaitsForATile) {
  TestMap map = slope(0);
  map.sample(32, 32) = NAN;
  const BallState fallen =
      played(map.build(), {}, {.position = {0, 0, 0.5}, .velocity = {1, 0, 0}}, 2, 60);
  EXPECT_TRUE(fallen.underground);
  EXPECT_NEAR(fallen.position.z(), 0.5 - 2 * gravity, 1e-3);

  Terrain world = map.build_tiled(32);
  ASSERT_TRUE(world.detach({1, 0}));
  const BallState waiting =
      played(world, {}, {.position = {-9, -9, 0.1}, .velocity = {20, 0, 0}}, 2, 60);
  EXPECT_EQ(waiting.status, Status::not_loaded);
  EXPECT_LT(waiting.position.x(), 0);
  EXPECT_GT(waiting.velocity.x(), 5);
}

TEST(Ball, RefusesBadArgumentsByName) {
  const Terrain land = slope(0).build();
  const Props other(UpAxis::y);
  const std::pair<std::string_view, const char*> refusals[] = {
      {why_ball_is_invalid(land, {.radius = 0}), "radius"},
      {why_ball_is_invalid(land, {.restitution = 1.1F}), "restitution"},
      {why_ball_is_invalid(land, {.friction = NAN}), "friction"},
      {why_ball_is_invalid(land, {.rolling_resistance = -1}), "rolling_resistance"},
      {why_ball_is_invalid(land, {}, {.spin = {0, INFINITY, 0}}), "spin"},
      {why_ball_is_invalid(land, {}, {}, -1), "time step"},
      {why_ball_is_invalid(land, {}, {}, 0, &other), "up axes"}};
  for (const auto& [message, word] : refusals) {
    EXPECT_NE(message.find(word), std::string_view::npos) << word;
  }
  const BallState ball = {.position = {1, 2, 3}};
  EXPECT_EQ(move_ball(land, {.radius = 0}, ball, 0.1),
            (BallState{.position = {1, 2, 3}, .status = Status::invalid}));
  EXPECT_FALSE(move_balls(land, {.radius = 0}, {}, 0.1));
}

TEST(Ball, NeverLeavesACageOfThinWallsAtAnySpeed) {
  const Terrain land = slope(0.3).build();
  Props props(UpAxis::z);
  for (int axis = 0; axis < 3; ++axis) {
    for (const double side : {-2, 2}) {
      ASSERT_TRUE(props.add(
          Prop::box(Vec3d::Unit(axis) * side, Vec3::Constant(3) - Vec3::Unit(axis) * 2.9998F)));
    }
  }
  Random random(1);
  BallState ball = {.position = {0, 0, 1}};
  for (int tick = 0; tick < cases(3000); ++tick) {
    if (tick % 10 == 0) {
      ball.velocity = random_vector(random, 1, 1e4).cast<float>();
    }
    ball = move_ball(land, {.radius = 0.005F, .restitution = 0.9F}, ball, 1.0 / 30, &props);
    ASSERT_LT(ball.position.cwiseAbs().maxCoeff(), 2) << tick;
    ASSERT_GT(ball.position.z(), -0.3 * ball.position.x()) << tick;
  }
}

/// A ball with settings of its own, thrown into a village, and judged by the oracles.
class Throw {
 public:
  Throw(const TestMap& map, const Terrain& land, const Oracle& oracle, Random& random)
      : map_(map),
        land_(land),
        oracle_(oracle),
        props_(map.layout.up),
        dt_(1.0 / rates[random.below(3)]) {
    if (random.below(2) == 0) {
      settings_.radius = static_cast<float>(random_size(random, 0.03, 1));
      settings_.restitution = static_cast<float>(random.below(5)) / 4;
      settings_.friction = static_cast<float>(random.below(3)) / 2;
      settings_.rolling_resistance = static_cast<float>(random.below(3)) / 5;
    }
    Vec3d start = map.random_point(random);
    start.z() = oracle.height_at(start.x(), start.y()).value_or(0) + 3;
    ball_.position = map.swap_up(start);
    ball_.velocity = random_vector(random, 1, 20).cast<float>();
    village_ = random_village(random, land, ball_.position, 5, random.below(2) * 20);
    for (const Prop& prop : village_) {
      EXPECT_TRUE(props_.add(prop));
    }
    ball_ = move_ball(land, settings_, ball_, 0, &props_);
  }

  /// Plays until it rests or has left the map.
  void play(int& rested) {
    double still_for = 0;
    Vec3d anchor = ball_.position;
    for (double time = 0; time < 12 && ball_.phase != BallPhase::resting; time += dt_) {
      const BallState before = ball_;
      const std::size_t allocations = allocation_count();
      ball_ = move_ball(land_, settings_, before, dt_, &props_);
      ASSERT_EQ(allocation_count(), allocations);
      ASSERT_EQ(ball_.status, Status::ok);
      const Vec3d centre = map_.swap_up(ball_.position);
      const std::optional<double> ground = oracle_.height_at(centre.x(), centre.y());
      if (!ground) {
        return;
      }
      ASSERT_TRUE(centre.z() > *ground || map_.has_voids()) << "it tunnelled" << story(before);
      if (ball_.underground) {
        return;
      }
      ASSERT_GT(gap(), -1e-3) << "it is inside" << story(before);
      ASSERT_LT(energy_of(ball_) - energy_of(before), 1e-4 + 1e-6 * before.velocity.squaredNorm())
          << story(before);
      // With no friction or resistance, it may spin on the spot for ever.
      const bool is_still = (ball_.position - anchor).norm() < 1e-3 &&
                            (ball_.spin.isZero(0) || ball_.velocity.norm() > 0.3);
      anchor = is_still ? anchor : ball_.position;
      still_for = is_still && settings_.rolling_resistance > 0 ? still_for + dt_ : 0;
      ASSERT_LT(still_for, 1) << "it froze" << story(before);
    }
    if (ball_.phase == BallPhase::resting) {
      ++rested;
      ASSERT_TRUE(is_held()) << "it rests where it should roll" << story(ball_);
    }
  }

 private:
  /// As the height of a fall.
  double energy_of(const BallState& ball) const {
    const double rim = ball.spin.cast<double>().norm() * settings_.radius;
    return map_.swap_up(ball.position).z() +
           (ball.velocity.cast<double>().squaredNorm() + 0.4 * rim * rim) / (2 * gravity);
  }

  double gap(const Vec3d& offset = Vec3d::Zero()) const {
    const Vec3d centre = map_.swap_up(ball_.position) + offset;
    double nearest = settings_.radius + 0.01;
    for (const Facet* facet : oracle_.facets_near(centre.x(), centre.y(), nearest)) {
      nearest = std::min(nearest, (facet->closest_to(centre) - centre).norm());
    }
    for (const Prop& prop : village_) {
      nearest = std::min(nearest, PropOracle(prop, map_.layout.up).distance(map_.swap_up(centre)));
    }
    return nearest - settings_.radius;
  }

  /// Whether every way down that is clearly steeper than its resistance is barred.
  bool is_held() const {
    const double pace = settings_.radius / 50;
    for (int turn = 0; turn < 32; ++turn) {
      const Vec3d way(std::cos(turn / 5.1), std::sin(turn / 5.1),
                      -settings_.rolling_resistance - 0.2);
      if (gap(way * pace) > std::max(gap(), 0.0)) {
        return false;
      }
    }
    return gap() < 1e-3;
  }

  std::string story(const BallState& before) const {
    std::ostringstream text;
    text << " on " << map_.name << ", dt " << dt_ << ", radius " << settings_.radius
         << ", restitution " << settings_.restitution << ", friction " << settings_.friction
         << ", resistance " << settings_.rolling_resistance;
    for (const BallState* ball : {&before, &ball_}) {
      text << "\n"
           << name_of(ball->phase) << " at " << std::setprecision(12) << ball->position.transpose()
           << std::setprecision(6) << ", velocity " << ball->velocity.transpose() << ", normal "
           << ball->normal.transpose() << ", on a prop " << bool(ball->prop);
    }
    return text.str();
  }

  const TestMap& map_;
  const Terrain& land_;
  const Oracle& oracle_;
  Props props_;
  std::vector<Prop> village_;
  double dt_;
  BallSettings settings_;
  BallState ball_;
};

TEST(Ball, NeverGainsEnergyFreezesOrTunnelsAndMostlyComesToRest) {
  Random random(2);
  int thrown = 0;
  int rested = 0;
  for (const TestMap& map : soak_maps()) {
    const Terrain land = map.build();
    const Oracle oracle(map);
    for (int turn = 0; turn < cases(6); ++turn, ++thrown) {
      Throw(map, land, oracle, random).play(rested);
    }
  }
  EXPECT_GT(rested, thrown / 3);
}

}  // namespace
}  // namespace terrain::test
