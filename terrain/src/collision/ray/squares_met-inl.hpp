// One step of a ray's walk: which of 4×4 squares the ray may hit, with a square in each SIMD lane.
// Compiled once per SIMD target.
#if defined(TERRAIN_SQUARES_MET_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_SQUARES_MET_INL
#undef TERRAIN_SQUARES_MET_INL
#else
#define TERRAIN_SQUARES_MET_INL
#endif

#include "collision/ray/ray_path.hpp"
#include "collision/search/window-inl.hpp"

#undef TERRAIN_INLINE_LAMBDA
#if HWY_COMPILER_MSVC
#define TERRAIN_INLINE_LAMBDA
#else
#define TERRAIN_INLINE_LAMBDA HWY_ATTR __attribute__((always_inline))
#endif

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE::shapes {

/// How a path crosses four columns, or four rows, of squares. `F` is a float, or a vector with a
/// ray in each lane.
template <class F>
struct Crossing {
  F middle;  ///< Of the first square, in cells from the path's start.
  F entry;   ///< The fractions of the path at which it enters and leaves that square,
  F exit;
  F step;  ///< and what each further square adds to them.
};

/// For squares of this width from the cell `offset` on, which like `start` counts from the root.
HWY_INLINE Crossing<Floats> crossing_of(Ints offset, Floats width, Floats start, Floats per_travel,
                                        Floats margin) {
  const Floats half_width = width * all(0.5F);
  const Floats middle = hn::ConvertTo(floats, offset) + (half_width - start);
  const Floats at_middle = middle * per_travel;
  const Floats reach = (half_width + margin) * hn::Abs(per_travel);
  return {middle, at_middle - reach, at_middle + reach, width * per_travel};
}

/// One ray's crossings, the same in every lane.
struct Crossings {
  Crossing<Floats> x;
  Crossing<Floats> y;
};

/// The fractions at which the ray enters and leaves the square in each lane.
struct Passage {
  Floats entry;
  Floats exit;
};

/// The least and the most by which a ray has risen while in a square, if its whole path rises by
/// `gain`.
HWY_INLINE Floats least_climb(const PathLine& /*line*/, Floats gain, const Passage& passage) {
  return lesser(passage.entry * gain, passage.exit * gain);
}
HWY_INLINE Floats greatest_climb(const PathLine& /*line*/, Floats gain, const Passage& passage) {
  return greater(passage.entry * gain, passage.exit * gain);
}

/// A bit for each square that the ray crosses and `may_hit(first, passage)`.
template <class MayHit>
HWY_INLINE std::uint32_t squares_met(const Crossings& at, MayHit may_hit) {
  std::uint32_t met = 0;
  HWY_UNROLL(2)
  for (int first = 0; first < squares; first += lanes) {
    const Floats later_x = column_of_square(first) * at.x.step;
    const Floats later_y = row_of_square(first) * at.y.step;
    const Passage passage = {greater(greater(at.x.entry + later_x, zero()), at.y.entry + later_y),
                             lesser(lesser(at.x.exit + later_x, all(1.0F)), at.y.exit + later_y)};
    met |= bits_of(floats, both(passage.entry <= passage.exit, may_hit(first, passage))) << first;
  }
  return met;
}

/// The children of a node whose bounds the ray passes through. At level 0 the lowest bounds are not
/// read: only a ray beneath the surface would gain from them, and they are another cache line.
template <bool is_level_0, class Line>
HWY_INLINE std::uint32_t children_met(const Line& line, const Crossings& at,
                                      const BoundsNode& node) {
  return squares_met(at, [&](int first, const Passage& passage) TERRAIN_INLINE_LAMBDA {
    const Floats gain = all(line.travel_z);
    const Flags is_low =
        all(line.lowest_start) + least_climb(line, gain, passage) <= highest_of(node, first);
    return is_level_0
               ? is_low
               : both(is_low, all(line.highest_start) + greatest_climb(line, gain, passage) >=
                                  lowest_of(node, first));
  });
}

/// The cells of a leaf in which the ray comes down to the bounding plane, and those that it crosses
/// which have a void and so no plane. `drops_voids` leaves out most that have no triangle either.
/// `corners_from(first)` gives their `Corners`.
template <bool drops_voids, class Line, class CornersFrom>
HWY_INLINE std::uint32_t planes_met(const Line& line, const Crossings& at,
                                    CornersFrom corners_from) {
  return squares_met(at, [&](int first, const Passage& passage) TERRAIN_INLINE_LAMBDA {
    const Corners corners = corners_from(first);
    const BoundingPlane plane(corners);
    const Floats x = at.x.middle + column_of_square(first);
    const Floats y = at.y.middle + row_of_square(first);
    const Floats start_gap =
        (all(line.lowest_start) - plane.middle) + (x * plane.rise_x + y * plane.rise_y);
    const Floats gain = all(line.travel_z) -
                        (all(line.travel_x) * plane.rise_x + all(line.travel_y) * plane.rise_y);
    // A ray that is off by its margin meets the plane that much higher or lower.
    const Floats slack = plane.steepest_rise * all(2 * line.margin);
    Flags misses = start_gap + least_climb(line, gain, passage) > slack;
    if constexpr (drops_voids) {
      // A triangle has both ends of one diagonal or the other.
      misses = either(misses, both(hn::IsNaN(corners.near_left + corners.far_right),
                                   hn::IsNaN(corners.near_right + corners.far_left)));
    }
    return hn::Not(misses);
  });
}

/// Those of them that have a triangle.
template <class Line>
HWY_INLINE std::uint32_t cells_met(const Line& line, const Crossings& at, const Window& window) {
  return (window.present[0] | window.present[1]) &
         planes_met<false>(
             line, at, [&](int first) TERRAIN_INLINE_LAMBDA { return corners_of(window, first); });
}

}  // namespace terrain::detail::HWY_NAMESPACE::shapes
HWY_AFTER_NAMESPACE();

#endif
