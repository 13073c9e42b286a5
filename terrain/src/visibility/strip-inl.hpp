// The cells between two rows of a band, with one in each SIMD lane. Compiled once per SIMD target.
//
//      b ───── d   j       Sight lines enter a cell through ab or ac. Its diagonal is ad, or bc if
//      │       │           the cell is *crossed*. The first triangle has the side ab, and the
//      │       │           second has cd. The lane's target is d.
//      a ───── c   j−1
//     i−1      i           A cell's number is that of the band's column with a and c.
#if defined(TERRAIN_STRIP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_STRIP_INL
#undef TERRAIN_STRIP_INL
#else
#define TERRAIN_STRIP_INL
#endif

#include "visibility/band-inl.hpp"
#include "visibility/sector.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE::shapes {

/// Calls `visit(index)` for each set bit, from the lowest.
template <class Visit>
HWY_INLINE void for_each_bit(std::uint32_t bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) {
    visit(std::countr_zero(bits));
  }
}

struct Corners {
  Floats a;
  Floats b;
  Floats c;
  Floats d;
};

/// A bit for each cell of a block. A triangle that is nearly edge-on counts as both front and back.
struct Facing {
  std::uint32_t first_front = 0;
  std::uint32_t first_back = 0;
  std::uint32_t second_front = 0;
  std::uint32_t second_back = 0;
  std::uint32_t broken = 0;  ///< The cell has a NaN.
};

/// One row, as the eye sees it.
struct RowInView {
  /// Bearings count from the column `anchor`, which is at `anchor_v` and near the sector. Floats
  /// are then fine enough.
  HWY_INLINE RowInView(const Sector& sector, const float* row, double distance, int anchor,
                       double anchor_v)
      : heights(row), u(distance), anchor_column(anchor) {
    const double reciprocal = 1 / u;
    per_u = static_cast<float>(reciprocal);
    anchor_bearing = static_cast<float>(sector.bearing_of(anchor_v * reciprocal));
    bins_per_cell = static_cast<float>(sector.bins_per_direction() * reciprocal);
  }

  HWY_INLINE float bearing_at(int column) const {
    return anchor_bearing + static_cast<float>(column - anchor_column) * bins_per_cell;
  }

  HWY_INLINE Sightings sightings_from(int column) const {
    return {all(anchor_bearing) + counting_from(column - anchor_column) * all(bins_per_cell),
            hn::LoadU(floats, heights + column) * all(per_u)};
  }

  const float* heights;
  double u;
  int anchor_column;
  float per_u;
  float anchor_bearing;
  float bins_per_cell;
};

struct Strip {
  HWY_INLINE Corners corners_from(int cell) const {
    return {hn::LoadU(floats, near.heights + cell), hn::Load(floats, near.heights + cell + 1),
            hn::LoadU(floats, far.heights + cell), hn::Load(floats, far.heights + cell + 1)};
  }

  /// The v of the corners b and d.
  HWY_INLINE Floats v_from(int cell) const {
    return all(anchor_v) + counting_from(cell + 1 - far.anchor_column);
  }

  HWY_INLINE bool is_beneath(int block, float height) const {
    Flags is_lower = hn::FirstN(floats, lanes);
    for (int first = 0; first < block_cells; first += lanes) {
      const Corners at = corners_from(block * block_cells + first);
      const Floats limit = all(height);
      is_lower =
          both(is_lower, both(both(at.a < limit, at.b < limit), both(at.c < limit, at.d < limit)));
    }
    return hn::AllTrue(floats, is_lower);
  }

