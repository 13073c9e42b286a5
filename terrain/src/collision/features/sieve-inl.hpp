// For a shape that is many cells wide: finds, from the samples alone, the few cells that can hold
// its contact. Compiled once per SIMD target.
//
// A sample is a vertex, so the best sample's key bounds the best key from above. It remains to rule
// out the cells that the shape cannot reach within that bound. For a centre that is (x, y, z) from
// a point of a cell, and any lift L,
//
//     x² + y² + z²  ≥  x² + y² + 2·L·z − L²
//
// The right side is linear in the ground's height, so within a cell it is less than at the best
// corner by at most the square of half the diagonal. So a cell counts only if, at one of its
// corners, the right side is within that much of the square of the shape's radius. With L as at the
// best sample, only the cells around two or three samples are usually left.
//
// Holes are sieved as if they were ground. If the best sample was in one, the search may find
// nothing within the bound, and has to use the tree.
#if defined(TERRAIN_SIEVE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_SIEVE_INL
#undef TERRAIN_SIEVE_INL
#else
#define TERRAIN_SIEVE_INL
#endif

#include "collision/features/features-inl.hpp"
#include "collision/search/patch-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE::shapes {

struct KeyAndLift {
  float key;
  float lift;
};

/// Keys beyond that of `limit` do not matter, and its lift serves if no sample is within it. False
/// if the cells cannot be sieved.
template <class Formula>
HWY_INLINE bool sieve_cells(const Grid& grid, const GridRect& cells, const Origin& origin,
                            const Formula formula, KeyAndLift limit, SievedCells& kept) {
  Patch patch(cells, WindowFrame(origin, cells));
  if (!patch.load(grid)) {
    return false;
  }

  Floats least = all(infinity);
  Floats lift = zero();
  for (int first = 0; first <= cells.columns; first += lanes) {
    patch.for_each_row(first, [&](const Vectors& centre) HWY_ATTR {
      const Meeting meeting = formula.meet(Vertex(), centre, formula.travel());
      lift = pick(meeting.measure < least, meeting.lift, lift);
      least = lesser(meeting.measure, least);
    });
  }
  const Floats best = hn::MinOfLanes(floats, least);
  const Floats best_key = formula.key(best, all(vertex_rank));
  const Flags has_sample = best_key < all(limit.key);
  const Floats key = pick(has_sample, best_key, all(limit.key));
  lift = pick(has_sample, hn::MinOfLanes(floats, pick(least == best, lift, all(infinity))),
              all(limit.lift));
  if (none(hn::Abs(key) + hn::Abs(lift) < all(greatest_length))) {
    return false;
  }
  kept.bound = hn::GetLane(pick(has_sample, key, all(infinity)));
  kept.has_every_triangle = patch.has_every_triangle();

  // Both are far more than rounding can add to a square: that of a cell's diagonal, and that of the
  // shape's radius.
  constexpr float cell_margin = 1.0F / 32;
  constexpr float shape_margin = 16 * arithmetic_rounding;
  const float diagonal = grid.cell_shape().diagonal;
  const Floats dip = all(diagonal * diagonal * ((1 + cell_margin) / 4));
  for (int first = 0; first <= cells.columns; first += lanes) {
    Ints rows = all(0);
    Ints row = all(1);
    patch.for_each_row(first, [&](const Vectors& centre) HWY_ATTR {
      const auto [at, radius] = formula.sphere_at(key, centre, lift);
      const Floats room = (radius * radius * all(1 + shape_margin) + dip) + lift * lift;
      const Flags counts = at.y * at.y + at.z * (lift + lift) < room - at.x * at.x;
      rows = pick(counts, hn::Or(rows, row), rows);
      row = hn::ShiftLeft<1>(row);
    });
    const hn::RebindToUnsigned<decltype(ints)> words;
    hn::Store(hn::BitCast(words, rows), words, kept.of_column + first);
    kept.columns |= bits_of(ints, rows != all(0)) << first;
  }
  return true;
}

}  // namespace terrain::detail::HWY_NAMESPACE::shapes
HWY_AFTER_NAMESPACE();

#endif
