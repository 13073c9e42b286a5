#include "collision/nearest/nearest_blocks.hpp"

#include "base/dispatch.hpp"
#include "collision/nearest/closest_point.hpp"
#include "collision/nearest/rest_height.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collision/nearest/nearest_blocks.cpp"
#include <hwy/foreach_target.h>

#include "collision/features/block_search-inl.hpp"
#include "collision/nearest/formulas-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE {
namespace shapes {
namespace {

constexpr Costs closest_costs = {28, 100, 220};
constexpr Costs rest_costs = {28, 75, 180};

/// How `closest_slack` grows with the distance.
constexpr double slack_per_unit = skins_of_error * arithmetic_rounding;

HWY_INLINE Reach all_around(Floats radius) {
  return {hn::Neg(radius), radius, hn::Neg(radius), radius};
}

HWY_INLINE void search_closest(const Grid& grid, const PointPerQuery<double>& points,
                               std::size_t count, float max_distance, Precision precision,
                               BlockContacts& found) {
  BlockLanes block(grid, points, count);
  PerQuery<float> least_offsets;
  for (int query = 0; query < block.end; ++query) {
    least_offsets[query] = static_cast<float>(closest_slack(grid, points[query], 0, precision));
  }

  PerQuery<float> sides;
  const auto open = [&](QueryLanes& some, int first) HWY_ATTR {
    // The ground straight above or below is there to be had, so the closest is no farther.
    const Floats gap = (some.centres.z - some.read_ground(grid)) + some.centres.z_remainder;
    hn::Store(pick(gap < zero(), all(-1.0F), all(1.0F)), floats, sides.data() + first);
    const Floats reach = lesser(all(max_distance), hn::Abs(gap)) * all(1 + 2 * slack_per_unit) +
                         lanes_of(least_offsets, first);
    const Flags is_in_range = hn::Abs(some.centres.z) < all(greatest_height);
    some.open(grid, all_around(pick(is_in_range, reach, all(no_height))), closest_costs);
  };
  const auto search = [&](QueryLanes& some, int first) HWY_ATTR {
    some.search(grid, ClosestFormula(grid),
                {max_distance, lanes_of(sides, first), lanes_of(least_offsets, first)}, found);
  };
  block.run([&](QueryLanes& some, int /*first*/) HWY_ATTR { some.open_own_cells(grid); }, open,
            search);
}

HWY_INLINE void search_rests(const Grid& grid, const PointPerQuery<double>& centres,
                             std::size_t count, double radius, BlockContacts& found) {
  BlockLanes block(grid, centres, count);
  const auto open = [&](QueryLanes& some, int /*first*/) HWY_ATTR {
    some.open(grid, all_around(all(reach_of(grid, radius))), rest_costs);
  };
  const auto search = [&](QueryLanes& some, int /*first*/) HWY_ATTR {
    some.search(grid, RestFormula(grid, radius), {infinity, all(1.0F), zero()}, found);
  };
  block.run(open, search);
}

}  // namespace
}  // namespace shapes

void closest_in_lanes(const Grid& grid, const PointPerQuery<double>& points, std::size_t count,
                      float max_distance, Precision precision, BlockContacts& found) {
  if (shapes::has_lanes_to_share) {
    shapes::search_closest(grid, points, count, max_distance, precision, found);
  }
}

void rests_in_lanes(const Grid& grid, const PointPerQuery<double>& centres, std::size_t count,
                    double radius, BlockContacts& found) {
  if (shapes::has_lanes_to_share) {
    shapes::search_rests(grid, centres, count, radius, found);
  }
}

}  // namespace terrain::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrain::detail {

TERRAIN_KERNELS(closest_kernels, closest_in_lanes);
TERRAIN_KERNELS(rest_kernels, rests_in_lanes);

void find_closest_grounds(const Grid& grid, PointPerQuery<double>& points, std::size_t count,
                          float max_distance, Precision precision, BlockContacts& found) {
  points.pad_from(count);
  TERRAIN_DISPATCH(closest_kernels)(grid, points, count, max_distance, precision, found);
  if (max_distance >= unlimited_reach) {
    found.missing = 0;
  }
}

void find_rests(const Grid& grid, PointPerQuery<double>& centres, std::size_t count, double radius,
                BlockContacts& found) {
  if (!rests_as_a_point(grid, radius)) {
    centres.pad_from(count);
    TERRAIN_DISPATCH(rest_kernels)(grid, centres, count, radius, found);
    found.missing = 0;
  }
}

}  // namespace terrain::detail
#endif
