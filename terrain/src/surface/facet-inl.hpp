// The simplified-normal formula, for one float or for a vector of them. Compiled once per SIMD
// target.
//
// Each triangle of a regular grid has one leg along x and one along y, so its normal is
// (−rise_x/dx, −rise_y/dy, 1) with no cross product, and the height follows from the two rises:
//
//   half 1:  anchor ---- rise_x ----+        half 0:             /|
//              |                 /                            /   rise_y
//            rise_y           /                            /      |
//              |           /                       anchor -rise_x-+
#if defined(TERRAIN_FACET_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_FACET_INL
#undef TERRAIN_FACET_INL
#else
#define TERRAIN_FACET_INL
#endif

#include <hwy/highway.h>

#include <cmath>

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE {

HWY_INLINE float square_root(float value) { return std::sqrt(value); }

template <class V>
HWY_INLINE V square_root(V value) {
  return hwy::HWY_NAMESPACE::Sqrt(value);
}

/// A triangle's plane, in sample values and cells. Differences of 16-bit values are exact.
template <class F>
struct Facet {
  /// At an offset from the anchor. At the anchor itself this is exactly its sample's height.
  HWY_INLINE F height(F x, F y, F scale, F offset) const {
    return (offset + scale * anchor) + scale * (x * rise_x + y * rise_y);
  }

  F anchor;  ///< The value at the start of the leg along x.
  F rise_x;
  F rise_y;
};

template <class F>
struct Normal {
  F x;
  F y;
  F z;
};

/// The unit normal of a plane with these slopes.
template <class F>
HWY_INLINE Normal<F> normal_of_slopes(F slope_x, F slope_y, F zero, F one) {
  const F z = one / square_root(slope_x * slope_x + slope_y * slope_y + one);
  // Subtracting, unlike negating, never gives −0.
  return {zero - slope_x * z, zero - slope_y * z, z};
}

}  // namespace terrain::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
