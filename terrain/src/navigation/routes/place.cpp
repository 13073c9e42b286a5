#include "navigation/routes/place.hpp"

#include "base/up_axis.hpp"
#include "navigation/ground/clearance.hpp"
#include "navigation/search/nearest_few.hpp"
#include "navigation/search/node_search.hpp"
#include "navigation/search/wavefront.hpp"
#include "navigation/walking/rehearsal.hpp"
#include "navigation/walking/standing.hpp"
#include "navigation/walking/straight_way.hpp"
#include "terrain/proximity.hpp"

namespace terrain::detail::navigation {
namespace {

/// How many of a roadmap's nodes are tried for links at a time, and in all.
constexpr std::size_t nodes_in_a_batch = 24;
constexpr int most_batches = 8;
/// How far from a place its route may end, in radii.
constexpr double greatest_shortfall = 2;
/// How many spots of open ground are tried for a place in the margin.
constexpr std::size_t most_ways_out = 48;

/// With a field, it takes the node within this many radii by which the goal is cheapest. A
/// character that heads there finds ever cheaper ones, where the nearest node could lead it in
/// circles.
constexpr double guided_reach = 20;

/// The best nodes of those that are worse than `tried_up_to`.
NearestFew<NodeIndex, nodes_in_a_batch> next_nodes(const WalkMap& map, const Anchor& anchor,
                                                   const NodeSearch* field, double tried_up_to) {
  const std::vector<Roadmap::Node>& nodes = anchor.patch->roadmap->nodes;
  const double height = sole_at(map, anchor.spot).z;
  NearestFew<NodeIndex, nodes_in_a_batch> nearest;
  for (NodeIndex node = 0; node < nodes.size(); ++node) {
    const Spot& spot = nodes[node].spot;
    const double run = map.lattice.distance(anchor.spot, spot);
    const double rise = spot.is_raised() ? std::abs(spot.z - height) : 0;
    double distance = run + 2 * rise;  // Other floors come late.
    if (field != nullptr) {
      const bool is_in_reach =
          run <= guided_reach * map.body.radius && rise <= run + highest_step(map);
      distance = is_in_reach ? run * anchor.patch->least_cost +
                                   field->cost_of(field->find(*anchor.patch, node))
                             : infinity;
    }
    if (distance > tried_up_to && distance < infinity) {
      nearest.offer(distance, node);
    }
  }
  return nearest;
}

void link_to_roadmap(const WalkMap& map, Anchor& anchor, std::size_t most_links,
                     const NodeSearch* field) {
  const std::vector<Roadmap::Node>& nodes = anchor.patch->roadmap->nodes;

  double tried_up_to = -1;
  for (int batch = 0; batch < most_batches && anchor.link_count == 0; ++batch) {
    const auto nearest = next_nodes(map, anchor, field, tried_up_to);
    if (nearest.entries().empty()) {
      return;
    }
    for (const auto& [distance, node] : nearest.entries()) {
      tried_up_to = distance;
      if (anchor.link_count > 0 && nodes[node].region != nodes[anchor.links[0].node].region) {
        continue;
      }
      // Only the first link is worth a rehearsal.
      if (const std::optional<StraightWay> way =
              anchor.link_count == 0 ? straight_way(map, anchor.spot, nodes[node].spot)
                                     : judge_way(map, anchor.spot, nodes[node].spot).way) {
        anchor.add(node, way->cost);
      }
      if (anchor.link_count == most_links) {
        return;
      }
    }
  }
}

/// Spots around one in the margin that may be open ground.
NearestFew<Spot, most_ways_out> ways_out_of_margin(const WalkMap& map, const Spot& spot,
                                                   int reach) {
  const Lattice& lattice = map.lattice;
  NearestFew<Spot, most_ways_out> nearest;
  const Vector sole = sole_at(map, spot);
  const auto offer = [&](const Vector& place) {
    const Answer<Spot> floor = floor_at(map, {place.x, place.y, sole.z});
    if (floor && is_open(map, *floor)) {
      nearest.offer(lattice.distance(spot, *floor), *floor);
    }
  };

  const GridRect around = {cell_of(spot.x) - reach, cell_of(spot.y) - reach, 2 * reach + 1,
                           2 * reach + 1};
  for_each_in(around, [&](std::int32_t column, std::int32_t row) {
    if (const std::optional<Spot> clear = nearest_clear_spot(map, column, row, spot)) {
      offer(lattice.place_of(*clear));
    }
  });
  if (map.props() != nullptr && map.patch_at(spot).roadmap) {
    for (const double radii : {0.25, 1.0, 2.5}) {
      for_each_in({-1, -1, 3, 3}, [&](double x, double y) {
        offer(sole + unit({x, y, 0}) * (radii * map.body.radius));
      });
    }
  }
  return nearest;
}

/// How far a walk from open ground into the margin keeps a sure footing, if that is near enough to
/// its end. Whether the controller holds a character on the corner of a steep face depends on its
/// pace, so no rehearsal can vouch for that.
std::optional<Spot> last_sure_footing(const WalkMap& map, const Spot& from, const Spot& to) {
  const double distance = map.lattice.distance(from, to);
  const double spacing = map.body.radius * arrival_in_radii;
  constexpr double most_samples = 256;
  const int count = static_cast<int>(std::min(distance / spacing, most_samples)) + 1;
  for (int sample = 1; sample <= count && !from.is_raised() && !to.is_raised(); ++sample) {
    const Spot spot = between(from, to, 1.0 * sample / count);
    const Vector place = map.lattice.place_of(spot);
    const Answer<Surface> rest = rest_at(map.terrain, place.x, place.y, map.settings.radius);
    if (!rest ||
        (!map.body.can_stand_on(to_z_up(rest->normal, map.up())) && !is_clear(map, spot))) {
      // A follower may overshoot by less than one sample.
      const Spot last = between(from, to, std::max(sample - 2.0, 0.0) / count);
      return map.lattice.distance(last, to) <= greatest_shortfall * map.body.radius
                 ? std::optional(last)
                 : std::nullopt;
    }
  }
  return to;
}

/// Of the open ground that it can get to, a pocket is the last choice.
void leave_margin(const WalkMap& map, Place& place, std::size_t most_links, int reach) {
  const NearestFew<Spot, most_ways_out> ways_out = ways_out_of_margin(map, place.spot, reach);
  for (const auto& [distance, spot] : ways_out.entries()) {
    const Anchor anchor = anchor_at(map, spot, most_links);
    const std::optional<Components::Id> component = component_of(map, anchor);
    const std::optional<Spot> footing =
        component || !place.is_anchored() ? last_sure_footing(map, spot, place.spot) : std::nullopt;
    if (footing && rehearse(map, place.spot, spot, Strictness::margin)) {
      place.footing = *footing;
      place.anchor = anchor;
      place.component = component;
      if (component) {
        return;
      }
    }
  }
}

/// For anchors that are in no component.
bool share_a_pocket(const WalkMap& map, const Anchor& one, const Anchor& other) {
  if (one.patch != other.patch || one.patch->roadmap) {
    return false;
  }
  CellSet cells;
  CellSet target;
  cells.add(one.links[0].node);
  target.add(other.links[0].node);
  return Passages(map, *one.patch).flood(cells, target);
}

}  // namespace

Anchor anchor_at(const WalkMap& map, const Spot& spot, std::size_t most_links,
                 const NodeSearch* field) {
  Anchor anchor = {spot, &map.patch_at(spot)};
  if (anchor.patch->roadmap) {
    link_to_roadmap(map, anchor, most_links, field);
    if (field != nullptr && anchor.link_count == 0) {
      link_to_roadmap(map, anchor, most_links, nullptr);
    }
  } else if (map.exists(*anchor.patch)) {
    anchor.add(node_of_cell(cell_of(spot.x), cell_of(spot.y)), 0);
  }
  return anchor;
}

std::optional<Components::Id> component_of(const WalkMap& map, const Anchor& anchor) {
  if (anchor.link_count == 0) {
    return std::nullopt;
  }
  const Patch& patch = *anchor.patch;
  const auto of_region = [&](std::uint32_t region) {
    return map.components.of_region(patch.first_region + region);
  };
  if (patch.roadmap) {
    return of_region(patch.roadmap->nodes[anchor.links[0].node].region);
  }
  if (patch.is_in_main_region(anchor.links[0].node)) {
    return of_region(patch.main_region);
  }
  CellSet cells;
  CellSet gates;
  cells.add(anchor.links[0].node);
  for (std::uint32_t gate = 0; gate < patch.gates.size(); ++gate) {
    gates.add(patch.node_of_gate(gate));
  }
  Passages(map, patch).flood(cells, gates);
  for (std::uint32_t gate = 0; gate < patch.gates.size(); ++gate) {
    if (cells.has(patch.node_of_gate(gate))) {
      return of_region(patch.gates[gate].region);
    }
  }
  return std::nullopt;
}

Place find_anchor(const WalkMap& map, const Vector& position, std::size_t most_links,
                  const NodeSearch* field) {
  const Answer<Spot> floor = floor_at(map, position);
  if (!floor) {
    return {.status = floor.status()};
  }
  Place place = {Status::ok, *floor, *floor, {*floor}};
  if (is_open(map, place.spot)) {
    const Anchor anchor = anchor_at(map, place.spot, most_links, field);
    if (anchor.link_count > 0) {
      place.anchor = anchor;
      return place;
    }
  }
  place.status = check_standing(map, place.spot);
  // In cells. The foot of a wall is beside open ground, and a crease may lead well away from it.
  for (const int reach : {map.lattice.halo + 1, 3 * map.lattice.halo + 4}) {
    if (place.status == Status::ok && !place.component) {
      leave_margin(map, place, most_links, reach);
    }
  }
  return place;
}

Place find_place(const WalkMap& map, const Vector& position, std::size_t most_links) {
  Place place = find_anchor(map, position, most_links);
  place.spot = place.footing;
  if (!place.component) {
    place.component = component_of(map, place.anchor);
  }
  return place;
}

Status check_reach(const WalkMap& map, const Place& from, const Place& to) {
  if (from.spot == to.spot) {
    return Status::ok;
  }
  if (from.component && to.component) {
    if (map.components.leads(*from.component, *to.component)) {
      return Status::ok;
    }
  } else if (from.is_anchored() && to.is_anchored() && !from.component && !to.component &&
             share_a_pocket(map, from.anchor, to.anchor)) {
    return Status::ok;
  }
  const bool may_leave = from.component ? map.components.may_leave(*from.component)
                                        : map.patch_at(from.spot).is_near_missing_tile;
  const bool may_enter = to.component ? map.components.may_be_entered(*to.component)
                                      : map.patch_at(to.spot).is_near_missing_tile;
  return may_leave && may_enter ? Status::not_loaded : Status::unreachable;
}

}  // namespace terrain::detail::navigation
