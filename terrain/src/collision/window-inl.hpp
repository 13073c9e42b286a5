// Loads a window, and deals its cells and triangles into SIMD lanes. Compiled once per SIMD target.
#if defined(TERRAIN_WINDOW_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_WINDOW_INL
#undef TERRAIN_WINDOW_INL
#else
#define TERRAIN_WINDOW_INL
#endif

#include <hwy/highway.h>

#include "collision/window.hpp"
#include "grid/sample_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE::shapes {

// Eight lanes hold the triangles of 2×2 cells, which is all that a character usually touches.
// Narrower targets take them in several turns. No lane's result depends on another lane.
constexpr hn::CappedTag<float, 8> floats;
constexpr hn::RebindToSigned<decltype(floats)> ints;
constexpr int lanes = static_cast<int>(hn::MaxLanes(floats));
using Floats = hn::Vec<decltype(floats)>;
using Ints = hn::Vec<decltype(ints)>;
using Flags = hn::Mask<decltype(floats)>;

HWY_INLINE Floats all(float value) { return hn::Set(floats, value); }
HWY_INLINE Floats all(double value) { return hn::Set(floats, static_cast<float>(value)); }
HWY_INLINE Floats zero() { return hn::Zero(floats); }
HWY_INLINE Floats pick(Flags which, Floats yes, Floats no) {
  return hn::IfThenElse(which, yes, no);
}
HWY_INLINE Flags both(Flags a, Flags b) { return hn::And(a, b); }
HWY_INLINE Flags either(Flags a, Flags b) { return hn::Or(a, b); }
HWY_INLINE Flags unless(Flags a, Flags b) { return hn::AndNot(b, a); }
HWY_INLINE bool none(Flags flags) { return hn::AllFalse(floats, flags); }

/// NaN becomes `low`.
HWY_INLINE Floats clamp(Floats value, Floats low, Floats high) {
  return lesser(greater(value, low), high);
}

/// A vector in each lane.
struct Vectors {
  Floats x;
  Floats y;
  Floats z;
};

