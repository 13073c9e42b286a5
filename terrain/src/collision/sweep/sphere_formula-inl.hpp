// A moving sphere's squared distance from a plane, a line or a point is a quadratic in time, whose
// first root is the contact. Compiled once per SIMD target.
//
// A face counts once the sphere has sunk one skin into it, an edge two and a vertex three, so that
// inner edges never win over the faces beside them. A sphere could slip between those depths, but
// not without passing within half a skin's depth of an edge or a vertex. That is reported as a
// contact at the closest approach, which `first_touch` knows by its grazing angle and settles.
#if defined(TERRAIN_SPHERE_FORMULA_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_SPHERE_FORMULA_INL
#undef TERRAIN_SPHERE_FORMULA_INL
#else
#define TERRAIN_SPHERE_FORMULA_INL
#endif

#include "collision/features/features-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE::shapes {

/// The measure is the time, as a share of the travel.
template <bool is_part_of_long_path>
struct SphereFormula {
  /// The time given to a feature that the sphere starts in: before any other.
  static constexpr float sunk = -2;

  HWY_INLINE Vectors travel() const { return movement; }

  /// For spheres of one radius that begin together.
  HWY_INLINE SphereFormula in_order(const LaneOrder& order) const {
    return {order(movement), radius, order(skin), beginning};
  }

  template <class Kind>
  HWY_INLINE Meeting meet(const Kind& feature, const Vectors& centre, const Vectors& travel) const {
    const Vectors across = feature.across(centre);
    const Vectors rate = feature.across(travel);
    const Floats per_speed_squared = all(1.0F) / feature.dot(rate, rate);
    // Measured from the closest approach, the root has no cancellation.
    const Floats closest = negated(feature.dot(across, rate)) * per_speed_squared;
    const Vectors passing = across + rate * closest;
    const Floats miss_squared = feature.dot(passing, passing);
    const Floats depth = greater(squared_less(feature.rank + all(1.0F)) - miss_squared, zero());
    const Floats time = closest - hn::Sqrt(depth * per_speed_squared);
    const Flags meets = both(time >= beginning, miss_squared < squared_less(all(0.5F)));

    const Vectors start = is_part_of_long_path ? across + rate * beginning : across;
    const Flags starts_sunk = feature.dot(start, start) < squared_less(all(0.75F));
    const Floats then = greater(time, beginning);
    return {pick(meets, time, pick(starts_sunk, all(sunk), all(infinity))), centre + travel * then,
            (across.z + rate.z * then) * feature.per_normal_squared};
  }

  static HWY_INLINE Floats value_of(Floats time) { return time; }
  static HWY_INLINE Floats key(Floats time, Floats /*rank*/) { return time; }

  /// For a path that begins at 0.
  HWY_INLINE Spheres sphere_at(Floats time, const Vectors& centre, Floats lift) const {
    const Floats nearest =
        dot({centre.x, centre.y, lift}, movement) * (all(-1.0F) / Vertex::beside_squared(movement));
    return {centre + movement * clamp(nearest, zero(), greater(time, zero())), radius};
  }

  /// The square of the radius, less this many skins.
  HWY_INLINE Floats squared_less(Floats skins) const {
    const Floats less = radius - skins * skin;
    return less * less;
  }

  Vectors movement;
  Floats radius;
  Floats skin;
  Floats beginning;  ///< The time at which the sweep starts: 0, or less for part of a long one.
};

}  // namespace terrain::detail::HWY_NAMESPACE::shapes
HWY_AFTER_NAMESPACE();

#endif
