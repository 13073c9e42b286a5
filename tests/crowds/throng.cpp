#include "crowds/throng.hpp"

#include <algorithm>
#include <cmath>

#include "terrain/load.hpp"

namespace terrain::test {

Throng::Throng(World place, const CrowdSettings& chosen)
    : world(std::move(place)), ground(world.build()), settings(chosen) {}

CrowdMember Throng::bound_for(double x, double y, Guide guide) {
  if (guide == Guide::route) {
    return {.goal = world.at(x, y)};
  }
  return {.field = &fields.emplace_back(or_throw(FlowField::build(ground, world.at(x, y))))};
}

void Throng::add(double x, double y, const CrowdMember& orders) {
  states.push_back(
      place_character(world.terrain, world.settings, x, y, ground.environment()).value_or_nan());
  members.push_back(orders);
}

void Throng::add_block(double x, double y, int count, int across, double pitch,
                       const CrowdMember& orders) {
  for (int index = 0; index < count; ++index) {
    const int row = index / across;
    add(x + row * pitch, y + (index % across - (across - 1) / 2.0) * std::abs(pitch), orders);
  }
}

void Throng::scatter(int count, const Extent& area, const CrowdMember& orders, Random& random) {
  const Vec3d goal = orders.field != nullptr ? orders.field->goal() : orders.goal.value();
  for (int tries = 1000 * count; count > 0; --tries) {
    if (tries == 0) {
      throw std::runtime_error("there is no room for the crowd");
    }
    const double x = random.uniform(area.min_x, area.max_x);
    const double y = random.uniform(area.min_y, area.max_y);
    bool is_free = is_open_ground(ground, world.at(x, y)) &&
                   check_reach(ground, world.at(x, y), goal) == Status::ok;
    for (std::size_t other = 0; is_free && other < states.size(); ++other) {
      is_free = distance(other, x, y) > 2 * world.settings.radius;
    }
    if (is_free) {
      add(x, y, orders);
      members.back().speed = static_cast<float>(random.uniform(2.5, 4));
      --count;
    }
  }
}

Journey Throng::run(double most_seconds, double dt) {
  CrowdSteering steering = or_throw(CrowdSteering::make(ground, states.size(), settings));
  Journey journey;
  for (bool is_over = false; !is_over && journey.seconds < most_seconds; journey.seconds += dt) {
    if (const BatchResult stepped = steering.step(states, members, dt); !stepped) {
      throw std::runtime_error(std::string(stepped.error().message));
    }
    journey.deepest_overlap = std::max(journey.deepest_overlap, deepest_overlap());
    journey.arrived = 0;
    is_over = true;
    for (std::size_t index = 0; index < states.size(); ++index) {
      const CrowdMember& member = members[index];
      const Stance stance = states[index].stance;
      journey.off_their_feet += stance == Stance::grounded || stance == Stance::wading ? 0 : 1;
      journey.lost +=
          member.activity == Activity::lost && member.status != Status::unfinished ? 1 : 0;
      journey.squeezing += member.activity == Activity::squeezing ? 1 : 0;
      journey.arrived += member.activity == Activity::arrived ? 1 : 0;
      is_over &= member.activity == Activity::arrived || member.activity == Activity::idle;
    }
  }
  return journey;
}

double Throng::distance(std::size_t member, double x, double y) const {
  const Vec3d place = place_of(member);
  return std::sqrt((place.x() - x) * (place.x() - x) + (place.y() - y) * (place.y() - y));
}

// By sweeping along x, which has nothing in common with the library's grid.
double Throng::deepest_overlap() const {
  std::vector<std::array<double, 3>> places;
  for (std::size_t index = 0; index < states.size(); ++index) {
    const Vec3d place = place_of(index);
    places.push_back({place.x(), place.y(), place.z()});
  }
  std::ranges::sort(places, {}, [](const auto& place) { return place[0]; });
  const double width = 2.0 * world.settings.radius;
  double least_square = width * width;
  for (auto one = places.begin(); one != places.end(); ++one) {
    for (auto other = one + 1; other != places.end() && (*other)[0] - (*one)[0] < width; ++other) {
      const double x = (*other)[0] - (*one)[0];
      const double y = (*other)[1] - (*one)[1];
      // Between the capsules' axes.
      const double z =
          std::max(std::abs((*other)[2] - (*one)[2]) - (world.settings.height - width), 0.0);
      least_square = std::min(least_square, x * x + y * y + z * z);
    }
  }
  return width - std::sqrt(least_square);
}

World wall_with_opening(double width, double thickness, Layout layout) {
  const double x = layout.origin_x + 32;
  const double y = layout.origin_y + 32;
  World world = level_world(64, 1, std::move(layout));
  for (const double side : {-1, 1}) {
    world.add_box({x, y + side * (width / 2 + 17), 1}, {thickness, 34, 4});
  }
  return world;
}

World chasm_with_bridge(int width, Layout layout) {
  const auto height = [=](double x, double y) {
    const int first_row = 32 - width / 2;
    return std::abs(x - 32) < 4 && (y < first_row || y > first_row + width) ? -20 : 0;
  };
  return world_of("chasm", 64, 1, height, std::move(layout));
}

#ifdef TERRAIN_CAN_LOAD
World island() {
  World world("island", or_throw(load(TERRAIN_SOURCE_DIR "/heightmap_data/island.png",
                                      {.height_range = {{0, 120}}})));
  world.water_level = 6;
  return world;
}
#endif

void cross_island(Throng& throng, int count, std::uint64_t seed) {
  constexpr std::array<std::array<double, 2>, 4> shores = {
      {{50, 290}, {230, 55}, {460, 280}, {270, 440}}};
  Random random(seed);
  for (std::size_t shore = 0; shore < shores.size(); ++shore) {
    const auto [x, y] = shores[shore];
    const auto [far_x, far_y] = shores[(shore + 2) % 4];
    Vec3d goal;
    do {
      const double goal_x = far_x + random.uniform(-30, 30);
      goal = throng.world.at(goal_x, far_y + random.uniform(-30, 30));
    } while (!is_open_ground(throng.ground, goal) ||
             check_reach(throng.ground, goal, throng.world.at(215, 310)) != Status::ok);
    for (const Guide guide : {Guide::field, Guide::route}) {
      throng.scatter(count / 8, {x - 30, y - 30, x + 30, y + 30},
                     throng.bound_for(goal.x(), goal.y(), guide), random);
    }
  }
}

}  // namespace terrain::test
