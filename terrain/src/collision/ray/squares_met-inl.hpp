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

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE::shapes {

/// Where the middle of the square in each lane is, from the ray's start, and the fractions at which
/// the ray enters and leaves the square.
struct Passage {
  Floats x;
  Floats y;
  Floats entry;
  Floats exit;
};

/// A node at level 0. Its lowest bounds are not read: only a ray beneath the surface would gain
/// from them, and they are another cache line.
struct NodeOfLeaves {
  const BoundsNode& node;
};

HWY_INLINE Flags may_hit(const PathLine& line, const NodeOfLeaves& bounds, int first,
                         const Passage& passage) {
  const Floats climb = all(line.travel_z);
  return all(line.lowest_start) + lesser(passage.entry * climb, passage.exit * climb) <=
         highest_of(bounds.node, first);
}

HWY_INLINE Flags may_hit(const PathLine& line, const BoundsNode& node, int first,
                         const Passage& passage) {
  const Floats climb = all(line.travel_z);
  return both(may_hit(line, NodeOfLeaves{node}, first, passage),
              all(line.highest_start) + greater(passage.entry * climb, passage.exit * climb) >=
                  lowest_of(node, first));
}

HWY_INLINE Flags may_hit(const PathLine& line, const Window& window, int first,
                         const Passage& passage) {
  // What rounding loses of a bounding plane's rise, as a distance in cells.
  constexpr float plane_rounding = 0x1p-14F;
  const BoundingPlane plane(corners_of(window, first));
  const Floats slack = plane.steepest_rise * all(4 * line.margin + plane_rounding);
  const Floats start_gap = (all(line.lowest_start) - plane.middle) +
                           (passage.x * plane.rise_x + passage.y * plane.rise_y);
  const Floats gain =
      all(line.travel_z) - (all(line.travel_x) * plane.rise_x + all(line.travel_y) * plane.rise_y);
  // A cell with a void has no plane, and passes if it has a triangle.
  return unless(among(window.present[0] | window.present[1], first),
                start_gap + lesser(passage.entry * gain, passage.exit * gain) > slack);
}

/// The squares of `1 << shift` cells a side, from this cell on, that the ray crosses and `may_hit`.
/// They are in the order that it meets them.
template <class Bounds>
HWY_INLINE std::uint32_t squares_met(const RayPath& path, const Bounds& bounds, std::int32_t column,
                                     std::int32_t row, int shift) {
  const PathLine& line = path.line;
  const Floats width = all(static_cast<float>(1 << shift));
  const Floats reach = width * all(0.5 + 8 * arithmetic_rounding) + all(line.margin);
  const Floats left =
      hn::ConvertTo(floats, hn::Set(ints, column - path.box.column)) - all(line.start_x);
  const Floats near = hn::ConvertTo(floats, hn::Set(ints, row - path.box.row)) - all(line.start_y);
  const Floats time_x = reach * hn::Abs(all(line.per_x));
  const Floats time_y = reach * hn::Abs(all(line.per_y));
  std::uint32_t met = 0;
  HWY_UNROLL(2)
  for (int first = 0; first < squares; first += lanes) {
    const Floats x = left + (column_of_square(first) + all(0.5F)) * width;
    const Floats y = near + (row_of_square(first) + all(0.5F)) * width;
    const Floats at_x = x * all(line.per_x);
    const Floats at_y = y * all(line.per_y);
    const Passage passage = {x, y, greater(greater(at_x - time_x, zero()), at_y - time_y),
                             lesser(lesser(at_x + time_x, all(1.0F)), at_y + time_y)};
    met |=
        bits_of(floats, both(passage.entry <= passage.exit, may_hit(line, bounds, first, passage)))
        << first;
  }
  return in_ray_order(met, path.box.flips);
}

}  // namespace terrain::detail::HWY_NAMESPACE::shapes
HWY_AFTER_NAMESPACE();

#endif
