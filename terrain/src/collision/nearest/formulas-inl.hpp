// Where a point is closest to a feature, and where a sphere rests on one. Compiled once per SIMD
// target.
#if defined(TERRAIN_FORMULAS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_FORMULAS_INL
#undef TERRAIN_FORMULAS_INL
#else
#define TERRAIN_FORMULAS_INL
#endif

#include "collision/features/features-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE::shapes {

/// By how much, in world units, a feature must beat one of the next lower rank.
inline float rank_handicap(const Grid& grid, double size) {
  return static_cast<float>(arithmetic_skin(grid, size) / 4);
}

/// The measure is the square of the distance.
class ClosestFormula {
 public:
  static constexpr bool has_few_cells = false;

  HWY_INLINE explicit ClosestFormula(const Grid& grid) : handicap_(rank_handicap(grid, 0)) {}

  static HWY_INLINE Vectors travel() { return {zero(), zero(), zero()}; }

  /// The closest point on a plane, a line or a point.
  template <class Kind>
  static HWY_INLINE Meeting meet(const Kind& feature, const Vectors& centre,
                                 const Vectors& /*travel*/) {
    const Vectors across = feature.across(centre);
    return {feature.dot(across, across), centre, across.z * feature.per_normal_squared};
  }

  static HWY_INLINE Floats value_of(Floats distance_squared) { return hn::Sqrt(distance_squared); }

  HWY_INLINE Floats key(Floats distance_squared, Floats rank) const {
    return key_at(hn::Sqrt(distance_squared), rank);
  }

  static HWY_INLINE Spheres sphere_at(Floats distance, const Vectors& centre, Floats /*lift*/) {
    return {centre, distance};
  }

  HWY_INLINE Floats key_at(Floats distance, Floats rank) const {
    return distance * (all(1.0F) + rank * all(float_rounding)) + rank * all(handicap_);
  }

 private:
  float handicap_;
};

/// The measure is how far the sphere's lowest point lies under the query's own height.
class RestFormula {
 public:
  static constexpr bool has_few_cells = true;

  HWY_INLINE RestFormula(const Grid& grid, double radius)
      : radius_(static_cast<float>(radius)), handicap_(rank_handicap(grid, radius)) {}

  static HWY_INLINE Vectors travel() { return {zero(), zero(), zero()}; }

  /// A feature that passes d beside the centre meets a section of the sphere whose radius is
  /// ρ = √(r² − d²). With k the length of its simplified normal, the centre rests ρ·k over the
  /// feature, and ρ/k over the contact.
  template <class Kind>
  HWY_INLINE Meeting meet(const Kind& feature, const Vectors& centre,
                          const Vectors& /*travel*/) const {
    const Vectors across = feature.across(centre);
    const Floats section_squared = all(radius_ * radius_) - feature.beside_squared(across);
    const Floats rise = hn::Sqrt(section_squared * feature.normal_squared);
    return {across.z - (rise - all(radius_)), centre, rise * feature.per_normal_squared};
  }

  static HWY_INLINE Floats value_of(Floats drop) { return drop; }

  HWY_INLINE Floats key(Floats drop, Floats rank) const {
    const Floats relative = rank * all(float_rounding);
    return greater(drop * (all(1.0F) + relative), drop * (all(1.0F) - relative)) +
           rank * all(handicap_);
  }

  HWY_INLINE Spheres sphere_at(Floats drop, const Vectors& centre, Floats /*lift*/) const {
    // The drop may be as large as the ground's height, and its rounding goes with that.
    constexpr float drop_margin = 4 * arithmetic_rounding;
    const Floats farthest = drop + hn::Abs(drop) * all(drop_margin);
    return {{centre.x, centre.y, centre.z - (farthest - all(radius_))}, all(radius_)};
  }

 private:
  float radius_;
  float handicap_;
};

}  // namespace terrain::detail::HWY_NAMESPACE::shapes
HWY_AFTER_NAMESPACE();

#endif
