// Plays the character scenarios on our controller and on Jolt's, and prints what each measured.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <utility>

#include "character/scenarios.hpp"
#include "peers/jolt_characters.hpp"

namespace terrain::test {
namespace {

/// Jolt's height field starts at the origin, so positions count from the map's corner.
Stepper jolt_stepper(const TestMap& map, const CharacterSettings& settings) {
  const bench::JoltGround ground(
      {map.layout.columns, map.samples, static_cast<float>(map.layout.spacing_x)});
  return [characters = bench::JoltCharacters(ground, settings), corner = map.at(0, 0),
          is_new = true](CharacterState state, const CharacterInput& input, double dt) mutable {
    if (std::exchange(is_new, false)) {
      state.position -= corner;
      characters.add(state);
    }
    characters.step(0, input, dt);
    state = characters.state_of(0);
    state.position += corner;
    return state;
  };
}

struct Figure {
  const char* name;
  double (*measure)(const Conditions&);
  double cell = 1;
  std::vector<double> bearings = {0, 37};
};

using Given = const Conditions&;

double most_gained_on_46(Given given) {
  double most = -1;
  for (const Assault assault :
       {Assault::straight, Assault::slanting, Assault::zigzag, Assault::jumping}) {
    most = std::max(most, height_gained(given, 46, assault));
  }
  return most;
}

std::vector<Figure> figures() {
  return {
      {"Creep in 10 s on 30°, mm", [](Given given) { return 1000 * creep_on(given, 30); }},
      {"Speed error up 30°, %",
       [](Given given) { return 100 * traverse(given, 30, 0).worst_speed_error; }},
      {"Speed error down 30°, %",
       [](Given given) { return 100 * traverse(given, 30, 180).worst_speed_error; }},
      {"Off course after 6 m aslant 30°, m",
       [](Given given) { return traverse(given, 30, 55).sideways; }},
      {"Time in the air down 30°, %",
       [](Given given) {
         return 100 * traverse(given, 30, 180).ticks_off_the_ground / given.rate;
       }},
      {"Height after a 5 m cliff, m",
       [](Given given) { return run_off_cliff(given).final_height; }},
      {"Jump's peak, m", [](Given given) { return jump_on(given, 0, 5).peak; }},
      {"Centre's height in a gully, m",
       [](Given given) { return drop_into_gully(given).centre_height; },
       1,
       {0}},
      {"Jitter in a gully, mm", [](Given given) { return 1000 * drop_into_gully(given).jitter; }},
      {"Jump out of a gully, m", [](Given given) { return drop_into_gully(given).jump_height; }},
      {"Height after 100 m in a tick, m", height_after_plunge},
      {"Height after a start 50 m deep, m", height_after_burial},
      {"Height gained on 44°, m",
       [](Given given) { return height_gained(given, 44, Assault::straight); },
       1,
       {0}},
      {"Height kept on 46°, m", most_gained_on_46, 1, {0}},
      {"Bumps on level ground, mm", [](Given given) { return 1000 * bumps_on_the_flat(given); }},
      {"Farthest x against a thin ridge at 0, m", charge_at_ridge},
      {"Crosses a 0.25 m lip, 1 or 0",
       [](Given given) { return cross_ledge(given, 0.25, 0).crossed ? 1.0 : 0.0; }, 0.1},
      {"Crosses a 0.4 m lip, 1 or 0",
       [](Given given) { return cross_ledge(given, 0.4, 0).crossed ? 1.0 : 0.0; }, 0.1},
  };
}

void print_range(const Figure& figure, const Controller& controller,
                 const std::vector<double>& rates) {
  std::vector<double> values;
  for (const double rate : rates) {
    for (const double bearing : figure.bearings) {
      const double value = figure.measure(
          {.rate = rate, .bearing = bearing, .cell = figure.cell, .controller = controller});
      values.push_back(std::round(1000 * value) / 1000 + 0.0);
    }
  }
  const auto [least, most] = std::ranges::minmax(values);
  if (least == most) {
    std::printf(" %.4g |", least);
  } else {
    std::printf(" %.4g to %.4g |", least, most);
  }
}

}  // namespace
}  // namespace terrain::test

int main() {
  using namespace terrain::test;
  const std::vector<double> every_rate = {10, 30, 60, 144, 240};
  std::puts("| Scenario | Ours, 10 to 240 Hz | Jolt, 60 Hz | Jolt, 10 to 240 Hz |");
  std::puts("| --- | --- | --- | --- |");
  for (const Figure& figure : figures()) {
    std::printf("| %s |", figure.name);
    print_range(figure, {}, every_rate);
    print_range(figure, jolt_stepper, {60});
    print_range(figure, jolt_stepper, every_rate);
    std::puts("");
  }
  return 0;
}
