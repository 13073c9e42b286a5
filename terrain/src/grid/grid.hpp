// The storage behind a `Terrain`: tiles, seen as one grid in world cells. A map made from samples
// is one tile of unlimited width. Everything from here up works with z up.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/copied_pointer.hpp"
#include "base/point.hpp"
#include "grid/cell.hpp"
#include "grid/placement.hpp"
#include "grid/tile.hpp"
#include "terrain/detail/surface_view.hpp"
#include "terrain/grid.hpp"

namespace terrain::detail {

struct Ledger;

/// What a batch reads for a point that has no cell.
alignas(float) inline constexpr std::array<std::byte, 2 * sizeof(float)> blank_samples{};

class Grid {
 public:
  /// A grid with no cells.
  Grid() noexcept;
  /// One tile, which is the whole map. It must be put in place before any query.
  Grid(const Layout& placed, SampleType type);
  /// Tiles of `1 << shift` cells a side, all missing.
  Grid(const Layout& placed, SampleType type, int shift, const Allocator& allocator);
  Grid& operator=(const Grid&) = delete;
  ~Grid();

  /// A copy that shares nothing with this one.
  std::unique_ptr<Grid> clone() const;

  const CellShape& cell_shape() const { return cell_shape_; }
  const DiagonalPattern& diagonals() const { return diagonals_; }
  /// It changes only in `widen`.
  const SampleCoding& coding() const { return coding_; }

  bool is_tiled() const { return tile_shift_ != whole_map_shift; }
  /// Whether any tile has had holes.
  bool has_holes() const { return has_holes_; }
  /// Untiled, and with no holes cut: `whole_view` is then all that a query has to read.
  bool is_plain() const { return !is_tiled() && !has_holes_; }
  /// Whether queries should prefetch, which on a small map only costs.
  bool outgrows_caches() const { return outgrows_caches_; }
  /// Whether a point more than a cell beyond a border could still be on the map.
  bool borders_need_care() const { return borders_need_care_; }
  /// Whether `slope_scale` is not the whole of `slopes`.
  bool stretch_varies() const { return stretch_varies_; }

  /// The base-2 logarithm of a tile's width in cells, and that width less 1.
  int tile_shift() const { return tile_shift_; }
  std::int32_t tile_mask() const { return tile_mask_; }
  TileIndex tile_counts() const { return tile_counts_; }
  /// The lowest level of the bounds tree at which one node covers the map.
  int root_level() const { return root_level_; }
  /// What the inlined queries read.
  const SurfaceView& surface_view() const { return surface_view_; }

  GridRect all_cells() const { return {0, 0, x.cells, y.cells}; }
  GridRect all_tiles() const { return {0, 0, tile_counts_.column, tile_counts_.row}; }
  bool has_tile(TileIndex index) const {
    return contains(all_tiles(), {index.column, index.row, 1, 1});
  }
  bool has_cell(std::int32_t column, std::int32_t row) const {
    return column >= 0 && row >= 0 && column < x.cells && row < y.cells;
  }

  // The functions that take a cell need `has_cell` to hold for it.

  std::size_t tile_slot(std::int32_t column, std::int32_t row) const {
    return slot_of({column >> tile_shift_, row >> tile_shift_});
  }
  /// A world column or row, as its tile counts it.
  std::int32_t in_tile(std::int32_t coordinate) const { return coordinate & tile_mask_; }

  const TileView& view(std::size_t slot) const { return views_[slot]; }
  /// The view of an untiled map's one tile, with no look-up. Always safe to read at (0,0).
  const TileView& whole_view() const { return surface_view_.whole; }
  const TileView& view_at(std::int32_t column, std::int32_t row) const {
    return is_tiled() ? views_[tile_slot(column, row)] : surface_view_.whole;
  }
  bool is_attached(std::size_t slot) const { return tile(slot) != nullptr || views_[slot].is_void; }
  /// Null while the tile is missing, or void. After changing a tile, call `refresh`.
  const Tile* tile(std::size_t slot) const { return tiles_[slot].get(); }
  Tile* tile(std::size_t slot) { return tiles_[slot].get(); }

