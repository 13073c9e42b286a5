// The first contact of one sphere, window by window.
#include "base/dispatch.hpp"
#include "collision/sweep/sweep.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collision/sweep/sphere_sweep.cpp"
#include <hwy/foreach_target.h>

#include "collision/features/feature_search-inl.hpp"
#include "collision/sweep/sphere_formula-inl.hpp"
#include "collision/sweep/sweep_query-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE {
namespace shapes {
namespace {

class SphereSweep : public SweepQuery {
 public:
  HWY_INLINE SphereSweep(const Grid& grid, const Sweep& sweep, Candidate& best)
      : SweepQuery(grid, sweep, best) {}

  HWY_INLINE bool depends_on_window() const { return !is_brief(grid_, sweep_.travel, size_); }

  HWY_INLINE bool sieve(const GridRect& cells, SievedCells& kept) const {
    constexpr float usual_lift = 0.9F;  // In radii: that of a contact on a slope of 25°.
    const SphereFormula<false> formula = {
        all(travel_), all(radius_), all(sweep_skin(grid_, origin.z, sweep_.shape.radius, size_)),
        zero()};
    // A sphere that starts in the ground touches too many cells.
    return !depends_on_window() &&
           sieve_cells(grid_, cells, origin, formula, {1, usual_lift * radius_}, kept) &&
           kept.bound != formula.sunk;
  }

  HWY_INLINE void search(const Window& window, Outline outline) {
    const Moment moment = moment_near(window);
    const SphereFormula<true> formula = {all(travel_), all(radius_), all(moment.skin),
                                         all(0 - moment.time)};
    const FeatureSearch found(grid_, window, outline, moment.origin, formula);
    const double time = moment.time + found.key();
    if (time <= 1 && time <= best_.key) {
      // Rounding must not make a contact just after the start look like one before it.
      const double key = found.key() == formula.sunk ? unsettled : std::max(time, 0.0);
      found.offer(grid_, window, travel_ * found.key(), key, key, best_);
    }
  }

  /// Settles most of the leaves that a long sweep passes over.
  HWY_INLINE float tightened(const Window& window, float key) const {
    const Moment moment = moment_near(window);
    const SphereBound bound(grid_.cell_shape(), moment.frame.centres(), all(travel_), all(radius_),
                            all(moment.skin), {all(0 - moment.time), all(limit() - moment.time)});
    std::uint32_t reached = 0;
    for (int first = 0; first < squares; first += lanes) {
      reached |= bits_of(floats, bound.may_touch(column_of_square(first), row_of_square(first),
                                                 corners_of(window, first)))
                 << first;
    }
    return (reached & window.inside) == 0 ? infinity : key;
  }
};

}  // namespace
}  // namespace shapes

bool search_along_sphere(const Grid& grid, const Sweep& sweep, Candidate& best) {
  return shapes::search<shapes::SphereSweep>(grid, cells_under(grid, sweep.shape, sweep.travel),
                                             sweep, best);
}

}  // namespace terrain::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrain::detail {

TERRAIN_KERNELS(sphere_sweeps, search_along_sphere);

bool sweep_sphere(const Grid& grid, const Sweep& sweep, Candidate& best) {
  return TERRAIN_DISPATCH(sphere_sweeps)(grid, sweep, best);
}

}  // namespace terrain::detail
#endif
