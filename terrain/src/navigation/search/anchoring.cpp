#include "navigation/search/anchoring.hpp"

#include "navigation/ground/clearance.hpp"
#include "navigation/search/nearest_few.hpp"
#include "navigation/search/node_search.hpp"
#include "navigation/search/wavefront.hpp"
#include "navigation/walking/standing.hpp"
#include "navigation/walking/straight_way.hpp"

namespace terrain::detail::navigation {
namespace {

/// How many of a roadmap's nodes are tried for links at a time, and in all.
constexpr std::size_t nodes_in_a_batch = 24;
constexpr int most_batches = 8;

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

/// The region of the gates that a cell leads to, or else the first cell of its pocket.
Locale locale_of_cell(const WalkMap& map, const Patch& patch, NodeIndex cell) {
  CellSet cells;
  CellSet gates;
  cells.add(cell);
  for (std::uint32_t gate = 0; gate < patch.gates.size(); ++gate) {
    gates.add(patch.node_of_gate(gate));
  }
  Passages(map, patch).flood(cells, gates);
  for (std::uint32_t gate = 0; gate < patch.gates.size(); ++gate) {
    if (cells.has(patch.node_of_gate(gate))) {
      return {patch.gates[gate].region};
    }
  }
  int row = 0;
  while (cells.row(row) == 0) {
    ++row;
  }
  const NodeIndex first = node_of_cell(std::countr_zero(cells.row(row)), row);
  return {static_cast<std::uint16_t>(Locale::first_pocket + first)};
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

Anchor with_cells_around(const WalkMap& map, const Anchor& anchor) {
  if (anchor.patch->roadmap || anchor.patch->has_one_cost()) {
    return anchor;
  }
  const Spot& spot = anchor.spot;
  Anchor wider = {spot, anchor.patch};
  for_each_in({cell_of(spot.x - 0.5), cell_of(spot.y - 0.5), 2, 2}, [&](std::int32_t column,
                                                                        std::int32_t row) {
    const Spot middle = {column + 0.5, row + 0.5};
    // A path leaves a cell by the middle of a side.
    const auto can_leave_by = [&](Side side) {
      return !map.is_open(column, row, side) ||
             is_clear(map, spot, middle_of_side(column, row, side));
    };
    const bool is_own = column == cell_of(spot.x) && row == cell_of(spot.y);
    if (is_own || (map.lattice.holds(middle) && &map.patch_at(middle) == anchor.patch &&
                   is_clear(map, spot, middle) && std::ranges::all_of(all_sides, can_leave_by))) {
      wider.add(node_of_cell(column, row), cost_of_clear_way(map, spot, middle));
    }
  });
  return wider;
}

Locale locale_of(const WalkMap& map, const Anchor& anchor) {
  if (anchor.link_count == 0) {
    return {};
  }
  const Patch& patch = *anchor.patch;
  const NodeIndex node = anchor.links[0].node;
  if (!patch.roadmap && !patch.is_surely_in_main_region(node)) {
    return locale_of_cell(map, patch, node);
  }
  const std::uint32_t region =
      patch.roadmap ? patch.roadmap->nodes[node].region : patch.main_region;
  return region < Locale::first_pocket ? Locale{static_cast<std::uint16_t>(region)} : Locale{};
}

std::optional<Passes::Area> area_of(const WalkMap& map, const Anchor& anchor) {
  if (anchor.link_count == 0) {
    return std::nullopt;
  }
  const Patch& patch = *anchor.patch;
  // A roadmap may have more regions than a locale can name.
  return patch.roadmap ? map.components.of_region(patch.first_region +
                                                  patch.roadmap->nodes[anchor.links[0].node].region)
                       : map.passes.area_of(map, patch, locale_of(map, anchor));
}

}  // namespace terrain::detail::navigation
