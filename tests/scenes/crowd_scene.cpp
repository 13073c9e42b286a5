// The scene in which two crowds meet in a village on hills, one by a flow field and one by routes.
#include "navigation/worlds.hpp"
#include "scenes/scenes.hpp"
#include "support/digest.hpp"
#include "support/village.hpp"
#include "terrain/crowd.hpp"

namespace terrain::test {

void play_crowds(Digest& digest) {
  Random random(1);
  for (const UpAxis up : {UpAxis::z, UpAxis::y}) {
    const TestMap map =
        random_map({.layout = {.columns = 33, .rows = 33, .height_scale = 0.25, .up = up}});
    const Terrain terrain = map.build();
    const auto over = [&](double x, double y) { return map.swap_up(Vec3d(x, y, 1)); };
    Props props(up);
    for (const Prop& prop : random_village(random, terrain, over(16, 16), 4, 8)) {
      or_throw(props.add(prop));
    }
    const WalkableGround ground =
        or_throw(WalkableGround::build(terrain, {}, {.environment = {&props}}));
    const auto near = [&](double x, double y) {
      return nearest_standing_place(ground, over(x, y), 100).value_or_nan();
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
