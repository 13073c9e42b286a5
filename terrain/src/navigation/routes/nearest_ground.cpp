#include "navigation/routes/nearest_ground.hpp"

#include <bit>

#include "navigation/ground/clearance.hpp"
#include "navigation/search/wavefront.hpp"
#include "navigation/walking/standing.hpp"
#include "navigation/walking/straight_way.hpp"

namespace terrain::detail::navigation {
namespace {

/// What a patch that has to be searched takes, in the steps of a budget.
constexpr std::size_t patch_work = 64;

std::int32_t nearest_patch(double coordinate, std::int32_t count) {
  return static_cast<std::int32_t>(std::clamp(coordinate / patch_cells, 0.0, count - 1.0));
}

/// The steps by which a spot among props is moved on, in radii.
constexpr double longest_nudge = 16;
constexpr double shortest_nudge = 1.0 / 32;

/// Far enough away, the distances to all places on the map round to one number. So a position is
/// brought in along its way from the map's edge, to where that changes next to nothing.
Vector drawn_in(const WalkMap& map, const Vector& position) {
  constexpr double farthest_in_map_widths = 1024;
  const Extent extent = map.terrain.extent();
  const Vector edge = {std::clamp(position.x, extent.min_x, extent.max_x),
                       std::clamp(position.y, extent.min_y, extent.max_y), position.z};
  const double farthest =
      farthest_in_map_widths * std::max(extent.max_x - extent.min_x, extent.max_y - extent.min_y);
  const Vector beyond = position - edge;
  const double reach = std::max(std::abs(beyond.x), std::abs(beyond.y));
  return reach <= farthest ? position : Vector(edge + beyond * (farthest / reach));
}

}  // namespace

NearestGround::NearestGround(const WalkMap& map, const Vector& position, double max_distance,
                             const Place* start)
    : map_(map),
      start_(start),
      target_(map.lattice.spot_of(drawn_in(map, position))),
      height_(position.z),
      best_distance_(max_distance < infinity
                         ? max_distance - length(position - drawn_in(map, position))
                         : max_distance),
      middle_{nearest_patch(target_.x, map.all_patches().columns),
              nearest_patch(target_.y, map.all_patches().rows)} {}

bool NearestGround::advance(std::size_t& work) {
  const GridRect all = map_.all_patches();
  const double least_pitch = std::min(map_.lattice.pitch_x, map_.lattice.pitch_y);
  if (ring_ > std::max(all.columns, all.rows) ||
      (ring_ - 1.0) * patch_cells * least_pitch > best_distance_) {
    return false;
  }
  // Each side of a ring is 2·ring patches long.
  const auto side = static_cast<Side>(place_in_ring_ % 4);
  const std::int32_t along = place_in_ring_ / 4 - ring_;
  const std::int32_t column = middle_.column + step_x(side) * ring_ - step_y(side) * along;
  const std::int32_t row = middle_.row + step_y(side) * ring_ + step_x(side) * along;
  if (++place_in_ring_ >= 8 * ring_) {
    ++ring_;
    place_in_ring_ = 0;
  }
  ++work;
  if (contains(all, {column, row, 1, 1})) {
    const Patch& patch = map_.patch(column, row);
    if (map_.exists(patch) &&
        distance_to_square(patch.corner().x, patch.corner().y, patch_cells) <= best_distance_) {
      patch.roadmap ? search_roadmap(patch) : search_cells(patch);
      work += patch_work;
    }
  }
  return true;
}

bool NearestGround::counts(const Patch& patch, std::uint32_t region) const {
  return start_ == nullptr ||
         (start_->area &&
          map_.passes.leads(map_, *start_->area,
                            map_.components.of_region(patch.first_region + region)));
}

double NearestGround::distance_to_square(double x, double y, double size) const {
  return map_.lattice.distance(
      target_, {std::clamp(target_.x, x, x + size), std::clamp(target_.y, y, y + size)});
}

/// Those that the start leads to, which may be in pockets.
void NearestGround::add_ends_of_passes(const Patch& patch, CellSet& cells) const {
  map_.passes.for_each_near({patch.column, patch.row}, [&](const Pass& pass) {
    for (const int end : {0, 1}) {
      const Vertex cell = pass.cell(end);
      if (start_->area && pass.is_usable() &&
          &map_.patch_of_cell(cell.column, cell.row) == &patch &&
          map_.passes.leads(map_, *start_->area, map_.passes.area_of(map_, pass, end))) {
        cells.add(node_of_cell(cell.column, cell.row));
      }
    }
  });
}

void NearestGround::search_cells(const Patch& patch) {
  CellSet cells;
  if (start_ == nullptr) {
    cells.slots.fill(~Bits{0});
  } else {
    for (std::uint32_t gate = 0; gate < patch.gates.size(); ++gate) {
      if (counts(patch, patch.gates[gate].region)) {
        cells.add(patch.node_of_gate(gate));
      }
    }
    if (start_->anchor.patch == &patch) {
      cells.add(start_->anchor.links[0].node);
    }
    add_ends_of_passes(patch, cells);
    Passages(map_, patch).flood(cells);
  }
  for (int local_row = 0; local_row < patch_cells; ++local_row) {
    const std::int32_t row = patch.row * patch_cells + local_row;
    for (Bits rest = cells.row(local_row) & (patch.free[0][local_row] | patch.free[1][local_row]);
         rest != 0; rest &= rest - 1) {
      const std::int32_t column = patch.column * patch_cells + std::countr_zero(rest);
      if (distance_to_square(column, row, 1) <= best_distance_) {
        if (const std::optional<Spot> spot = nearest_clear_spot(map_, column, row, target_)) {
          offer(*spot);
        }
      }
    }
  }
}

/// Takes the nearest point of the nodes and the edges, and goes on from there as far as it can.
void NearestGround::search_roadmap(const Patch& patch) {
  const Roadmap& roadmap = *patch.roadmap;
  const std::optional<Spot> earlier = nearest_;
  const double earlier_distance = std::exchange(best_distance_, infinity);
  nearest_.reset();
  for (std::size_t index = 0; index < roadmap.nodes.size(); ++index) {
    const Roadmap::Node& node = roadmap.nodes[index];
    if (!counts(patch, node.region)) {
      continue;
    }
    offer(node.spot);
    for (const Roadmap::Edge& edge : roadmap.edges_of(index)) {
      if (edge.is_bare && edge.to < index) {
        offer(map_.lattice.nearest_on_way(node.spot, roadmap.nodes[edge.to].spot, target_));
      }
    }
  }
  const double radius = map_.body.radius;
  if (nearest_ && best_distance_ - 2 * longest_nudge * radius < earlier_distance) {
    for (double radii = longest_nudge; radii >= shortest_nudge; radii /= 2) {
      constexpr int most_nudges = 4;
      for (int count = 0; count < most_nudges && nudge(patch, radii * radius); ++count) {
      }
    }
  }
  if (best_distance_ > earlier_distance) {
    nearest_ = earlier;
    best_distance_ = earlier_distance;
  }
}

/// Moves the nearest spot so far towards the target, or along whatever is in the way.
bool NearestGround::nudge(const Patch& patch, double step) {
  // The cosines and sines of 0°, and of 45° and 80° to each side.
  constexpr std::array<std::array<double, 2>, 5> turns = {
      {{1, 0}, {0.7071, 0.7071}, {0.7071, -0.7071}, {0.1736, 0.9848}, {0.1736, -0.9848}}};
  const Spot from = *nearest_;
  const Vector sole = sole_at(map_, from);
  const Vector ahead = unit(horizontal(map_.lattice.place_of(target_) - sole)) * step;
  return std::ranges::any_of(turns, [&](const std::array<double, 2>& turn) {
    const Answer<Spot> floor =
        floor_at(map_, sole + ahead * turn[0] + cross(upwards, ahead) * turn[1]);
    return floor && distance_to(*floor) < best_distance_ && &map_.patch_at(*floor) == &patch &&
           is_open(map_, *floor) && straight_way(map_, from, *floor) && offer_if_anchored(*floor);
  });
}

/// A spot that is no node may have no link, and then no route leads to it.
bool NearestGround::offer_if_anchored(const Spot& spot) {
  const bool is_reachable =
      start_ == nullptr ||
      check_reach(map_, *start_, place_on_open_ground(map_, spot)) == Status::ok;
  if (is_reachable) {
    offer(spot);
  }
  return is_reachable;
}

/// A floor that is higher than the position is as much farther away.
double NearestGround::distance_to(const Spot& spot) const {
  const double climb = spot.is_raised() ? std::max(spot.z - height_ - highest_step(map_), 0.0) : 0;
  return map_.lattice.distance(spot, target_) + climb;
}

void NearestGround::offer(const Spot& spot) {
  const double distance = distance_to(spot);
  if (distance < best_distance_ || (!nearest_ && distance == best_distance_)) {
    best_distance_ = distance;
    nearest_ = spot;
  }
}

}  // namespace terrain::detail::navigation