  /// A bit for each half of a cell that is a hole, in a tile that is there.
  unsigned cut_halves(std::int32_t column, std::int32_t row) const {
    const std::size_t slot = tile_slot(column, row);
    return views_[slot].has_holes ? tiles_[slot]->holes.halves(in_tile(column), in_tile(row)) : 0;
  }

  Cell cell(std::int32_t column, std::int32_t row) const {
    const TileView& tile_view = views_[tile_slot(column, row)];
    if (tile_view.samples == nullptr) {
      return {.loaded = tile_view.is_void};
    }
    return {coding_.is_float() ? corner_heights<float>(tile_view, column, row)
                               : corner_heights<std::uint16_t>(tile_view, column, row),
            diagonals_.anti_bit(column, row), cut_halves(column, row), true};
  }

  /// For a cell in a tile that is there.
  MaterialId material(std::int32_t column, std::int32_t row) const {
    if (!has_materials_) {
      return 0;
    }
    const Tile& owner = *tiles_[tile_slot(column, row)];
    return owner.materials.unused() ? 0 : *owner.materials.at(in_tile(column), in_tile(row));
  }

  TriangleId triangle_id(std::int32_t column, std::int32_t row, int half) const {
    return detail::triangle_id({column, row, half}, x.cells);
  }
  /// Nothing if the map has no triangle with this id.
  std::optional<CellHalf> find_triangle(TriangleId id) const {
    return id < triangle_id(0, y.cells, 0) ? std::optional(split_triangle_id(id, x.cells))
                                           : std::nullopt;
  }

  /// The slope scale of every row, unless the map is in degrees.
  SlopeScale uniform_scale() const { return uniform_scale_; }
  SlopeScale slope_scale(std::int32_t row) const {
    return layout.units == Units::degrees ? latitude_scales_[static_cast<std::size_t>(row)]
                                          : uniform_scale_;
  }

  /// The true slopes of a triangle in a cell, from its rises in sample values along x and y.
  Slopes slopes(std::int32_t column, std::int32_t row, float rise_x, float rise_y) const {
    const SlopeScale scale = slope_scale(row);
    const Slopes own = {rise_x * scale.x, rise_y * scale.y};
    return stretch_varies_ ? stretched_slopes(layout, column, row, own) : own;
  }

  /// A node of the bounds tree over the whole world, by its place among the nodes of its level.
  const BoundsNode& node(int level, std::int32_t column, std::int32_t row) const {
    if (level >= first_world_level_) {
      return world_levels_[level].at(column, row);
    }
    const int shift = node_shift(level);
    const std::size_t slot = tile_slot(column << shift, row << shift);
    const Tile* const owner = tile(slot);
    if (owner == nullptr) [[unlikely]] {
      return views_[slot].is_void ? void_node : unknown_node;
    }
    const std::int32_t mask = tile_mask_ >> shift;
    return owner->bounds().level(level).at(column & mask, row & mask);
  }

  /// The same node. For a missing tile it is `spare`, filled with the tile's expected range.
  const BoundsNode& node(int level, std::int32_t column, std::int32_t row,
                         BoundsNode& spare) const {
    const BoundsNode& found = node(level, column, row);
    if (&found == &unknown_node && level < first_world_level_) [[unlikely]] {
      return expected_node(tile_slot(column << node_shift(level), row << node_shift(level)), spare);
    }
    return found;
  }

  /// Promises, slot by slot, that tiles will come with no height beyond these. Queries that stay
  /// clear of them are then answered while the tiles are missing.
  void expect_ranges(std::vector<HeightRange> ranges) noexcept {
    expected_ranges_ = std::move(ranges);
  }
  /// Whatever changes the heights that a missing tile will come with must call this.
  void widen_expected_range(TileIndex index, HeightRange range) noexcept;

  /// The world's cells that a tile covers.
  GridRect cells_of(TileIndex index) const;
  std::size_t slot_of(TileIndex index) const {
    const std::int32_t slot = index.row * tile_counts_.column + index.column;
    return static_cast<std::size_t>(slot);
  }

