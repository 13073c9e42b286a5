// Scenes in villages of props: casts, characters that walk and swim, and balls.
#include "scenes/random_vector.hpp"
#include "scenes/scenes.hpp"
#include "support/digest.hpp"
#include "support/village.hpp"
#include "terrain/ball.hpp"
#include "terrain/prop_casts.hpp"

namespace terrain::test {
namespace {

/// Calls `play(terrain, props, place)` on each map, with a place over the middle of a village.
template <class Play>
void in_each_village(Random& random, Play play) {
  for (const TestMap& map : assorted_maps()) {
    const Terrain terrain = map.build();
    const Vec3d place =
        map.swap_up(map.random_point_above(random, 0, 0.1)) + up_vector(map.layout.up);
    Props props(map.layout.up);
    for (Prop prop : random_village(random, terrain, place, 4, 12)) {
      prop.velocity = random.below(8) == 0 ? random_vector(random, 1) : Vec3::Zero();
      std::ignore = props.add(prop);
    }
    play(terrain, props, place);
  }
}

}  // namespace

void play_prop_casts(Digest& digest) {
  Random random(1);
  in_each_village(random, [&](const Terrain& terrain, const Props& props, const Vec3d& place) {
    for (int turn = 0; turn < 20; ++turn) {
      const Vec3d a = place + random_vector(random, 3).cast<double>();
      const Vec3d b = a + random_vector(random, 1).cast<double>();
      const Vec3 delta = random_vector(random, 9);
      for (const Answer<WorldHit>& hit :
           {raycast(terrain, props, a, delta), cast_sphere(terrain, props, a, 0.2F, delta),
            cast_capsule(terrain, props, a, b, 0.2F, delta)}) {
        // The ground's own hits have their own scenes.
        if (hit && hit->prop) {
          digest.add(hit->prop.index, static_cast<const Hit<double>&>(*hit));
        }
      }
    }
  });
}

void play_village_walk(Digest& digest) {
  Random random(2);
  in_each_village(random, [&](const Terrain& terrain, const Props& props, const Vec3d& place) {
    const double height = place[terrain.layout().up == UpAxis::z ? 2 : 1];
    const Environment environment = {&props, height + random.uniform(-4, 1)};
    CharacterState state = {.position = place};
    CharacterInput input;
    for (int tick = 0; tick < 200; ++tick) {
      input.velocity = tick % 40 == 0 ? random_vector(random, 5) : input.velocity;
      input.jump = random.below(60) == 0;
      state = move_character(terrain, {}, state, input, 1.0 / 30, environment);
      digest.add(state, state.prop.index);
    }
  });
}

void play_balls(Digest& digest) {
  Random random(3);
  in_each_village(random, [&](const Terrain& terrain, const Props& props, const Vec3d& place) {
    BallState ball = {.position = place, .velocity = random_vector(random, 5)};
    for (int tick = 0; tick < 120; ++tick) {
      ball = move_ball(terrain, {}, ball, 1.0 / 30, &props);
      digest.add(ball.position, ball.velocity, ball.spin, ball.phase, ball.status,
                 ball.impact_speed, ball.normal, ball.prop.index);
    }
  });
}

}  // namespace terrain::test
