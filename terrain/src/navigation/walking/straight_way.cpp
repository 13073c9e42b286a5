#include "navigation/walking/straight_way.hpp"

#include <bit>

#include "navigation/ground/clearance.hpp"
#include "navigation/walking/outline.hpp"
#include "navigation/walking/rehearsal.hpp"
#include "navigation/walking/standing.hpp"
#include "terrain/proximity.hpp"

namespace terrain::detail::navigation {
namespace {

/// A way is cut into this many parts, with a bit for each that must be rehearsed.
constexpr int parts = 64;
using Parts = std::uint64_t;

constexpr double cells_in_a_step_of_work = 16;

Parts parts_in(const Span& span) {
  const int first = std::min(static_cast<int>(span.first * parts), parts - 1);
  const int last = std::min(static_cast<int>(span.last * parts), parts - 1);
  return (~Parts{0} << first) & (~Parts{0} >> (parts - 1 - last));
}

class PropsOnWay {
 public:
  PropsOnWay(const WalkMap& map, const Spot& from, const Spot& to)
      : map_(map), from_(map.lattice.place_of(from)), to_(map.lattice.place_of(to)) {
    doubtful_ = Parts{from.is_raised()} | Parts{to.is_raised()} << (parts - 1);
    is_raised_ = doubtful_ != 0;
    if (is_raised_) {
      from_ = sole_at(map, from);
      to_ = sole_at(map, to);
    }
    const PropStore& props = *map.props();
    props.for_each_along(column_around(from_, from_, map.lattice.clearance * cut_corner_reach),
                         horizontal(to_ - from_), [&](PropIndex index) {
                           if (!meets_a_wall_) {
                             judge({props, index});
                           }
                           return meets_a_wall_ ? 0.0 : 1.0;
                         });
  }

  bool meets_a_wall() const { return meets_a_wall_; }
  Parts doubtful() const { return doubtful_; }

 private:
  /// To call a prop a wall is always safe, and so is a rehearsal. Only passing it by needs proof.
  void judge(const Outline& outline) {
    const std::optional<Span> span = outline.crossing(from_, to_, map_.lattice.clearance);
    if (!span) {
      return;
    }
    const Vector entry = from_ + horizontal(to_ - from_) * span->first;
    const Vector exit = from_ + horizontal(to_ - from_) * span->last;
    const double ground = height_at(map_.terrain, entry.x, entry.y).value_or_nan();
    const double lowest = is_raised_ ? std::min(from_.z, to_.z) : ground;
    const double highest = is_raised_ ? std::max(from_.z, to_.z) : ground;
    const double radius = map_.body.radius;
    // The stairs ahead of a character are within its reach too.
    const double reach = highest_step(map_) + (is_raised_ ? radius : 0);
    if (outline.full_to > highest + reach &&
        outline.full_from < lowest + map_.settings.height - radius) {
      meets_a_wall_ = true;
    } else if (is_raised_ || !is_out_of_reach(outline, ground, entry, exit)) {
      doubtful_ |= parts_in(*span);
    }
  }

  /// Whether a prop is buried, or over the head of a character on the terrain.
  bool is_out_of_reach(const Outline& outline, double ground, const Vector& entry,
                       const Vector& exit) const {
    const double head = map_.settings.height + map_.body.radius;
    if (outline.top >= ground && outline.bottom <= ground + head) {
      return false;
    }
    const auto [low, high] = column_around(entry, exit, map_.body.radius);
    const HeightRange range =
        height_range_in(map_.terrain, {low.x, low.y, high.x, high.y}).value_or_nan();
    return outline.top < range.lowest || outline.bottom > range.highest + head;
  }

  const WalkMap& map_;
  Vector from_;
  Vector to_;
  bool is_raised_ = false;
  bool meets_a_wall_ = false;
  Parts doubtful_ = 0;
};

std::optional<double> cost_on_terrain(const WalkMap& map, const Spot& from, const Spot& to) {
  return is_clear(map, from, to) ? std::optional(cost_of_clear_way(map, from, to)) : std::nullopt;
}

/// Takes the bare stretches first, since they are quicker to refuse.
std::optional<StraightWay> way_in_stretches(const WalkMap& map, const Spot& from, const Spot& to,
                                            Parts doubtful, std::size_t& work) {
  const auto spot_at = [&](int part) {
    return part == 0 ? from : part == parts ? to : between(from, to, 1.0 * part / parts);
  };
  StraightWay way = {.is_bare = false};
  for (const bool rehearses : {false, true}) {
    for (Parts rest = rehearses ? doubtful : ~doubtful; rest != 0;) {
      const int first = std::countr_zero(rest);
      const int end = first + std::countr_one(rest >> first);
      rest = end == parts ? 0 : rest >> end << end;
      const Spot start = spot_at(first);
      const Spot stop = spot_at(end);
      const std::optional<double> cost = rehearses
                                             ? rehearse(map, start, stop, Strictness::open_ground)
                                             : cost_on_terrain(map, start, stop);
      if (rehearses) {
        work += static_cast<std::size_t>(4 * map.lattice.distance(start, stop) / map.body.stride);
      }
      if (!cost) {
        return std::nullopt;
      }
      way.cost += *cost;
    }
  }
  return way;
}

}  // namespace

std::optional<StraightWay> straight_way(const WalkMap& map, const Spot& from, const Spot& to,
                                        std::size_t& work) {
  if (!map.lattice.holds(from) || !map.lattice.holds(to)) {
    return std::nullopt;
  }
  work += 1 + static_cast<std::size_t>((std::abs(to.x - from.x) + std::abs(to.y - from.y)) /
                                       cells_in_a_step_of_work);
  if (map.props() != nullptr) {
    const PropsOnWay props(map, from, to);
    if (props.meets_a_wall()) {
      return std::nullopt;
    }
    if (props.doubtful() != 0) {
      return way_in_stretches(map, from, to, props.doubtful(), work);
    }
  }
  const std::optional<double> cost = cost_on_terrain(map, from, to);
  return cost ? std::optional(StraightWay{*cost}) : std::nullopt;
}

bool is_open(const WalkMap& map, const Spot& spot) {
  if (spot.is_raised() ? !map.lattice.holds(spot) : !is_clear(map, spot)) {
    return false;
  }
  if (map.props() == nullptr) {
    return true;
  }
  const PropsOnWay props(map, spot, spot);
  return !props.meets_a_wall() &&
         (props.doubtful() == 0 || (check_standing(map, spot) == Status::ok &&
                                    (!spot.is_raised() || is_supported(map, sole_at(map, spot)))));
}

}  // namespace terrain::detail::navigation