  /// Puts a tile, or none, in a place, and returns what was there.
  std::unique_ptr<Tile> exchange(TileIndex index, std::unique_ptr<Tile> replacement) noexcept;
  /// Takes note of a change to one tile's bounds, holes or materials.
  void refresh(TileIndex index) noexcept;
  /// Attaches tiles that are all void, in places that are empty.
  void attach_voids(std::span<const TileIndex> indices) noexcept;
  /// Whether these cells lie in all-void tiles alone.
  bool is_all_void(const GridRect& cells) const;
  /// Storage for an all-void tile, which is needed to edit it or to hand it out.
  std::unique_ptr<Tile> make_void_tile(TileIndex index) const;
  /// Turns 16-bit samples into floats of the same heights: in every tile, or if it throws in none.
  void widen();

  /// What has been edited. A grid with no cells has none.
  const Ledger& ledger() const { return *ledger_; }
  Ledger& ledger() { return *ledger_; }

  std::size_t memory_bytes() const;

  // Set when the grid is made.
  Axis x;
  Axis y;
  Layout layout;

 private:
  static constexpr int whole_map_shift = 30;

  Grid(const Grid& other);

  void place(const Layout& placed, SampleType type, int shift);
  void code_as(SampleType type);
  void link_world_levels();
  void update_surface_view() noexcept;
  /// Brings the world's bounds over these cells up to date with the tiles' own.
  void gather_tile_bounds(const GridRect& cells) noexcept;

  const BoundsNode& expected_node(std::size_t slot, BoundsNode& spare) const;

  template <class Stored>
  std::array<float, 4> corner_heights(const TileView& tile_view, std::int32_t column,
                                      std::int32_t row) const {
    const Stored* const near = tile_view.at<Stored>(in_tile(column), in_tile(row));
    const Stored* const far = near + tile_view.columns;
    return {coding_.height_of(near[0]), coding_.height_of(near[1]), coding_.height_of(far[0]),
            coding_.height_of(far[1])};
  }

  CellShape cell_shape_;
  SampleCoding coding_;
  DiagonalPattern diagonals_;
  SurfaceView surface_view_ = {.whole = {blank_samples.data()}};
  SlopeScale uniform_scale_;
  bool borders_need_care_ = false;
  bool outgrows_caches_ = false;
  bool has_holes_ = false;
  bool has_materials_ = false;
  bool stretch_varies_ = false;
  int tile_shift_ = whole_map_shift;
  std::int32_t tile_mask_ = (1 << whole_map_shift) - 1;
  TileIndex tile_counts_;
  int root_level_ = 0;

  std::vector<TileView> views_;
  std::vector<CopiedPointer<Tile>> tiles_;
  std::vector<std::size_t> tile_bytes_;  ///< Summed as they change, since a streamer asks often.
  std::size_t all_tile_bytes_ = 0;
  std::vector<HeightRange> expected_ranges_;  ///< Empty if tiles may come with any heights.
  std::vector<SlopeScale> latitude_scales_;

  // Nodes wider than a tile are held here, and the rest in the tiles.
  int first_world_level_ = 0;
  std::array<BoundsLevel, level_limit> world_levels_{};
  BoundsTree world_bounds_;

  Allocator allocator_;
  CopiedPointer<Ledger> ledger_;
};

/// Refuses a layout that one tile cannot hold.
Result<void> check_untiled(const Layout& layout);
/// The terrain of one tile that has been filled. Refuses heights that no terrain can have.
Result<Terrain> untiled_terrain(const Layout& layout, SampleType type, std::unique_ptr<Tile> tile);
/// The tiles along each axis of such a world, or why there can be no such world.
Result<TileIndex> count_tiles(const Layout& layout, SampleType type, std::int32_t tile_cells);
/// Refuses a terrain that was not built for this place in the world.
Result<void> check_fit(const Grid& world, TileIndex index, const Grid& tile);

}  // namespace terrain::detail
