// A moving sphere's squared distance from a plane, a line or a point is a quadratic in time, whose
// first root is the contact.
//
// A face counts once the sphere has sunk one skin into it, an edge two and a vertex three, so that
// inner edges never win over the faces beside them. A sphere could slip between those depths, but
// not without passing within half a skin's depth of an edge or a vertex. That is reported as a
// contact at the closest approach, which `first_touch` knows by its grazing angle and settles.
#include "base/dispatch.hpp"
#include "collision/sweep/sweep.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collision/sweep/sphere_sweep.cpp"
#include <hwy/foreach_target.h>

#include "collision/features/feature_search-inl.hpp"
#include "collision/sweep/sweep_query-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE {
namespace shapes {
namespace {

class SphereSweep : public SweepQuery {
 public:
  HWY_INLINE SphereSweep(const Grid& grid, const Sweep& sweep, Candidate& best)
      : SweepQuery(grid, sweep, best) {}

  HWY_INLINE void search(const Window& window, Outline outline) {
    const Moment moment = moment_near(window);
    if (outline == Outline::in_reach && clears_every_plane(window, moment)) {
      return;
    }
    skin_ = moment.skin;
    beginning_ = static_cast<float>(0 - moment.time);
    const FeatureSearch found(grid_, window, outline, moment.frame, *this);
    const double time = moment.time + found.key();
    if (time <= 1 && time <= best_.key) {
      // Rounding must not make a contact just after the start look like one before it.
      const double key = found.key() == sunk ? -1 : std::max(time, 0.0);
      found.offer(grid_, window, moment.frame, travel_ * found.key(), key, key, best_);
    }
  }

  HWY_INLINE Vectors travel() const { return all(travel_); }

  template <class Kind>
  HWY_INLINE Meeting meet(const Kind& feature, const Vectors& centre, const Vectors& travel) const {
    const Vectors across = feature.across(centre);
    const Vectors rate = feature.across(travel);
    const Floats per_speed_squared = all(1.0F) / feature.dot(rate, rate);
    // Measured from the closest approach, the root has no cancellation.
    const Floats closest = hn::Neg(feature.dot(across, rate)) * per_speed_squared;
    const Vectors passing = across + rate * closest;
    const Floats miss_squared = feature.dot(passing, passing);
    const Floats depth = greater(squared_less(feature.rank + all(1.0F)) - miss_squared, zero());
    const Floats time = closest - hn::Sqrt(depth * per_speed_squared);
    const Flags meets = both(time >= all(beginning_), miss_squared < squared_less(all(0.5F)));

    const Vectors start = across + rate * all(beginning_);
    const Flags starts_sunk = feature.dot(start, start) < squared_less(all(0.75F));
    const Floats then = greater(time, all(beginning_));
    return {pick(meets, time, pick(starts_sunk, all(sunk), all(infinity))), centre + travel * then,
            (across.z + rate.z * then) * feature.per_normal_squared};
  }

  static HWY_INLINE Floats key(Floats time, Floats /*rank*/) { return time; }

 private:
  /// The time given to a feature that the sphere starts in: before any other.
  static constexpr float sunk = -2;

  /// Settles most of the leaves that a long sweep passes over, at a tenth of the cost.
  HWY_INLINE bool clears_every_plane(const Window& window, const Moment& moment) const {
    const CellShape& cell = grid_.cell_shape;
    const Vectors travel = all(travel_);
    std::uint32_t reached = 0;
    for (int first = 0; first < squares; first += lanes) {
      const Floats x = (column_of_square(first) + all(0.5F - moment.frame.x)) * all(cell.spacing_x);
      const Floats y = (row_of_square(first) + all(0.5F - moment.frame.y)) * all(cell.spacing_y);
      Times times = {all(0 - moment.time), all(limit() - moment.time)};
      keep_within(x - all(cell.spacing_x / 2), x + all(cell.spacing_x / 2), per_travel_.x, times);
      keep_within(y - all(cell.spacing_y / 2), y + all(cell.spacing_y / 2), per_travel_.y, times);

      const BoundingPlane top(corners_of(window, first));
      const Face plane(top.rise_x * all(cell.per_unit_x), top.rise_y * all(cell.per_unit_y));
      const Floats gap = moment.frame.over(top.middle) + (x * plane.slope_x + y * plane.slope_y);
      const Floats gain = plane.across(travel).z;
      const Flags clears = gap + lesser(times.first * gain, times.last * gain) >
                           all(radius_ + moment.skin) * hn::Sqrt(plane.normal_squared);
      reached |= bits_of(floats, unless(times.first <= times.last, clears)) << first;
    }
    return (reached & window.inside) == 0;
  }

  /// The square of the radius, less this many skins.
  HWY_INLINE Floats squared_less(Floats skins) const {
    const Floats radius = all(radius_) - skins * all(skin_);
    return radius * radius;
  }

  float skin_ = 0;
  float beginning_ = 0;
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
