#include "navigation/walking/straight_way.hpp"

#include <bit>

#include "navigation/ground/clearance.hpp"
#include "navigation/walking/rehearsal.hpp"
#include "navigation/walking/standing.hpp"
#include "terrain/proximity.hpp"

namespace terrain::detail::navigation {
namespace {

/// A way is cut into this many parts, with a bit for each that must be rehearsed.
constexpr int parts = 64;
using Parts = std::uint64_t;

constexpr double cells_in_a_step_of_work = 16;
constexpr double work_of_a_stride = 96;  ///< There and back.

Parts parts_in(const Span& span) {
  const int first = std::min(static_cast<int>(span.first * parts), parts - 1);
  const int last = std::min(static_cast<int>(span.last * parts), parts - 1);
  return (~Parts{0} << first) & (~Parts{0} >> (parts - 1 - last));
}

Parts parts_within(const Span& span) {
  const int first = parts - static_cast<int>((1 - span.first) * parts);
  const int end = static_cast<int>(span.last * parts);
  return first < end ? (~Parts{0} << first) & (~Parts{0} >> (parts - end)) : 0;
}

/// The terrain's height where a way comes to a prop.
double ground_at_entry(const WalkMap& map, const Vector& from, const Vector& to, const Span& span) {
  const Vector entry = from + horizontal(to - from) * span.first;
  return height_at(map.terrain, entry.x, entry.y).value_or_nan();
}

/// For a way that crosses the outline. The heights of its ends count only if either is raised.
bool is_wall(const WalkMap& map, const Outline& outline, const Span& span, const Vector& from,
             const Vector& to, bool is_raised) {
  const double lowest = is_raised ? std::min(from.z, to.z) : ground_at_entry(map, from, to, span);
  const double highest = is_raised ? std::max(from.z, to.z) : lowest;
  // The stairs ahead of a character are within its reach too.
  const double reach = highest_step(map) + (is_raised ? map.body.radius : 0);
  return outline.full_to > highest + reach &&
         outline.full_from < lowest + map.settings.height - map.body.radius;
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
      is_level_ = from.is_raised() && std::abs(from.z - to.z) <= map.body.touch;
    }
    const PropStore& props = *map.props();
    props.for_each_along(column_around(from_, from_, map.lattice.clearance * cut_corner_reach),
                         horizontal(to_ - from_), [&](PropIndex index) {
                           if (!wall_) {
                             judge({props, index}, index);
                           }
                           return wall_ ? 0.0 : 1.0;
                         });
  }

  std::optional<PropIndex> wall() const { return wall_; }
  Parts doubtful() const { return doubtful_; }

  /// The cost of a way that is on level props throughout, with nothing else in reach.
  std::optional<double> cost_on_level_floor() const {
    if (!is_level_ || floored_ != ~Parts{0} || least_cost_ != greatest_cost_ ||
        least_cost_ == infinity || from_.z < map_.lowest_floor) {
      return std::nullopt;
    }
    const auto [low, high] = column_around(from_, to_, map_.lattice.clearance);
    const Answer<HeightRange> below = height_range_in(map_.terrain, {low.x, low.y, high.x, high.y});
    const bool is_over_terrain = below ? below->highest <= from_.z : below.status() == Status::hole;
    return is_over_terrain ? std::optional(length(to_ - from_) * least_cost_) : std::nullopt;
  }

 private:
  void judge_on_level_floor(const Outline& outline, MaterialId material) {
    if (outline.is_level && std::abs(outline.top - from_.z) <= 2 * map_.body.touch) {
      // Well within how far the sphere can roll over an edge. It closes the seams between props.
      const double overhang = map_.body.radius * (1 - map_.body.least_normal_z) / 2;
      if (const std::optional<Span> span = outline.crossing(from_, to_, overhang)) {
        floored_ |= parts_within(*span);
        least_cost_ = std::min(least_cost_, map_.costs[material]);
        greatest_cost_ = std::max(greatest_cost_, map_.costs[material]);
      }
    } else if (outline.top > from_.z &&
               outline.bottom < from_.z + map_.settings.height + map_.body.feel()) {
      is_level_ = false;
    }
  }

  /// To call a prop a wall is always safe, and so is a rehearsal. Only passing it by needs proof.
  void judge(const Outline& outline, PropIndex index) {
    const std::optional<Span> span = outline.crossing(from_, to_, map_.lattice.clearance);
    if (!span) {
      return;
    }
    if (is_level_) {
      judge_on_level_floor(outline, map_.props()->prop(index).material);
    }
    if (is_wall(map_, outline, *span, from_, to_, is_raised_)) {
      wall_ = index;
    } else if (is_raised_ || !is_out_of_reach(outline, *span)) {
      doubtful_ |= parts_in(*span);
    }
  }

