#include "character/soak.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <sstream>

#include "character/soak_rules.hpp"
#include "generator/fractal.hpp"
#include "support/village.hpp"

namespace terrain::test {
namespace {

/// One character's life: its settings, its surroundings and what its player does.
class Life {
 public:
  Life(const TestMap& map, const Terrain& terrain, const Oracle& oracle, Random& random)
      : map_(map), terrain_(terrain), oracle_(oracle), random_(random), props_(map.layout.up) {
    constexpr std::array rates = {10, 20, 30, 60, 60, 144, 240};
    step_.dt = 1.0 / rates[random.below(rates.size())];
    if (random.below(2) == 0) {
      constexpr std::array frictions = {0.0F, 3.0F, 20.0F};
      CharacterSettings& settings = step_.settings;
      settings.radius = static_cast<float>(random.uniform(0.15, 0.8));
      settings.max_slope = static_cast<float>(random.uniform(25, 65));
      settings.step_height = random.below(4) == 0 ? 0 : static_cast<float>(random.uniform(0, 0.6));
      settings.air_acceleration = static_cast<float>(random.uniform(0, 40));
      settings.skid_deceleration = frictions[random.below(frictions.size())];
      settings.border_is_wall = random.below(4) != 0;
      settings.jump_climb = static_cast<float>(random.below(3)) / 2;
    }
  }

  void live(std::uint64_t last_step, Scenery scenery, SoakReport& report) {
    const Vec3d place = map_.random_point(random_);
    const Answer<CharacterState> placed =
        place_character(terrain_, step_.settings, place.x(), place.y());
    if (!placed) {
      return;
    }
    step_.after = *placed;
    if (scenery != Scenery::bare) {
      build_village(scenery == Scenery::flooded_village);
    } else if (random_.below(6) == 0) {
      put_up_planes(random_.below(2) == 0);
    } else if (map_.has_voids() && random_.below(2) == 0) {
      lay_cave_floor();
    }
    SoakRules rules(map_, oracle_, report);
    choose_heading();
    // With no floor, or once planes have passed through it, there is nothing more to see.
    int doomed_steps = 0;
    for (int age = 0; age < 600 && doomed_steps < 30 && report.steps < last_step; ++age) {
      choose_input();
      step_.before = step_.after;
      step_.after = move_character(terrain_, step_.settings, step_.before, step_.input, step_.dt,
                                   environment());
      move_props();
      for (ContactPlane& plane : planes_) {
        plane.point += plane.velocity.cast<double>() * step_.dt;
      }
      if (step_.before.crushed && !step_.after.crushed) {
        drop_passed_planes();
      }
      rules.judge(step_);
      try_stopping(rules);
      const bool is_lost = step_.after.underground && planes_.empty();
      doomed_steps += is_lost || step_.after.crushed ? 1 : 0;
    }
  }

 private:
  Environment environment() const {
    return {village_.empty() ? nullptr : &props_, step_.water_level};
  }

  /// All of it is a little clear of the character. In one village in four, some props move.
  void build_village(bool is_flooded) {
    const CharacterSettings& settings = step_.settings;
    const Vec3d up = up_vector(map_.layout.up);
    const Vec3d sole = step_.after.position;
    const bool has_traffic = random_.below(4) == 0;
    for (Prop prop : random_village(random_, terrain_, sole, 8, 1 + random_.below(30))) {
      if (has_traffic && random_.below(4) == 0) {
        prop.velocity = random_vector(random_, 0.1, 3).cast<float>();
      }
      if (PropOracle(prop, map_.layout.up)
              .distance(sole + up * settings.radius,
                        sole + up * (settings.height - settings.radius)) > settings.radius + 0.01) {
        ids_.push_back(props_.add(prop)->id);
        village_.push_back(prop);
      }
    }
    step_.props = village_;
    if (is_flooded) {
      step_.water_level = sole.dot(up) + random_.uniform(-1, 2.5);
    }
  }

  void move_props() {
    for (std::size_t index = 0; index < village_.size(); ++index) {
      if (Prop& prop = village_[index]; !prop.velocity.isZero(0)) {
        prop.centre += prop.velocity.cast<double>() * step_.dt;
        std::ignore = props_.move(ids_[index], prop.centre);
      }
    }
  }

  /// Floors, walls and ceilings, all a little clear of the character.
  void put_up_planes(bool moving) {
    for (int count = 1 + random_.below(random_.below(8) == 0 ? 40 : 3); count > 0; --count) {
      const Vec3 normal = random_direction(random_).cast<float>();
      ContactPlane plane = {step_.after.position, normal};
      const double gap = gap_to(map_, plane, step_.settings, step_.after.position);
      plane.point += normal.cast<double>() * (gap - random_.uniform(0.01, 2));
      if (moving && random_.below(2) == 0) {
        plane.velocity = random_vector(random_, 0.1, 3).cast<float>();
      }
      planes_.push_back(plane);
    }
    step_.input.planes = planes_;
  }

