// The triangles of a window, one in each lane, for queries that have no closed form on a feature.
// Compiled once per SIMD target.
#if defined(TERRAIN_TRIANGLES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_TRIANGLES_INL
#undef TERRAIN_TRIANGLES_INL
#else
#define TERRAIN_TRIANGLES_INL
#endif

#include "collision/search/tree_search-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE::shapes {

/// One half of each cell in a part of a window.
struct Halves {
  int first;
  int half;
};

/// Calls `test(halves)` until it has seen every triangle of a window.
template <class Test>
HWY_INLINE void for_each_half(const Window& window, Test test) {
  for (int turn = 0; turn / 2 * lanes < leaf_cells * window.cells.rows; ++turn) {
    test(Halves{turn / 2 * lanes, turn % 2});
  }
}

/// Relative to a query's origin. With P at a triangle's right angle, its points are
/// P + α·(leg_x, 0, rise_x) + β·(0, leg_y, rise_y).
struct Triangles {
  Vectors corner;  ///< P.
  Floats leg_x;    ///< Plus or minus the spacing.
  Floats leg_y;
  Floats per_leg_x;  ///< The reciprocals of the legs.
  Floats per_leg_y;
  Floats rise_x;
  Floats rise_y;
  Flags present;
};

/// The cells in which this half has its right angle on the right.
HWY_INLINE std::uint32_t turned_right(const Window& window, int half) {
  return half == 0 ? ~window.anti : window.anti;
}

HWY_INLINE Triangles triangles_of(const CellShape& shape, const Window& window, Halves halves,
                                  const Frame& frame) {
  const int first = halves.first;
  const int half = halves.half;
  const auto heights = [&](int corner)
                           HWY_ATTR { return hn::Load(floats, window.heights[corner] + first); };
  const Flags is_right = among(turned_right(window, half), first);
  const int own_row = 2 * half;
  const int other_row = 2 - own_row;
  const Floats at_corner = pick(is_right, heights(own_row + 1), heights(own_row));
  const Floats flip_x = hn::IfThenElseZero(is_right, all(-0.0F));
  const Floats sign_y = all(static_cast<float>(1 - 2 * half));
  const Floats column = column_of_square(first) + hn::IfThenElseZero(is_right, all(1.0F));
  const Floats row = row_of_square(first) + all(static_cast<float>(half));
  return {{(column - all(frame.x)) * all(shape.spacing_x),
           (row - all(frame.y)) * all(shape.spacing_y), frame.above(at_corner)},
          hn::Xor(all(shape.spacing_x), flip_x),
          all(shape.spacing_y) * sign_y,
          hn::Xor(all(shape.per_unit_x), flip_x),
          all(shape.per_unit_y) * sign_y,
          pick(is_right, heights(own_row), heights(own_row + 1)) - at_corner,
          pick(is_right, heights(other_row + 1), heights(other_row)) - at_corner,
          among(window.present[half], first)};
}

/// The point of each lane's triangle that a shape is nearest to, or touches.
struct Touches {
  Floats alpha;
  Floats beta;
  Vectors offset;
  /// 0 on the face, 1 on an edge and 2 at a vertex. Keys add a rounding error for each step, so
  /// that a neighbour's edge never wins over the face that it only ties with.
  Floats rank;
};

HWY_INLINE Touches choose(Flags which, const Touches& yes, const Touches& no) {
  return {pick(which, yes.alpha, no.alpha), pick(which, yes.beta, no.beta),
          pick(which, yes.offset, no.offset), pick(which, yes.rank, no.rank)};
}

/// Records the lanes that beat `best`. Keys and measures count from `base`.
HWY_INLINE void offer(const Grid& grid, const Window& window, Halves halves, Flags contenders,
                      Floats keys, Floats measures, double base, const Touches& touches,
                      Candidate& best) {
  alignas(64) float lane[8][lanes];
  hn::Store(keys, floats, lane[0]);
  hn::Store(measures, floats, lane[1]);
  hn::Store(touches.alpha, floats, lane[2]);
  hn::Store(touches.beta, floats, lane[3]);
  hn::Store(touches.rank, floats, lane[4]);
  hn::Store(touches.offset.x, floats, lane[5]);
  hn::Store(touches.offset.y, floats, lane[6]);
  hn::Store(touches.offset.z, floats, lane[7]);
  for (std::uint32_t rest = bits_of(floats, contenders); rest != 0; rest &= rest - 1) {
    const int index = std::countr_zero(rest);
    const int square = halves.first + index;
    const auto right = static_cast<float>((turned_right(window, halves.half) >> square) & 1U);
    const Location at = {window.cells.column + square % 4, window.cells.row + square / 4,
                         std::abs(right - lane[2][index]),
                         std::abs(static_cast<float>(halves.half) - lane[3][index]), halves.half};
    const Candidate candidate = {base + lane[0][index],
                                 grid.triangle_id(at.column, at.row, at.half),
                                 at,
                                 lane[4][index] == 0,
                                 {lane[5][index], lane[6][index], lane[7][index]},
                                 base + lane[1][index]};
    if (best.loses_to(candidate.key, candidate.triangle)) {
      best = candidate;
    }
  }
}

}  // namespace terrain::detail::HWY_NAMESPACE::shapes
HWY_AFTER_NAMESPACE();

#endif
