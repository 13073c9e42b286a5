// The samples of a larger rectangle than a window, as plain floats. Compiled once per SIMD target.
#if defined(TERRAIN_PATCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_PATCH_INL
#undef TERRAIN_PATCH_INL
#else
#define TERRAIN_PATCH_INL
#endif

#include "collision/search/window-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE::shapes {

/// The most cells that a patch has a side, so that a row of its samples fits the bits of a word.
constexpr int widest_patch = 31;

/// What is left of a patch after sieving: the cells around these samples.
struct SievedCells {
  /// A window holds all cells around this many samples a side.
  static constexpr int samples_per_window = leaf_cells - 1;

  /// Removes some of the samples, of which there must be any, and returns a window's worth of a
  /// patch's `cells` that holds all cells around them.
  GridRect take_window(const GridRect& cells) {
    const int column = std::countr_zero(columns);
    std::uint32_t* const rows = of_column + column;
    const int row = std::countr_zero(rows[0] | rows[1] | rows[2]);
    for (int step = 0; step < samples_per_window; ++step) {
      rows[step] &= ~(((1U << samples_per_window) - 1) << row);
      columns &= ~(static_cast<std::uint32_t>(rows[step] == 0) << step << column);
    }
    const int across = std::max(column - 1, 0);
    const int down = std::max(row - 1, 0);
    return {cells.column + across, cells.row + down, std::min(leaf_cells, cells.columns - across),
            std::min(leaf_cells, cells.rows - down)};
  }

  /// A bit for each row.
  alignas(64) std::uint32_t of_column[widest_patch + samples_per_window] = {};
  std::uint32_t columns = 0;  ///< Those that have any.
  float bound;  ///< No other cell has a key up to this. Infinite if none has one that matters.
  bool has_every_triangle;
};

/// Holds a query's centre as seen from each sample.
class Patch {
 public:
  HWY_INLINE Patch(const GridRect& its_cells, const WindowFrame& frame)
      : cells(its_cells), frame_(frame) {}

  /// False if the cells are too many, or reach a tile that has no samples.
  HWY_INLINE bool load(const Grid& grid) {
    if (cells.columns > widest_patch || cells.rows > widest_patch) {
      return false;
    }
    for (int first = 0; first <= widest_patch; first += lanes) {
      const Floats steps = hn::Iota(floats, 0) + all(static_cast<float>(first));
      const Vectors centre = frame_.centres().from(grid.cell_shape(), all(frame_.column) + steps,
                                                   all(frame_.row) + steps, zero());
      hn::Store(pick(steps <= all(static_cast<float>(cells.columns)), centre.x, all(no_height)),
                floats, x_ + first);
      hn::Store(centre.y, floats, y_ + first);
    }
    // A tile that starts within a vector may not fill the last one.
    for (int row = 0; grid.is_tiled() && row <= cells.rows; ++row) {
      hn::Store(zero(), floats, &z_[row][cells.columns / lanes * lanes]);
    }
    // Tiles are taken from left to right, so each one overwrites what the last read past its end.
    const auto in_tile = [&](std::int32_t start, int done, int all) {
      return std::min(all - done, grid.tile_mask() - grid.in_tile(start + done) + 1);
    };
    for (int down = 0, rows = 0; down < cells.rows; down += rows) {
      rows = in_tile(cells.row, down, cells.rows);
      for (int across = 0, columns = 0; across < cells.columns; across += columns) {
        columns = in_tile(cells.column, across, cells.columns);
        const TileView& view = grid.view_at(cells.column + across, cells.row + down);
        if (view.samples == nullptr) {
          return false;
        }
        has_holes_ |= view.has_holes;
        if (grid.coding().is_float()) {
          read<float, true>(grid, view, {across, down, columns, rows});
        } else if (grid.coding().void_code < 0) {
          read<std::uint16_t, false>(grid, view, {across, down, columns, rows});
        } else {
          read<std::uint16_t, true>(grid, view, {across, down, columns, rows});
        }
      }
    }
    return true;
  }

  bool has_every_triangle() const { return !has_holes_ && !has_voids_; }

  /// Calls `visit(centre)` for each row of the columns from `first` on. The centre has a NaN for a
  /// void, and past the last column.
  template <class Visit>
  HWY_INLINE void for_each_row(int first, Visit visit) const {
    const Floats x = hn::Load(floats, x_ + first);
    for (int row = 0; row <= cells.rows; ++row) {
      visit(Vectors{x, all(y_[row]), hn::Load(floats, &z_[row][first])});
    }
  }

  const GridRect cells;

 private:
  template <class Stored, bool may_have_voids>
  HWY_INLINE void read(const Grid& grid, const TileView& view, const GridRect& part) {
    const SampleCoding coding = grid.coding();
    const std::ptrdiff_t stride = view.columns;
    const Stored* const samples = view.at<Stored>(grid.in_tile(cells.column + part.column),
                                                  grid.in_tile(cells.row + part.row));
    const Centres centres = frame_.centres();
    Flags voids = among(0, 0);
    for (int first = 0; first <= part.columns; first += lanes) {
      for (int row = 0; row <= part.rows; ++row) {
        const Floats values =
            load_values<may_have_voids>(floats, coding, samples + row * stride + first);
        hn::StoreU(centres.over(heights_of(floats, coding, values)), floats,
                   &z_[part.row + row][part.column + first]);
        voids = may_have_voids ? either(voids, hn::IsNaN(values)) : voids;
      }
    }
    has_voids_ |= !none(voids);
  }

  alignas(64) float x_[widest_patch + 1];
  alignas(64) float y_[widest_patch + 1];
  alignas(64) float z_[widest_patch + 1][widest_patch + 1 + squares];
  WindowFrame frame_;
  bool has_holes_ = false;
  bool has_voids_ = false;
};

}  // namespace terrain::detail::HWY_NAMESPACE::shapes
HWY_AFTER_NAMESPACE();

#endif
