#include "navigation/steering/foothold.hpp"

#include "navigation/walking/outline.hpp"
#include "navigation/walking/rehearsal.hpp"
#include "navigation/walking/standing.hpp"
#include "navigation/walking/straight_way.hpp"

namespace terrain::detail::navigation {
namespace {

/// In radii. A rehearsal lets a much shorter way pass untried, and many of those lead anywhere.
constexpr double shortest_probe = 1.0 / 8;
/// In radii: how far away open ground may be for a member in its margin that steps aside.
constexpr std::array<double, 2> ways_out_of_margin = {0.5, 2};

/// The cosines and sines of 0°, and of 20° to 100° to each side.
constexpr std::array<Flat, 11> fan = {{{1, 0},
                                       {0.9396, -0.3420},
                                       {0.9396, 0.3420},
                                       {0.7660, -0.6427},
                                       {0.7660, 0.6427},
                                       {0.5, -0.8660},
                                       {0.5, 0.8660},
                                       {0.1736, -0.9848},
                                       {0.1736, 0.9848},
                                       {-0.1736, -0.9848},
                                       {-0.1736, 0.9848}}};
/// The share of its speed at which it still edges along a wall that it is pressed straight into.
constexpr double least_pace = 0.3;
/// Progress is a share of the speed, times 2 straight ahead or 1 to the side. Less is a standstill.
constexpr double least_progress = 0.1;

Answer<Spot> floor_beside(const WalkMap& map, const Vector& place, const Flat& offset) {
  return floor_at(map, place + Vector{offset.x, offset.y, 0});
}

}  // namespace

bool is_roomy(const WalkMap& map, const Vector& place, const Flat& step) {
  const Lattice& lattice = map.lattice;
  const Vector end = place + Vector{step.x, step.y, 0};
  const Spot from = lattice.spot_of(place);
  const Spot to = lattice.spot_of(end);
  if (!lattice.holds(from) || !lattice.holds(to)) {
    return false;
  }
  const std::int32_t first_column = cell_of(std::min(from.x, to.x) - lattice.inset);
  const std::int32_t last_column = cell_of(std::max(from.x, to.x) + lattice.inset);
  const std::int32_t first_row = cell_of(std::min(from.y, to.y) - lattice.inset);
  const std::int32_t last_row = cell_of(std::max(from.y, to.y) + lattice.inset);
  Bits is_free = Bits{last_column - first_column <= 1} & Bits{last_row - first_row <= 1};
  for (const std::int32_t row : {first_row, last_row}) {
    for (const std::int32_t column : {first_column, last_column}) {
      const auto& [lower, upper] = map.patch_of_cell(column, row).free;
      is_free &= (lower[row & patch_mask] & upper[row & patch_mask]) >> (column & patch_mask);
    }
  }
  return is_free != 0 &&
         (map.props() == nullptr ||
          !map.props()->may_meet(column_around(place, end, lattice.clearance * cut_corner_reach)));
}

bool is_in_the_open(const WalkMap& map, const Vector& place, double reach) {
  const Bounds around = column_around(place, place, reach);
  const Spot low = map.lattice.spot_of(around.low);
  const Spot high = map.lattice.spot_of(around.high);
  if (!map.lattice.holds(low) || !map.lattice.holds(high)) {
    return false;
  }
  const std::int32_t first = cell_of(low.x);
  const std::int32_t last = cell_of(high.x);
  Bits blocked = 0;
  for (std::int32_t start = first & ~patch_mask; start <= last; start += patch_cells) {
    const Bits columns = bits_between(first - start, last - start);
    for (std::int32_t row = cell_of(low.y); row <= cell_of(high.y); ++row) {
      const auto& [lower, upper] = map.patch_of_cell(start, row).free;
      blocked |= columns & ~(lower[row & patch_mask] & upper[row & patch_mask]);
    }
  }
  bool is_free = blocked == 0;
  if (is_free && map.props() != nullptr) {
    // The quicker `may_meet` depends on the history of the props, which a crowd's bits must not.
    map.props()->for_each_in(around, [&](PropIndex) { is_free = false; });
  }
  return is_free;
}

Foothold::Foothold(const WalkMap& map, const Vector& place, double dt)
    : map_(map), place_(place), dt_(dt), spot_(floor_at(map, place)) {}

bool Foothold::allows(const Flat& velocity) const {
  const double speed = length(velocity);
  if (speed == 0 || !spot_) {
    return speed == 0;
  }
  const double time = std::max(dt_, shortest_probe * map_.body.radius / speed);
  const Answer<Spot> end = floor_beside(map_, place_, velocity * time);
  return end && straight_way(map_, *spot_, *end);
}

bool Foothold::leads_out_of_margin(const Flat& direction) const {
  return std::ranges::any_of(ways_out_of_margin, [&](double radii) {
    const Answer<Spot> end = floor_beside(map_, place_, direction * (radii * map_.body.radius));
    return end && is_open(map_, *end) && rehearse(map_, *spot_, *end, Strictness::margin);
  });
}

Move Foothold::feel_around(const Flat& wish, const Limits& limits) const {
  Move best;
  if (!spot_) {
    return best;
  }
  const bool is_in_margin = !is_open(map_, *spot_);
  const auto leads_on = [&](const Flat& velocity) {
    return is_in_margin ? leads_out_of_margin(velocity.direction()) : allows(velocity);
  };
  const auto pace_of = [](const Flat& turn) { return std::max(turn.x, least_pace); };
  const auto turned = [&](const Flat& turn) {
    return (wish * turn.x + wish.left() * turn.y) * pace_of(turn);
  };
  double best_progress = 0;
  bool meets_a_wall = false;
  for (const Flat& turn : fan) {
    const Flat velocity = turned(turn);
    const double share = limits.share_of(velocity);
    const double progress = share * pace_of(turn) * (1 + turn.x);
    const bool has_heading = best.heading != Flat{};
    if (has_heading && progress <= best_progress) {
      continue;
    }
    if (!leads_on(velocity)) {
      meets_a_wall = true;
      continue;
    }
    best = {velocity * share, has_heading ? best.heading : velocity.direction()};
    best_progress = progress;
  }
  // Between a neighbour and a wall, the way may be narrower than the fan's steps. Then it is along
  // the neighbour.
  if (!meets_a_wall || best_progress >= least_progress) {
    return best;
  }
  for (const Flat& turn : fan) {
    const Flat velocity = turned(turn);
    const Flat slid = limits.nearest_to(velocity);
    const double progress = (length(slid) + dot(slid, wish.direction())) / length(wish);
    if (slid != velocity && progress >= least_progress && leads_on(slid)) {
      return {slid, best.heading};
    }
  }
  return best;
}

}  // namespace terrain::detail::navigation