template <class T>
HWY_INLINE Vectors all(const Point<T>& point) {
  return {all(point.x), all(point.y), all(point.z)};
}
HWY_INLINE Vectors operator+(const Vectors& a, const Vectors& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
HWY_INLINE Vectors operator-(const Vectors& a, const Vectors& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
HWY_INLINE Vectors operator*(const Vectors& a, Floats scale) {
  return {a.x * scale, a.y * scale, a.z * scale};
}
HWY_INLINE Floats dot(const Vectors& a, const Vectors& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
HWY_INLINE Vectors pick(Flags which, const Vectors& yes, const Vectors& no) {
  return {pick(which, yes.x, no.x), pick(which, yes.y, no.y), pick(which, yes.z, no.z)};
}

template <class Stored, bool may_have_voids>
HWY_INLINE void load_from_tile(const SampleCoding coding, const Stored* samples,
                               std::ptrdiff_t stride, Window& window) {
  const auto load_row = [&](int row, int from) HWY_ATTR {
    for (int column = 0; column < (lanes == 1 ? leaf_cells + 1 : 8); column += lanes) {
      hn::Store(
          heights_of(floats, coding,
                     load_values<may_have_voids>(floats, coding, samples + from * stride + column)),
          floats, window.heights[row] + column);
    }
  };
  // The last row repeats, because that is cheaper than a mispredicted loop.
  const int rows = window.cells.rows;
  load_row(0, 0);
  load_row(1, 1);
  load_row(2, std::min(2, rows));
  load_row(3, std::min(3, rows));
  load_row(4, rows);
}

/// Loads up to 4×4 cells of the map. False if they reach a missing tile.
HWY_INLINE bool load(const Grid& grid, const GridRect& cells, Window& window) {
  window.cells = cells;
  window.uncut = Window::triangles_in(cells.columns, cells.rows);
  const TileView* view = &grid.whole_view;
  if (!grid.is_plain) {
    const std::size_t slot = grid.tile_slot(cells.column, cells.row);
    view = &grid.view(slot);
    if (view->samples == nullptr ||
        slot != grid.tile_slot(cells.column + cells.columns - 1, cells.row + cells.rows - 1)) {
      return load_across_seam(grid, window);
    }
    for (int row = 0; view->has_holes && row < cells.rows; ++row) {
      const std::uint32_t cut = grid.tile(slot)->holes.run(
          grid.in_tile(cells.column), grid.in_tile(cells.row) + row, cells.columns);
      window.uncut &= ~((cut & 0xFFU) << Window::triangle_bit(0, row, 0));
    }
  }
  const std::int32_t column = grid.in_tile(cells.column);
  const std::int32_t row = grid.in_tile(cells.row);
  if (grid.coding.is_float()) {
    load_from_tile<float, true>(grid.coding, view->at<float>(column, row), view->columns, window);
  } else if (grid.coding.void_code < 0) {
    load_from_tile<std::uint16_t, false>(grid.coding, view->at<std::uint16_t>(column, row),
                                         view->columns, window);
  } else {
    load_from_tile<std::uint16_t, true>(grid.coding, view->at<std::uint16_t>(column, row),
                                        view->columns, window);
  }
  return true;
}

/// Four heights from (column, row) on, and the four in the next row, as far as the lanes go.
HWY_INLINE Floats heights_from(const Window& window, int column, int row) {
#if HWY_TARGET <= HWY_AVX2
  const hn::Half<decltype(floats)> four;
  return hn::Combine(floats, hn::LoadU(four, window.heights[row + 1] + column),
                     hn::LoadU(four, window.heights[row] + column));
#else
  return hn::LoadU(floats, window.heights[row] + column);
#endif
}

// The column and row of each of 16 cells, or of a node's 16 children.
alignas(32) constexpr float column_of_square[16] = {0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3};
alignas(32) constexpr float row_of_square[16] = {0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3};

/// The bounds of a node's children, or of a window's cells, from number `first` on.
HWY_INLINE Floats highest_of(const BoundsNode& node, int first) {
  return hn::Load(floats, node.highest.data() + first);
}
HWY_INLINE Floats lowest_of(const BoundsNode& node, int first) {
  return hn::Load(floats, node.lowest.data() + first);
}

HWY_INLINE Floats highest_of(const Window& window, int first) {
  Floats highest = all(-infinity);
  for (int corner = 0; corner < 4; ++corner) {
    highest =
        greater(heights_from(window, first % 4 + corner % 2, first / 4 + corner / 2), highest);
  }
  return highest;
}

HWY_INLINE Floats lowest_of(const Window& window, int first) {
  Floats lowest = all(infinity);
  for (int corner = 0; corner < 4; ++corner) {
    lowest = lesser(heights_from(window, first % 4 + corner % 2, first / 4 + corner / 2), lowest);
  }
  return lowest;
}

/// A triangle in each lane, relative to a query's origin. With P at its right angle, its points
/// are P + α·(leg_x, 0, rise_x) + β·(0, leg_y, rise_y).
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

/// Which triangles a vector holds: those from number `first` on, of the eight in the 2×2 cells
/// from (column, row) of a window. They count half, then column, then row, as their ids do.
struct Turn {
  int column;
  int row;
  int first;
};

/// A point whose x and y are in cells, and whose z is in world units.
using Origin = Point<double>;

/// An origin as floats, counted from a cell near it.
struct Frame {
  HWY_INLINE Frame(const Origin& origin, std::int32_t column, std::int32_t row)
      : x(static_cast<float>(origin.x - column)),
        y(static_cast<float>(origin.y - row)),
        z(static_cast<float>(origin.z)),
        z_remainder(static_cast<float>(origin.z - z)) {}

  HWY_INLINE Frame(const Origin& origin, const Window& window)
      : Frame(origin, window.cells.column, window.cells.row) {}

  /// Heights over the origin, without losing the part of it that one float cannot hold.
  HWY_INLINE Floats above(Floats heights) const { return (heights - all(z)) - all(z_remainder); }

  float x;
  float y;
  float z;
  float z_remainder;
};

/// `DiagonalPattern::anti_bit` for cells that are counted from any even cell of a window.
HWY_INLINE Ints anti_bits(const Grid& grid, const Window& window, Ints column, Ints row) {
  const DiagonalPattern& pattern = grid.diagonals;
  if (pattern.rows == 0) {
    return hn::Set(ints, pattern.all);
  }
  return hn::Xor(hn::Xor(hn::And(column, hn::Set(ints, pattern.columns)),
                         hn::And(row, hn::Set(ints, pattern.rows))),
                 hn::Set(ints, pattern.anti_bit(window.cells.column, window.cells.row)));
}

/// The height at one corner of each lane's cell.
HWY_INLINE Floats corner_heights(const Window& window, const Turn& turn, int right, int far) {
  const Floats heights = heights_from(window, turn.column + turn.first % 4 / 2 + right,
                                      turn.row + turn.first / 4 + far);
#if HWY_TARGET == HWY_SCALAR
  return heights;
#else
  return hn::InterleaveLower(floats, heights, heights);
#endif
}

HWY_INLINE Triangles triangles_of(const Grid& grid, const Window& window, const Turn& turn,
                                  const Frame& frame) {
  alignas(32) static constexpr std::int32_t halves[8] = {0, 1, 0, 1, 0, 1, 0, 1};
  alignas(32) static constexpr std::int32_t columns[8] = {0, 0, 1, 1, 0, 0, 1, 1};
  alignas(32) static constexpr std::int32_t rows[8] = {0, 0, 0, 0, 1, 1, 1, 1};
  alignas(32) static constexpr std::int32_t bits[8] = {0x1,   0x2,   0x4,   0x8,
                                                       0x100, 0x200, 0x400, 0x800};
  const Ints half = hn::Load(ints, halves + turn.first);
  const Ints column = hn::Load(ints, columns + turn.first);
  const Ints row = hn::Load(ints, rows + turn.first);

  const Ints anti = anti_bits(grid, window, column, row);
  const Flags is_far = hn::RebindMask(floats, half == hn::Set(ints, 1));
  const Flags is_right = hn::RebindMask(floats, half == anti);

  const Floats near_left = corner_heights(window, turn, 0, 0);
  const Floats near_right = corner_heights(window, turn, 1, 0);
  const Floats far_left = corner_heights(window, turn, 0, 1);
  const Floats far_right = corner_heights(window, turn, 1, 1);
  const Floats near_own = pick(is_right, near_right, near_left);
  const Floats far_own = pick(is_right, far_right, far_left);
  const Floats at_corner = pick(is_far, far_own, near_own);
  const Floats along_y = pick(is_far, near_own, far_own);
  const Floats along_x =
      pick(is_right, pick(is_far, far_left, near_left), pick(is_far, far_right, near_right));

  const Floats spacing_x = all(grid.cell_shape.spacing_x);
  const Floats spacing_y = all(grid.cell_shape.spacing_y);
  const Floats one = all(1.0F);
  const Floats flip_x = hn::IfThenElseZero(is_right, all(-0.0F));
  const Floats flip_y = hn::IfThenElseZero(is_far, all(-0.0F));
  const Floats cells_x = hn::ConvertTo(floats, column + hn::Set(ints, turn.column)) +
                         hn::IfThenElseZero(is_right, one);
  const Floats cells_y = hn::ConvertTo(floats, row + half + hn::Set(ints, turn.row));

  Triangles triangles;
  triangles.corner = {(cells_x - all(frame.x)) * spacing_x, (cells_y - all(frame.y)) * spacing_y,
                      frame.above(at_corner)};
  triangles.leg_x = hn::Xor(spacing_x, flip_x);
  triangles.leg_y = hn::Xor(spacing_y, flip_y);
  triangles.per_leg_x = hn::Xor(all(grid.cell_shape.per_unit_x), flip_x);
  triangles.per_leg_y = hn::Xor(all(grid.cell_shape.per_unit_y), flip_y);
  triangles.rise_x = along_x - at_corner;
  triangles.rise_y = along_y - at_corner;
  const auto uncut =
      static_cast<std::int32_t>(window.uncut >> Window::triangle_bit(turn.column, turn.row, 0));
  triangles.present = unless(
      hn::RebindMask(floats, hn::TestBit(hn::Set(ints, uncut), hn::Load(ints, bits + turn.first))),
      hn::IsNaN(triangles.rise_x + triangles.rise_y));
  return triangles;
}

}  // namespace terrain::detail::HWY_NAMESPACE::shapes
HWY_AFTER_NAMESPACE();

#endif
