// The scene in which two crowds meet in a village on hills, one by a flow field and one by routes.
#include "navigation/worlds.hpp"
#include "scenes/scenes.hpp"
#include "support/digest.hpp"
#include "terrain/crowd.hpp"

namespace terrain::test {

void play_crowds(Digest& digest) {
  Random random(1);
  for (const UpAxis up : {UpAxis::z, UpAxis::y}) {
    World world = hills(32, 1, 1, {.up = up});
    build_village(world, {8, 8, 24, 24}, random);
    const WalkableGround ground = world.build();
    const auto near = [&](double x, double y) {
      return nearest_standing_place(ground, world.at(x, y), 100).value_or_nan();
    };
    const FlowField field = or_throw(FlowField::build(ground, near(28, 16)));
    std::vector<CharacterState> states;
    std::vector<CrowdMember> members;
    for (int member = 0; member < 16; ++member) {
      states.push_back({.position = near(random.uniform(3, 6), 12 + member / 2.0)});
      members.push_back({.field = &field});
      states.push_back({.position = near(random.uniform(26, 29), 12 + member / 2.0)});
      members.push_back({.goal = near(4, 16), .speed = 4});
    }
    CrowdSteering steering = or_throw(CrowdSteering::make(ground, states.size()));
    for (int tick = 0; tick < 200; ++tick) {
      digest.add(steering.step(states, members, 0.07).has_value());
      for (std::size_t member = 0; member < states.size(); ++member) {
        digest.add(states[member], members[member].activity);
      }
    }
  }
}

}  // namespace terrain::test