  /// Wherever it stands, it has to stay if its player lets go just then.
  void try_stopping(SoakRules& rules) const {
    const auto moves = [](const auto& thing) { return !thing.velocity.isZero(0); };
    if (!is_on_its_feet(step_.after) || step_.after == step_.before ||
        std::ranges::any_of(planes_, moves) || std::ranges::any_of(village_, moves)) {
      return;
    }
    SoakStep stop = step_;
    stop.before = step_.after;
    stop.input = {.planes = planes_};
    stop.before.drift.setZero();
    stop.after =
        move_character(terrain_, stop.settings, stop.before, stop.input, stop.dt, environment());
    rules.judge_stop(stop);
  }

  /// A game would no longer pass those that have gone right through the character.
  void drop_passed_planes() {
    std::erase_if(planes_, [&](const ContactPlane& plane) {
      const double gap = gap_to(map_, plane, step_.settings, step_.after.position);
      return gap - plane.velocity.norm() * step_.dt < -2 * step_.settings.radius;
    });
    step_.input.planes = planes_;
  }

  /// A level floor a little lower than the character, which catches it if it falls into a void.
  void lay_cave_floor() {
    const Vec3d up = map_.swap_up(Vec3d(0, 0, 1));
    planes_.push_back(
        {step_.after.position - up * random_size(random_, 0.05, 3), up.cast<float>()});
    step_.input.planes = planes_;
  }

  void choose_heading() {
    const double speed = random_.below(5) == 0 ? 0 : random_size(random_, 0.5, 16);
    // Headings along the grid's lines meet the most ties.
    const double turn = random_.below(4) == 0 ? random_.below(8) / 8.0 : random_.uniform(0, 1);
    const double angle = 2 * std::numbers::pi * turn;
    const bool dives = step_.water_level && random_.below(4) == 0;
    const double rise = dives ? random_.uniform(-1, 1) : 0;
    step_.input.velocity =
        map_.swap_up(Vec3d(std::cos(angle), std::sin(angle), rise) * speed).cast<float>();
  }

  void choose_input() {
    if (random_.uniform(0, 1) < step_.dt) {
      choose_heading();
    }
    step_.input.jump = random_.uniform(0, 1) < step_.dt / 3;
    step_.input.impulse = Vec3::Zero();
    if (random_.uniform(0, 1) < step_.dt / 10) {
      step_.input.impulse = random_vector(random_, 1, 30).cast<float>();
    }
  }

  const TestMap& map_;
  const Terrain& terrain_;
  const Oracle& oracle_;
  Random& random_;
  std::vector<ContactPlane> planes_;
  Props props_;
  std::vector<Prop> village_;
  std::vector<PropId> ids_;
  SoakStep step_;
};

/// Hills with every sample moved up or down at random.
TestMap rubble(double cell, double roughness, const Layout& placed) {
  constexpr int size = 129;
  const std::vector<float> hills = generator::fractal(size, size).heights();
  Layout layout = placed;
  layout.columns = layout.rows = size;
  layout.spacing_x = layout.spacing_y = cell;
  Random random(7);
  TestMap map = map_of(layout, [&](int column, int row) {
    return cell * (hills[row * size + column] + random.uniform(-roughness, roughness));
  });
  return map;
}

}  // namespace

SoakReport soak(const TestMap& map, std::uint64_t steps, std::uint64_t seed, Scenery scenery) {
  const Terrain terrain = map.build();
  const Oracle oracle(map);
  SoakReport report;
  Random random(seed);
  while (report.steps < steps) {
    Life(map, terrain, oracle, random).live(steps, scenery, report);
  }
  return report;
}

std::vector<TestMap> soak_maps() {
  std::vector<TestMap> maps;
  for (const double cell : {0.1, 0.35, 1.0, 10.0}) {
    for (int kind = 0; kind < 5; ++kind) {
      const std::size_t turn = maps.size();
      const Layout layout = {.columns = 97,
                             .rows = 81,
                             .spacing_x = cell,
                             .spacing_y = turn % 4 == 1 ? 1.5 * cell : cell,
                             .origin_x = turn % 3 == 0 ? 5e5 : 0,
                             .origin_y = turn % 3 == 0 ? -4e6 : 0,
                             .diagonal = every_diagonal[turn % 4],
                             .up = every_up_axis[turn / 2 % 2]};
      constexpr std::array reliefs = {Relief::stepped, Relief::spiky, Relief::stepped};
      maps.push_back(kind < 3 ? random_map({.relief = reliefs[kind],
                                            .layout = layout,
                                            .voids = kind == 2,
                                            .seed = turn + 1})
                              : rubble(cell, kind == 3 ? 0.15 : 0.7, layout));
      constexpr std::array names = {"terraces", "needles", "terraces with voids", "rough hills",
                                    "rubble"};
      std::ostringstream name;
      name << names[kind] << ", " << cell << " m";
      maps.back().name = name.str();
    }
  }
  for (const double cell : {0.1, 0.25}) {
    const auto size = static_cast<std::int32_t>(30 / cell);
    maps.push_back(map_of(
        {.columns = size, .rows = size, .spacing_x = cell, .spacing_y = cell},
        [=](int column, int row) { return 0.2 * std::floor((column + 0.3 * row) * cell / 9); }));
    maps.back().name = cell < 0.2 ? "steep kerbs" : "walkable kerbs";
  }
  return maps;
}

}  // namespace terrain::test