  /// Whether a prop is buried, or over the head of a character on the terrain.
  bool is_out_of_reach(const Outline& outline, const Span& span) const {
    const double ground = ground_at_entry(map_, from_, to_, span);
    const double head = map_.settings.height + map_.body.radius;
    if (outline.top >= ground && outline.bottom <= ground + head) {
      return false;
    }
    const auto [low, high] =
        column_around(from_ + horizontal(to_ - from_) * span.first,
                      from_ + horizontal(to_ - from_) * span.last, map_.body.radius);
    const HeightRange range =
        height_range_in(map_.terrain, {low.x, low.y, high.x, high.y}).value_or_nan();
    return outline.top < range.lowest || outline.bottom > range.highest + head;
  }

  const WalkMap& map_;
  Vector from_;
  Vector to_;
  bool is_raised_ = false;
  std::optional<PropIndex> wall_;
  Parts doubtful_ = 0;

  bool is_level_ = false;  ///< Its ends are on props at one height, and none is in its way.
  Parts floored_ = 0;
  float least_cost_ = infinity;
  float greatest_cost_ = 0;
};

std::optional<double> cost_on_terrain(const WalkMap& map, const Spot& from, const Spot& to) {
  return is_clear(map, from, to) ? std::optional(cost_of_clear_way(map, from, to)) : std::nullopt;
}

/// Adds up `cost_of(start, stop)` over each run of these parts.
template <class CostOf>
std::optional<double> cost_of_parts(const Spot& from, const Spot& to, Parts chosen,
                                    CostOf cost_of) {
  const auto spot_at = [&](int part) {
    return part == 0 ? from : part == parts ? to : between(from, to, 1.0 * part / parts);
  };
  double sum = 0;
  while (chosen != 0) {
    const int first = std::countr_zero(chosen);
    const int end = first + std::countr_one(chosen >> first);
    chosen = end == parts ? 0 : chosen >> end << end;
    const std::optional<double> cost = cost_of(spot_at(first), spot_at(end));
    if (!cost) {
      return std::nullopt;
    }
    sum += *cost;
  }
  return sum;
}

/// The cost of the parts of a way that need no rehearsal, and which do.
struct Survey {
  std::optional<StraightWay> way = std::nullopt;  ///< None if it is blocked.
  Parts doubtful = 0;
  std::optional<PropIndex> wall = std::nullopt;
};

Survey survey(const WalkMap& map, const Spot& from, const Spot& to) {
  if (!map.lattice.holds(from) || !map.lattice.holds(to)) {
    return {};
  }
  Parts doubtful = 0;
  if (map.props() != nullptr) {
    const PropsOnWay props(map, from, to);
    if (props.wall()) {
      return {.wall = props.wall()};
    }
    if (const std::optional<double> cost = props.cost_on_level_floor()) {
      return {StraightWay{*cost, false}};
    }
    doubtful = props.doubtful();
  }
  const std::optional<double> cost = cost_of_parts(
      from, to, ~doubtful,
      [&](const Spot& start, const Spot& stop) { return cost_on_terrain(map, start, stop); });
  return cost ? Survey{StraightWay{*cost, doubtful == 0}, doubtful} : Survey{};
}

}  // namespace

std::optional<StraightWay> straight_way(const WalkMap& map, const Spot& from, const Spot& to,
                                        std::size_t& work) {
  const Survey found = survey(map, from, to);
  work += 1 + static_cast<std::size_t>((std::abs(to.x - from.x) + std::abs(to.y - from.y)) /
                                       cells_in_a_step_of_work);
  if (!found.way) {
    return std::nullopt;
  }
  const std::optional<double> rest =
      cost_of_parts(from, to, found.doubtful, [&](const Spot& start, const Spot& stop) {
        work += static_cast<std::size_t>(work_of_a_stride * map.lattice.distance(start, stop) /
                                         map.body.stride);
        return rehearse(map, start, stop, Strictness::open_ground);
      });
  return rest ? std::optional(StraightWay{found.way->cost + *rest, found.way->is_bare})
              : std::nullopt;
}

Verdict judge_way(const WalkMap& map, const Spot& from, const Spot& to) {
  const Survey found = survey(map, from, to);
  return found.doubtful == 0 ? Verdict{.way = found.way, .wall = found.wall}
                             : Verdict{.needs_rehearsal = true};
}

bool is_walled_off(const WalkMap& map, const Outline& outline, const Vector& from, const Vector& to,
                   bool is_raised) {
  const std::optional<Span> span = outline.crossing(from, to, map.lattice.clearance);
  return span && is_wall(map, outline, *span, from, to, is_raised);
}

bool is_open(const WalkMap& map, const Spot& spot) {
  if (spot.is_raised() ? !map.lattice.holds(spot) : !is_clear(map, spot)) {
    return false;
  }
  if (map.props() == nullptr) {
    return true;
  }
  const PropsOnWay props(map, spot, spot);
  return !props.wall() && (props.doubtful() == 0 || props.cost_on_level_floor() ||
                           (check_standing(map, spot) == Status::ok &&
                            (!spot.is_raised() || is_supported(map, sole_at(map, spot)))));
}

}  // namespace terrain::detail::navigation
