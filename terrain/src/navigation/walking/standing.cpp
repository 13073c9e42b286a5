#include "navigation/walking/standing.hpp"

#include "base/up_axis.hpp"
#include "navigation/walking/outline.hpp"
#include "terrain/proximity.hpp"

namespace terrain::detail::navigation {
namespace {

constexpr double nowhere = -static_cast<double>(infinity);

/// Where a sphere rests on the props that it would touch no higher than `ceiling`.
double rest_on_props(const PropStore& props, const Vector& place, double radius, double ceiling) {
  double highest = nowhere;
  props.for_each_in(column_around(place, place, radius), [&](PropIndex index) {
    const std::optional<Separation> contact = props.solid(index).rest(place, radius);
    if (contact && contact->point.z <= ceiling) {
      highest = std::max(highest, contact->point.z + (contact->normal.z - 1) * radius);
    }
  });
  return highest;
}

double rest_on_terrain(const WalkMap& map, const Vector& place, double radius) {
  const Answer<Surface> rest = rest_at(map.terrain, place.x, place.y, static_cast<float>(radius));
  return rest ? rest->height : nowhere;
}

bool is_in_a_prop(const WalkMap& map, const Vector& sole) {
  bool overlaps = false;
  if (const PropStore* const props = map.props()) {
    const double radius = map.body.radius;
    const Vector axis = upwards * (map.settings.height - 2 * radius);
    props->for_each_in(column_around(sole, sole, radius), [&](PropIndex index) {
      overlaps |= props->solid(index).from_segment(sole + upwards * radius, axis).distance <
                  radius - map.body.feel();
    });
  }
  return overlaps;
}

}  // namespace

double highest_step(const WalkMap& map) {
  return map.settings.step_height * (1 + Body::hill_allowance) + map.body.feel();
}

Answer<Spot> floor_at(const WalkMap& map, const Vector& place) {
  if (!is_finite(place)) {
    return Status::invalid;
  }
  if (!map.grid().x.contains(place.x, Precision::full) ||
      !map.grid().y.contains(place.y, Precision::full)) {
    return Status::outside;
  }
  return spot_on_floor(map, map.lattice.spot_of(place), place.z);
}

Spot spot_on_floor(const WalkMap& map, const Spot& over, double height) {
  const PropStore* const props = map.props();
  const Vector place = map.lattice.place_of(over);
  if (props == nullptr || rest_on_props(*props, place, map.body.radius, infinity) == nowhere) {
    return {over.x, over.y};
  }
  const double terrain = rest_on_terrain(map, place, map.body.radius);
  const double step = highest_step(map);
  // A floor is what lies under its middle, or else an edge that holds it at about that height.
  const double floor =
      std::max(rest_on_props(*props, place, 0, std::max(height, terrain) + step), terrain);
  const double on_an_edge = rest_on_props(*props, place, map.body.radius, height + step);
  const double base = std::abs(on_an_edge - height) <= map.body.feel() ? height : floor;
  // The edge of the next stair may hold it higher.
  const double sole = rest_on_props(*props, place, map.body.radius, std::max(base, floor) + step);
  // A sphere that only grazes the side of a prop would rest on that well above where it stands.
  const bool is_beside = sole > terrain + map.body.feel() &&
                         std::abs(height - terrain) <= map.body.feel() &&
                         !is_in_a_prop(map, {place.x, place.y, terrain});
  return {over.x, over.y, sole > terrain + map.body.touch && !is_beside ? sole : no_number};
}

bool is_supported(const WalkMap& map, const Vector& sole) {
  const double radius = map.body.radius / 2;
  const double lowest = sole.z - highest_step(map) - radius;
  return rest_on_props(*map.props(), sole, radius, sole.z + map.body.radius) >= lowest ||
         rest_on_terrain(map, sole, radius) >= lowest;
}

Vector sole_at(const WalkMap& map, const Spot& spot) {
  return sole_at(map, spot, map.lattice.place_of(spot));
}

Vector sole_at(const WalkMap& map, const Spot& spot, const Vector& exact_place) {
  const auto& [x, y, z] = exact_place;
  return {x, y,
          spot.is_raised() ? spot.z
                           : rest_at(map.terrain, x, y, map.settings.radius).value_or_nan().height};
}

CharacterState stand_at(const WalkMap& map, const Vector& sole) {
  return move_character(map.terrain, map.settings, {.position = to_world<double>(sole, map.up())},
                        {}, 0, map.environment);
}

Status check_footing(const WalkMap& map, const CharacterState& state) {
  if (to_z_up(state.position, map.up()).z < map.lowest_floor) {
    return Status::too_deep;
  }
  return map.costs[state.material] == infinity ? Status::forbidden : Status::ok;
}

Status check_standing(const WalkMap& map, const Spot& spot) {
  const Vector sole = sole_at(map, spot);
  const Status ground = height_at(map.terrain, sole.x, sole.y).status();
  if (is_nan(sole.z)) {
    return ground == Status::ok ? Status::not_loaded : ground;
  }
  if (is_in_a_prop(map, sole)) {
    return Status::in_prop;
  }
  const CharacterState state = stand_at(map, sole);
  if (state.status != Status::ok) {
    return state.status;
  }
  if (is_on_foot(state) && length(to_z_up(state.position, map.up()) - sole) <= map.body.feel()) {
    return check_footing(map, state);
  }
  if (sole.z < map.lowest_floor) {
    return Status::too_deep;
  }
  return ground == Status::ok || spot.is_raised() ? Status::too_steep : ground;
}

}  // namespace terrain::detail::navigation