  /// A triangle faces the eye if the eye is over its plane. `tilt` is how much more or less than
  /// the triangle the true ground may rise across a cell.
  HWY_INLINE Facing facing_of(int block, float tilt) const {
    const Floats u = all(far.u);
    const Floats reach = u + u + all(4.0F);
    Facing facing;
    for (int first = 0; first < block_cells; first += lanes) {
      const Corners at = corners_from(block * block_cells + first);
      const Floats v = v_from(block * block_cells + first);
      const Flags is_crossed = among(crossed, first);
      const Floats rise_ac = at.c - at.a;
      const Floats rise_bd = at.d - at.b;
      const Floats over_first =
          pick(is_crossed, rise_ac, rise_bd) * (u - all(1.0F)) + ((at.b - at.a) * v - at.b);
      const Floats over_second =
          pick(is_crossed, rise_bd, rise_ac) * u + ((at.d - at.c) * v - at.d);
      const Floats size = (hn::Abs(at.a) + hn::Abs(at.b)) + (hn::Abs(at.c) + hn::Abs(at.d));
      const Floats doubt = (size * all(float_rounding) + all(tilt)) * reach;
      facing.first_front |= bits_of(floats, over_first >= hn::Neg(doubt)) << first;
      facing.first_back |= bits_of(floats, over_first <= doubt) << first;
      facing.second_front |= bits_of(floats, over_second >= hn::Neg(doubt)) << first;
      facing.second_back |= bits_of(floats, over_second <= doubt) << first;
      facing.broken |= bits_of(floats, hn::IsNaN(size)) << first;
    }
    return facing;
  }

  /// The height of the line to each target over the diagonal bc, times 1 + its direction. It is
  /// infinite if the diagonal is ad, and NaN for a broken cell.
  HWY_INLINE Floats over_diagonals(int cell, float target_height) const {
    const Corners at = corners_from(cell);
    const Floats target = at.d + all(target_height);
    const Floats over_bc =
        (target - at.b) + (v_from(cell) * (target - at.c) - target) * all(far.per_u);
    return pick(among(crossed, cell % block_cells), over_bc, all(infinity)) +
           (at.a + over_bc) * zero();
  }

  /// The least elevation of the near row in a vector of bins, or NaN. A bin is under a cell wide.
  /// `place` is the column at which bin 0 of these 16 starts, and `margin` widens each, in bins.
  /// With `has_gaps` it is also NaN beside a broken cell, whose side may belong to no triangle.
  HWY_INLINE Floats lowest_in_bins(double place, int first, float width, float margin,
                                   bool has_gaps) const {
    const int base = whole_part(place);
    const auto start = static_cast<float>(place - base);
    const int skipped = static_cast<int>(start + static_cast<float>(first) * width);
    const Floats left =
        all(start) + counting_from(first) * all(width) - all(static_cast<float>(skipped));
    const Ints cell = hn::ConvertTo(ints, left);
    const auto which = hn::IndicesFromVec(floats, cell);
    const auto corner = [&](int offset) HWY_ATTR {
      const auto in = [&](const RowInView& row) HWY_ATTR {
        return hn::TableLookupLanes(hn::LoadU(floats, row.heights + base + skipped + offset),
                                    which);
      };
      return has_gaps ? in(near) + in(far)*zero() : in(near);
    };
    const Floats z0 = corner(0);
    const Floats z1 = corner(1);
    const Floats from = left - hn::ConvertTo(floats, cell);
    const Floats to = from + all(width * (1 + 2 * margin));
    const Floats at_from = z0 + from * (z1 - z0);
    const Floats past_sample = z1 + (to - all(1.0F)) * (corner(2) - z1);
    const Floats at_to = pick(to > all(1.0F), lesser(z1, past_sample), z0 + to * (z1 - z0));
    return (lesser(at_from, at_to) + at_from * zero()) * all(near.per_u);
  }

  std::int32_t i;
  RowInView near;  ///< Its bearings mean nothing unless `is_far`.
  RowInView far;
  float anchor_v;
  std::uint32_t crossed;  ///< A bit for each cell of a block.
  bool is_far;            ///< Both rows are at least a cell from the eye.
};

}  // namespace terrain::detail::HWY_NAMESPACE::shapes
HWY_AFTER_NAMESPACE();

#endif
