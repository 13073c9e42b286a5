// Loads a window, and deals its cells into SIMD lanes. Compiled once per SIMD target.
#if defined(TERRAIN_WINDOW_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_WINDOW_INL
#undef TERRAIN_WINDOW_INL
#else
#define TERRAIN_WINDOW_INL
#endif

#include "collision/search/lanes-inl.hpp"
#include "collision/search/window.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE::shapes {

/// The heights at the corners of each lane's cell. Near is row r, and far is row r+1.
struct Corners {
  HWY_INLINE Floats at(int corner) const {
    return std::array{near_left, near_right, far_left, far_right}[corner];
  }

  Floats near_left;
  Floats near_right;
  Floats far_left;
  Floats far_right;
};

HWY_INLINE Corners corners_of(const Window& window, int first) {
  return {hn::Load(floats, window.heights[0] + first), hn::Load(floats, window.heights[1] + first),
          hn::Load(floats, window.heights[2] + first), hn::Load(floats, window.heights[3] + first)};
}

/// The plane that best fits a cell's corners, raised to clear all four. It covers either diagonal,
/// and fits so closely that most of what reaches it meets the ground. NaN for a cell with a void.
struct BoundingPlane {
  HWY_INLINE explicit BoundingPlane(const Corners& at) {
    const Floats along_main = (at.far_right - at.near_left) * all(0.5F);
    const Floats along_anti = (at.near_right - at.far_left) * all(0.5F);
    rise_x = along_main + along_anti;
    rise_y = along_main - along_anti;
    middle = greater(at.near_left + at.far_right, at.near_right + at.far_left) * all(0.5F);
    steepest_rise = hn::Abs(along_main) + hn::Abs(along_anti);
  }

  Floats rise_x;  ///< Across the cell.
  Floats rise_y;
  Floats middle;  ///< The height there.
  Floats steepest_rise;
};

/// Sixteen bytes from each of as many rows as fill a vector.
template <class D, class Stored>
HWY_INLINE hn::Vec<D> load_rows(D d, const Stored* const* rows, int column) {
  constexpr std::size_t count = hn::MaxLanes(d) * sizeof(Stored) / 16;
  if constexpr (count <= 1) {
    return hn::LoadU(d, rows[0] + column);
  } else {
    const hn::Half<D> half;
    return Combine(d, load_rows(half, rows + count / 2, column), load_rows(half, rows, column));
  }
}

/// The heights at one corner of the cells from `first` on.
template <bool may_have_voids, int corner, class Stored>
HWY_INLINE Floats load_corner(const SampleCoding& coding, const Stored* const* rows, int first) {
  rows += first / leaf_cells + corner / 2;
#if HWY_TARGET == HWY_SCALAR
  return all(coding.height_of(rows[0][first % leaf_cells + corner % 2]));
#else
  if constexpr (std::is_same_v<Stored, float>) {
    return heights_of(floats, coding, load_rows(floats, rows, corner % 2));
  } else {
    const hn::Repartition<Stored, decltype(floats)> narrow;
    auto samples = load_rows(narrow, rows, 0);
    if constexpr (corner % 2 == 1) {
      samples = hn::ShiftRightLanes<1>(narrow, samples);
    }
    const Ints stored = hn::BitCast(ints, hn::InterleaveLower(narrow, samples, hn::Zero(narrow)));
    return heights_of(floats, coding, values_of<may_have_voids>(floats, coding, stored));
  }
#endif
}

template <class Stored, bool may_have_voids>
HWY_INLINE void load_from_tile(const Grid& grid, const TileView& view, Window& window) {
  const SampleCoding coding = grid.coding();
  const Stored* const samples =
      view.at<Stored>(grid.in_tile(window.cells.column), grid.in_tile(window.cells.row));
  // Rows past the last repeat it. That takes arithmetic, since compilers branch on `std::min`.
  const std::ptrdiff_t stride = view.columns;
  const auto last = static_cast<unsigned>(window.cells.rows);
  const Stored* const rows[] = {samples, samples + stride, samples + (last + 4) / 3 * stride,
                                samples + (last - last / 4) * stride, samples + last * stride};
  std::uint32_t with_voids = 0;
  HWY_UNROLL(2)
  for (int first = 0; first < squares; first += lanes) {
    const Corners at = {load_corner<may_have_voids, 0>(coding, rows, first),
                        load_corner<may_have_voids, 1>(coding, rows, first),
                        load_corner<may_have_voids, 2>(coding, rows, first),
                        load_corner<may_have_voids, 3>(coding, rows, first)};
    hn::Store(at.near_left, floats, window.heights[0] + first);
    hn::Store(at.near_right, floats, window.heights[1] + first);
    hn::Store(at.far_left, floats, window.heights[2] + first);
    hn::Store(at.far_right, floats, window.heights[3] + first);
    if constexpr (may_have_voids) {
      const Floats sum = (at.near_left + at.near_right) + (at.far_left + at.far_right);
      with_voids |= bits_of(floats, hn::IsNaN(sum)) << first;
    }
  }
  if (HWY_UNLIKELY(with_voids != 0)) {
    remove_void_triangles(with_voids, window);
  }
}

