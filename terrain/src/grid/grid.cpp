#include "grid/grid.hpp"

#include <algorithm>
#include <utility>

#include "base/dispatch.hpp"
#include "grid/edits/ledger.hpp"

namespace terrain::detail {

void Grid::code_as(SampleType type) {
  coding_ = SampleCoding(layout, type);
  constexpr double cached_bytes = 8 << 20;
  outgrows_caches_ =
      x.length * y.length * static_cast<double>(coding_.sample_bytes()) > cached_bytes;
}

void Grid::place(const Layout& placed, SampleType type, int shift) {
  choose_simd_target();
  layout = placed;
  x = Axis(layout.origin_x, layout.spacing_x, layout.columns);
  y = Axis(layout.origin_y, layout.spacing_y, layout.rows);
  cell_shape_ = CellShape(x, y);
  code_as(type);
  uniform_scale_ = uniform_slope_scale(layout);
  stretch_varies_ = has_varying_stretch(layout);
  if (layout.units == Units::degrees) {
    latitude_scales_ = slope_scales_by_latitude(layout);
  }
  borders_need_care_ =
      layout.units == Units::degrees || x.is_finer_than_floats() || y.is_finer_than_floats();
  diagonals_ = DiagonalPattern(layout.diagonal);
  tile_shift_ = shift;
  tile_mask_ = (1 << shift) - 1;
  const GridRect all = squares_over(all_cells(), shift);
  tile_counts_ = {all.columns, all.rows};
  views_.resize(static_cast<std::size_t>(all.columns) * static_cast<std::size_t>(all.rows));
  tiles_.resize(views_.size());
  tile_bytes_.resize(views_.size());
  root_level_ = root_level_for(x.cells, y.cells);
  ledger_.owned = std::make_unique<Ledger>(type, is_tiled(), views_.size());
  update_surface_view();
}

Grid::Grid() noexcept = default;
Grid::Grid(const Grid& other) = default;
Grid::~Grid() = default;

Grid::Grid(const Layout& placed, SampleType type) { place(placed, type, whole_map_shift); }

Grid::Grid(const Layout& placed, SampleType type, int shift, const Allocator& allocator)
    : allocator_(allocator) {
  place(placed, type, shift);
  while (node_shift(first_world_level_) <= shift) {
    ++first_world_level_;
  }
  world_bounds_ = BoundsTree(x.cells, y.cells, first_world_level_,
                             std::max(first_world_level_, root_level_), allocator);
  link_world_levels();
  gather_tile_bounds(all_cells());
}

void Grid::link_world_levels() {
  for (int level = first_world_level_; level < level_limit; ++level) {
    world_levels_[level] = world_bounds_.level(level);
  }
}

std::unique_ptr<Grid> Grid::clone() const {
  std::unique_ptr<Grid> copy(new Grid(*this));
  // The copy's views and levels still point into this grid's storage.
  copy->link_world_levels();
  copy->update_surface_view();
  for_each_in(all_tiles(), [&](std::int32_t column, std::int32_t row) {
    if (tile(slot_of({column, row})) != nullptr) {
      copy->refresh({column, row});
    }
  });
  return copy;
}

void Grid::widen() {
  if (coding_.is_float()) {
    return;
  }
  std::vector<std::pair<TileIndex, std::unique_ptr<Tile>>> wider;
  for_each_in(all_tiles(), [&](std::int32_t column, std::int32_t row) {
    if (const Tile* const narrow = tile(slot_of({column, row}))) {
      wider.emplace_back(TileIndex{column, row},
                         std::make_unique<Tile>(*narrow, SampleCoding(layout, SampleType::f32)));
    }
  });
  code_as(SampleType::f32);
  update_surface_view();
  for (auto& [index, replacement] : wider) {
    exchange(index, std::move(replacement));
  }
}

void Grid::attach_voids(std::span<const TileIndex> indices) noexcept {
  for (const TileIndex index : indices) {
    views_[slot_of(index)].is_void = true;
  }
  if (indices.size() == 1) {
    gather_tile_bounds(cells_of(indices.front()));
  } else if (!indices.empty()) {
    gather_tile_bounds(all_cells());
  }
}

bool Grid::is_all_void(const GridRect& cells) const {
  bool all_void = true;
  for_each_in(squares_over(cells, tile_shift_), [&](std::int32_t column, std::int32_t row) {
    all_void = all_void && views_[slot_of({column, row})].is_void;
  });
  return all_void;
}

std::unique_ptr<Tile> Grid::make_void_tile(TileIndex index) const {
  const GridRect samples = samples_of(cells_of(index));
  auto made = std::make_unique<Tile>(samples.columns, samples.rows, coding_, allocator_);
  made->fill_with_voids();
  return made;
}

GridRect Grid::cells_of(TileIndex index) const {
  const std::int32_t column = index.column << tile_shift_;
  const std::int32_t row = index.row << tile_shift_;
  return {column, row, std::min(1 << tile_shift_, x.cells - column),
          std::min(1 << tile_shift_, y.cells - row)};
}

std::unique_ptr<Tile> Grid::exchange(TileIndex index, std::unique_ptr<Tile> replacement) noexcept {
  const std::size_t slot = slot_of(index);
  const auto widen_to_tile = [&] {
    if (tile(slot) != nullptr) {
      const int top = first_world_level_ - 1;
      for_each_in(squares_over(cells_of(index), node_shift(top)), [&](int column, int row) {
        widen_expected_range(index, node(top, column, row).range());
      });
    }
  };
  if (!expected_ranges_.empty()) {
    widen_to_tile();  // The outgoing tile may return with its edits.
  }
  std::swap(tiles_[slot].owned, replacement);
  refresh(index);
  if (!expected_ranges_.empty()) {
    // A tile beyond its expected range is from another source, so no range can be trusted.
    const HeightRange promised = expected_ranges_[slot];
    widen_to_tile();
    if (expected_ranges_[slot].lowest < promised.lowest ||
        expected_ranges_[slot].highest > promised.highest) {
      expected_ranges_.clear();
    }
  }
  return replacement;
}

void Grid::widen_expected_range(TileIndex index, HeightRange range) noexcept {
  if (!expected_ranges_.empty()) {
    HeightRange& expected = expected_ranges_[slot_of(index)];
    expected = {std::min(expected.lowest, range.lowest), std::max(expected.highest, range.highest)};
  }
}

const BoundsNode& Grid::expected_node(std::size_t slot, BoundsNode& spare) const {
  if (expected_ranges_.empty()) {
    return unknown_node;
  }
  spare = BoundsNode::filled(expected_ranges_[slot].lowest, expected_ranges_[slot].highest);
  return spare;
}

void Grid::refresh(TileIndex index) noexcept {
  const std::size_t slot = slot_of(index);
  const std::size_t bytes = tile(slot) != nullptr ? tiles_[slot]->memory_bytes() : 0;
  all_tile_bytes_ += bytes - std::exchange(tile_bytes_[slot], bytes);
  const bool had_holes = has_holes_;
  const bool had_materials = has_materials_;
  views_[slot] = {};
  if (const Tile* const changed = tile(slot)) {
    views_[slot] = {changed->samples(), changed->columns(), !changed->holes.unused()};
    has_holes_ = has_holes_ || views_[slot].has_holes;
    has_materials_ = has_materials_ || !changed->materials.unused();
  }
  if (is_tiled()) {
    gather_tile_bounds(cells_of(index));
  } else if (const Tile* const whole = tile(slot)) {
    surface_view_.whole = views_[slot];
    for (int level = 0; level <= root_level_; ++level) {
      world_levels_[level] = whole->bounds().level(level);
    }
  }
  if (has_holes_ != had_holes || has_materials_ != had_materials) {
    update_surface_view();
  }
}

void Grid::update_surface_view() noexcept {
  SurfaceView& view = surface_view_;
  view.origin = {x.origin, y.origin};
  view.cells_per_unit = {x.per_unit, y.per_unit};
  view.float_cells_per_unit = {cell_shape_.per_unit_x, cell_shape_.per_unit_y};
  view.cells = {static_cast<std::uint32_t>(x.cells), static_cast<std::uint32_t>(y.cells)};
  view.slope_scale = {uniform_scale_.x, uniform_scale_.y};
  view.is_z_up = layout.up == UpAxis::z;
  view.has_true_slopes = has_true_slopes(layout);
  view.scale = coding_.scale;
  view.offset = coding_.offset;
  view.bias = coding_.bias;
  view.void_code = coding_.void_code;
  view.tiles = views_.data();
  view.tiles_in_row = static_cast<std::size_t>(tile_counts_.column);
  view.tile_mask = static_cast<std::size_t>(tile_mask_);
  view.tile_shift = tile_shift_;

  view.triangles_in_row = triangle_id(0, 1, 0);
  for (int cell = 0; cell < 4; ++cell) {
    const int anti = diagonals_.anti_bit(cell % 2, cell / 2);
    view.cuts[cell] = {static_cast<float>(anti),
                       {static_cast<std::uint8_t>(leg_column(0, anti)),
                        static_cast<std::uint8_t>(leg_column(1, anti))}};
  }
  view.plain_legs = {{0, layout.columns}, {leg_column(0, 0), leg_column(1, 0)}, layout.columns};

  const auto step_if = [](bool is_needed, unsigned step) { return is_needed ? step : 0; };
  const bool is_plain_ground = diagonals_.is_main() && coding_.void_code < 0 && coding_.bias == 0;
  const unsigned shortcut = coding_.is_float()
                                ? step_if(!is_tiled(), steps::plain_floats)
                                : (is_tiled() ? steps::plain_integer_tiles : steps::plain_integers);
  view.all_steps =
      steps::locate_in_doubles |
      step_if(x.is_exact_in_floats && y.is_exact_in_floats, steps::locate_in_floats) |
      step_if(is_tiled(), steps::find_tile) | step_if(!diagonals_.is_main(), steps::find_diagonal) |
      step_if(coding_.is_float(), steps::read_floats) |
      step_if(coding_.void_code >= 0, steps::test_void_code) | step_if(is_plain_ground, shortcut);
  view.height_steps = step_if(!has_holes_, view.all_steps);
  view.surface_steps =
      step_if(!has_materials_ && layout.units == Units::uniform, view.height_steps);
}

void Grid::gather_tile_bounds(const GridRect& cells) noexcept {
  const GridRect tops = squares_over(cells, child_shift(first_world_level_));
  for (std::int32_t row = tops.row; row < tops.row + tops.rows; ++row) {
    for (std::int32_t column = tops.column; column < tops.column + tops.columns; ++column) {
      // A large world starts as a hundred thousand unknown nodes.
      const BoundsNode& top = node(first_world_level_ - 1, column, row);
      world_bounds_.set_child(
          first_world_level_, column, row,
          &top == &unknown_node ? HeightRange{-infinity, infinity} : top.range());
    }
  }
  world_bounds_.propagate(cells);
}

std::size_t Grid::memory_bytes() const {
  return sizeof(Grid) + bytes_of(views_) + bytes_of(tiles_) + bytes_of(tile_bytes_) +
         all_tile_bytes_ + bytes_of(expected_ranges_) + bytes_of(latitude_scales_) +
         world_bounds_.memory_bytes() +
         (ledger_.owned ? ledger_->fixed_bytes() + ledger_->edit_bytes() : 0);
}

}  // namespace terrain::detail
