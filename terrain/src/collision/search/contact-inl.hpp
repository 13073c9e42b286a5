// The last steps from a search's winner to a contact, for one lane or many. Compiled once per SIMD
// target.
#if defined(TERRAIN_CONTACT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_CONTACT_INL
#undef TERRAIN_CONTACT_INL
#else
#define TERRAIN_CONTACT_INL
#endif

#include "grid/sample_lanes-inl.hpp"
#include "surface/facet-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE {

/// `diagonal_at`, in lanes.
template <class V>
HWY_INLINE V diagonals_at(V x, V anti) {
  return hn::Abs(x - anti);
}

/// Moves an offset into a cell, which rounding may have left just outside its triangle, onto that.
/// `half` and `anti` are 0 or 1.
template <class D, class V>
HWY_INLINE void keep_in_triangle(D d, V half, V anti, V& x, V& y) {
  x = lesser(greater(x, hn::Zero(d)), hn::Set(d, 1.0F));
  const V diagonal = diagonals_at(x, anti);
  y = lesser(greater(y, half * diagonal), greater(half, diagonal));
}

/// The normal that `contact_of` describes.
template <class D, class V>
HWY_INLINE Normal<V> contact_normal(D d, hn::Mask<D> on_face, const Normal<V>& of_face,
                                    const Normal<V>& offset, V side, V least_offset) {
  const V distance = hn::Sqrt(offset.x * offset.x + offset.y * offset.y + offset.z * offset.z);
  const auto has_direction =
      hn::AndNot(on_face, hn::And(distance > least_offset, offset.z * side > hn::Zero(d)));
  const auto choose = [&](V along, V otherwise) HWY_ATTR {
    // Adding 0 drops −0.
    return hn::IfThenElse(has_direction, along * side / distance + hn::Zero(d), otherwise);
  };
  return {choose(offset.x, of_face.x), choose(offset.y, of_face.y), choose(offset.z, of_face.z)};
}

}  // namespace terrain::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