/// Loads up to 4×4 cells of the map. False if they reach a missing tile.
HWY_INLINE bool load(const Grid& grid, const GridRect& cells, Window& window) {
  window.place(grid, cells);
  const TileView* view = &grid.whole_view();
  if (!grid.is_plain()) {
    const std::size_t slot = grid.tile_slot(cells.column, cells.row);
    view = &grid.view(slot);
    if (view->samples == nullptr ||
        slot != grid.tile_slot(cells.column + cells.columns - 1, cells.row + cells.rows - 1)) {
      return load_across_seam(grid, window);
    }
    if (view->has_holes) {
      remove_holes(grid, grid.tile(slot)->holes, window);
    }
  }
  if (grid.coding().is_float()) {
    load_from_tile<float, true>(grid, *view, window);
  } else if (grid.coding().void_code < 0) {
    load_from_tile<std::uint16_t, false>(grid, *view, window);
  } else {
    load_from_tile<std::uint16_t, true>(grid, *view, window);
  }
  return true;
}

/// The same out of line, where speed matters less than size.
HWY_NOINLINE inline bool load_anywhere(const Grid& grid, const GridRect& cells, Window& window) {
  return load(grid, cells, window);
}

/// Likewise for the leaf that starts at this cell of the map.
HWY_INLINE bool load_leaf(const Grid& grid, std::int32_t column, std::int32_t row, Window& window) {
  const std::int32_t columns = grid.x.cells - column;
  const std::int32_t rows = grid.y.cells - row;
  if (HWY_LIKELY(columns >= leaf_cells && rows >= leaf_cells)) {
    return load(grid, {column, row, leaf_cells, leaf_cells}, window);
  }
  return load_anywhere(
      grid, {column, row, std::min(leaf_cells, columns), std::min(leaf_cells, rows)}, window);
}

/// A point whose x and y are in cells, and whose z is in world units.
using Origin = Point<double>;

/// A query's centre, counted from the cell that it is over, so that floats suffice on any map.
struct Centres {
  /// Seen from a sample, whose column and row count from that cell too.
  HWY_INLINE Vectors from(const CellShape& shape, Floats column, Floats row, Floats height) const {
    return {(x - column) * all(shape.spacing_x), (y - row) * all(shape.spacing_y), over(height)};
  }
  HWY_INLINE Floats over(Floats height) const { return (z - height) + z_remainder; }

  Floats x;  ///< In cells, from 0 to 1.
  Floats y;
  Floats z;
  Floats z_remainder;  ///< What one float cannot hold of it.
};

/// An origin as floats, counted from a cell near it.
struct Frame {
  HWY_INLINE Frame(const Origin& origin, double column, double row)
      : x(static_cast<float>(origin.x - column)),
        y(static_cast<float>(origin.y - row)),
        z(static_cast<float>(origin.z)),
        z_remainder(static_cast<float>(origin.z - z)) {}

  HWY_INLINE Frame(const Origin& origin, const Window& window)
      : Frame(origin, window.cells.column, window.cells.row) {}

  /// Heights over the origin, without losing the part of it that one float cannot hold.
  HWY_INLINE Floats above(Floats heights) const { return (heights - all(z)) - all(z_remainder); }
  /// The origin's height over them.
  HWY_INLINE Floats over(Floats heights) const { return centres().over(heights); }
  HWY_INLINE Centres centres() const { return {all(x), all(y), all(z), all(z_remainder)}; }

  float x;
  float y;
  float z;
  float z_remainder;
};

/// An origin in the cell that it is over, and a rectangle's first cell as counted from that one.
struct WindowFrame : Frame {
  HWY_INLINE WindowFrame(const Origin& origin, const GridRect& cells)
      : Frame(origin, std::floor(origin.x), std::floor(origin.y)),
        column(static_cast<float>(cells.column - std::floor(origin.x))),
        row(static_cast<float>(cells.row - std::floor(origin.y))) {}

  float column;
  float row;
};

}  // namespace terrain::detail::HWY_NAMESPACE::shapes
HWY_AFTER_NAMESPACE();

#endif
