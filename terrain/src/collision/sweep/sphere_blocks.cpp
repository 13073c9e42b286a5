#include "collision/sweep/sphere_blocks.hpp"

#include "base/dispatch.hpp"
#include "collision/sweep/sweep.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collision/sweep/sphere_blocks.cpp"
#include <hwy/foreach_target.h>

#include "collision/features/block_search-inl.hpp"
#include "collision/sweep/sphere_formula-inl.hpp"
#include "collision/sweep/sweep_bounds-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE {
namespace shapes {
namespace {

constexpr Costs sweep_costs = {24, 120, 240, CellList::widest_window};

/// Takes each contact back to its time of impact. Those that `first_touch` or `cast_shape` would
/// look further into are left unsettled.
HWY_INLINE void find_impacts(const Grid& grid, SphereBlock& spheres, int end,
                             BlockContacts& found) {
  PerQuery<float> is_settled;
  const double radius = spheres.radius;
  for (int query = 0; query < end; ++query) {
    const Sweep sweep = {{spheres.centres[query], {}, radius}, spheres.travels[query]};
    const Point<float> offset = found.offset[query];
    const Sunk sunk(sweep, offset, found.measure[query]);
    const double time = sunk.first_touch();
    spheres.times[query] = time;
    is_settled[query] =
        all_of(sunk.time >= 0, !all_of(grazes(grid, sweep, offset), found.on_face[query] == 0),
               sunk.is_near_first_touch(), is_from_open_air(grid, sweep, offset, time),
               !may_be_stopped_at_once(grid, sweep.shape.centre, sweep.travel, found.normal[query],
                                       time))
            ? 1.0F
            : 0.0F;
  }
  for (int first = 0; first < end; first += lanes) {
    found.touching &= ~(QuerySet{bits_of(floats, lanes_of(is_settled, first) == zero())} << first);
  }
}

HWY_INLINE void search_sweeps(const Grid& grid, SphereBlock& spheres, std::size_t count,
                              BlockContacts& found) {
  BlockLanes block(grid, spheres.centres, count);
  PointPerQuery<float> movements;
  PerQuery<float> skins;
  PerQuery<float> reaches;
  const double radius = spheres.radius;
  const auto reach = static_cast<float>(reach_of(grid, radius));
  for (int query = 0; query < block.end; ++query) {
    const Point<double> centre = spheres.centres[query];
    const Point<double> travel = spheres.travels[query];
    movements.set(query, convert<float>(travel));
    skins[query] = sweep_skin(grid, centre.z, radius, radius);
    reaches[query] = all_of(is_brief(grid, travel, radius),
                            !too_thin_for_floats(grid, radius, centre.z), !starts_too_far(centre))
                         ? reach
                         : no_height;
  }
  const auto movement_from = [&](int first) HWY_ATTR {
    return Vectors{lanes_of(movements.x, first), lanes_of(movements.y, first),
                   lanes_of(movements.z, first)};
  };

  const auto open = [&](QueryLanes& some, int first) HWY_ATTR {
    const Vectors movement = movement_from(first);
    const Floats around = lanes_of(reaches, first);
    some.open(grid,
              {lesser(movement.x, zero()) - around, greater(movement.x, zero()) + around,
               lesser(movement.y, zero()) - around, greater(movement.y, zero()) + around},
              sweep_costs);
  };
  const auto search = [&](QueryLanes& some, int first) HWY_ATTR {
    const Vectors movement = movement_from(first);
    const Floats skin = lanes_of(skins, first);
    some.search_within(grid,
                       SphereBound(grid.cell_shape(), some.centres, movement, all(radius), skin,
                                   {zero(), all(1 + arithmetic_rounding)}),
                       SphereFormula<false>{movement, all(radius), skin, zero()},
                       {1, all(1.0F), zero()}, found);
  };
  block.run(open, search);
  find_impacts(grid, spheres, block.end, found);
}

}  // namespace
}  // namespace shapes

void sweeps_in_lanes(const Grid& grid, SphereBlock& spheres, std::size_t count,
                     BlockContacts& found) {
  if (shapes::has_lanes_to_share) {
    shapes::search_sweeps(grid, spheres, count, found);
  }
}

}  // namespace terrain::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrain::detail {

TERRAIN_KERNELS(sweep_kernels, sweeps_in_lanes);

void sweep_spheres(const Grid& grid, SphereBlock& spheres, std::size_t count,
                   BlockContacts& found) {
  spheres.centres.pad_from(count);
  spheres.travels.pad_from(count);
  TERRAIN_DISPATCH(sweep_kernels)(grid, spheres, count, found);
}

}  // namespace terrain::detail
#endif
