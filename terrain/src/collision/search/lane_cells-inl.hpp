// A cell of its own in each lane: its diagonal, its planes and its holes. Compiled once per SIMD
// target.
#if defined(TERRAIN_LANE_CELLS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_LANE_CELLS_INL
#undef TERRAIN_LANE_CELLS_INL
#else
#define TERRAIN_LANE_CELLS_INL
#endif

#include "collision/search/window-inl.hpp"
#include "surface/facet-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE::shapes {

HWY_INLINE Floats one_if(Flags flags) { return hn::IfThenElseZero(flags, all(1.0F)); }

HWY_INLINE Flags is_on_map(const Grid& grid, const CellLanes& cells) {
  return hn::RebindMask(
      floats, hn::And(hn::Or(cells.column, cells.row) > all(-1),
                      hn::And(cells.column < all(grid.x.cells), cells.row < all(grid.y.cells))));
}

/// `DiagonalPattern::anti_bit`.
HWY_INLINE Flags anti_of(const DiagonalPattern& pattern, const CellLanes& cells) {
  const Ints parity =
      hn::Xor(hn::And(cells.column, all(pattern.columns)), hn::And(cells.row, all(pattern.rows)));
  return hn::RebindMask(floats, parity == all(pattern.all ^ 1));
}

HWY_INLINE Corners pick(Flags which, const Corners& yes, const Corners& no) {
  return {pick(which, yes.near_left, no.near_left), pick(which, yes.near_right, no.near_right),
          pick(which, yes.far_left, no.far_left), pick(which, yes.far_right, no.far_right)};
}

HWY_INLINE Corners corner_heights(const SampleCoding& coding, const Corners& values) {
  return {
      heights_of(floats, coding, values.near_left), heights_of(floats, coding, values.near_right),
      heights_of(floats, coding, values.far_left), heights_of(floats, coding, values.far_right)};
}

/// One half of each lane's cell.
struct LaneTriangles {
  /// From the sample values at the cell's corners.
  HWY_INLINE Facet<Floats> facet(const Corners& values) const {
    static_assert(leg_column(0, 0) == 1 && leg_column(1, 1) == 1);
    const Flags leg_is_left = hn::Xor(is_half_1, anti);
    const Floats anchor = pick(is_half_1, values.far_left, values.near_left);
    return {anchor, pick(is_half_1, values.far_right, values.near_right) - anchor,
            pick(leg_is_left, values.far_left - values.near_left,
                 values.far_right - values.near_right)};
  }

  /// At an offset into the cell.
  HWY_INLINE Floats height(const SampleCoding& coding, const Corners& values, Floats x,
                           Floats y) const {
    return facet(values).height(x, y - one_if(is_half_1), all(coding.scale), all(coding.offset));
  }

  /// Those of a set of lanes whose triangle is no hole. Their tiles must be there.
  HWY_INLINE std::uint32_t without_holes(const Grid& grid, std::uint32_t set) const {
    if (!grid.has_holes()) {
      return set;
    }
    alignas(64) std::int32_t column[lanes];
    alignas(64) std::int32_t row[lanes];
    hn::Store(cells.column, ints, column);
    hn::Store(cells.row, ints, row);
    const std::uint32_t halves = bits_of(floats, is_half_1);
    for (std::uint32_t rest = set; rest != 0; rest &= rest - 1) {
      const int lane = std::countr_zero(rest);
      const unsigned cut = grid.cut_halves(column[lane], row[lane]) >> ((halves >> lane) & 1U);
      set &= ~((cut & 1U) << lane);
    }
    return set;
  }

  CellLanes cells;
  Flags anti;
  Flags is_half_1;
};

}  // namespace terrain::detail::HWY_NAMESPACE::shapes
HWY_AFTER_NAMESPACE();

#endif
