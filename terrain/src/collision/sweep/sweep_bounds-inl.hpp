// Cheap proofs that a moving shape stays clear of a box or a cell. Compiled once per SIMD target.
#if defined(TERRAIN_SWEEP_BOUNDS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_SWEEP_BOUNDS_INL
#undef TERRAIN_SWEEP_BOUNDS_INL
#else
#define TERRAIN_SWEEP_BOUNDS_INL
#endif

#include "collision/features/features-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE::shapes {

/// Stands in for dividing by a speed of 0, and keeps 0 times it finite.
constexpr float ages = 1e25F;

HWY_INLINE Vectors reciprocals_of(const Vectors& travel) {
  const auto reciprocal = [](Floats speed) HWY_ATTR {
    return pick(hn::Abs(speed) > all(1 / ages), all(1.0F) / speed, all(ages));
  };
  return {reciprocal(travel.x), reciprocal(travel.y), reciprocal(travel.z)};
}

struct Times {
  /// Keeps those at which the centre is within `radius` of a range along one axis.
  HWY_INLINE void keep_within(Floats low, Floats high, Floats radius, Floats per_travel) {
    const Floats to_low = (low - radius) * per_travel;
    const Floats to_high = (high + radius) * per_travel;
    first = greater(lesser(to_low, to_high), first);
    last = lesser(greater(to_low, to_high), last);
  }

  Floats first;
  Floats last;
};

/// A moving sphere, to be tested against the planes that bound cells from above.
class SphereBound {
 public:
  HWY_INLINE SphereBound(const CellShape& shape, const Centres& centres, const Vectors& travel,
                         Floats radius, Floats skin, const Times& times)
      : shape_(shape),
        centres_(centres),
        travel_(travel),
        per_travel_(reciprocals_of(travel)),
        radius_(radius),
        skin_(skin),
        times_(times) {}

  /// For a cell whose column and row count from the centre's. It costs a tenth of a search.
  HWY_INLINE Flags may_touch(Floats column, Floats row, const Corners& heights) const {
    const BoundingPlane top(heights);
    const Vectors centre = centres_.from(shape_, column + all(0.5F), row + all(0.5F), top.middle);
    const Floats half_x = all(shape_.spacing_x / 2);
    const Floats half_y = all(shape_.spacing_y / 2);
    Times times = times_;
    times.keep_within(negated(half_x) - centre.x, half_x - centre.x, radius_, per_travel_.x);
    times.keep_within(negated(half_y) - centre.y, half_y - centre.y, radius_, per_travel_.y);

    const Face plane(top.rise_x * all(shape_.per_unit_x), top.rise_y * all(shape_.per_unit_y));
    const Floats gain = plane.across(travel_).z;
    const Flags clears = plane.across(centre).z + lesser(times.first * gain, times.last * gain) >
                         (radius_ + skin_) * hn::Sqrt(plane.normal_squared);
    return unless(times.first <= times.last, clears);
  }

 private:
  CellShape shape_;
  Centres centres_;
  Vectors travel_;
  Vectors per_travel_;
  Floats radius_;
  Floats skin_;
  Times times_;
};

}  // namespace terrain::detail::HWY_NAMESPACE::shapes
HWY_AFTER_NAMESPACE();

#endif
