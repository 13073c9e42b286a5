// Making a terrain from samples, and what it says about itself.
#include <algorithm>
#include <string>
#include <utility>

#include "base/guarded.hpp"
#include "grid/grid.hpp"

namespace terrain {
namespace {

using detail::Grid;

/// Batches index an untiled map's samples with 32 bits.
constexpr std::uint64_t most_samples = std::uint64_t{1} << 31U;

/// Shared by every terrain with no ground, so that queries need no test for one. Never changed.
Grid* no_ground() {
  static Grid grid;
  return &grid;
}

std::string map_text(const Layout& layout) {
  return "a map of " + std::to_string(layout.columns) + "x" + std::to_string(layout.rows);
}

template <class Sample>
Result<Terrain> make_terrain(const Layout& layout, std::span<const Sample> samples,
                             const Allocator& allocator) noexcept {
  return detail::guarded([&]() -> Result<Terrain> {
    if (auto checked = detail::check_untiled(layout); !checked) {
      return checked.error();
    }
    const GridRect whole = detail::all_samples(layout);
    if (samples.size() != detail::area_of(whole)) {
      return detail::invalid_argument(map_text(layout) + " needs " +
                                      std::to_string(detail::area_of(whole)) + " samples, but " +
                                      std::to_string(samples.size()) + " were given");
    }
    constexpr SampleType type = detail::sample_type_of<Sample>;
    auto tile = std::make_unique<detail::Tile>(layout.columns, layout.rows,
                                               detail::SampleCoding(layout, type), allocator);
    tile->fill(whole, detail::rows_of(samples.data(), whole));
    return untiled_terrain(layout, type, std::move(tile));
  });
}

}  // namespace

Result<void> detail::check_untiled(const Layout& layout) {
  if (auto checked = check_layout(layout); !checked) {
    return checked;
  }
  if (area_of(all_samples(layout)) > most_samples) {
    return Error{ErrorCode::too_large, map_text(layout) + " is over 2^31 samples; use tiles"};
  }
  return {};
}

Result<Terrain> detail::untiled_terrain(const Layout& layout, SampleType type,
                                        std::unique_ptr<Tile> tile) {
  auto grid = std::make_unique<Grid>(layout, type);
  grid->exchange({0, 0}, std::move(tile));
  const HeightRange range = grid->node(grid->root_level(), 0, 0).range();
  if (range.lowest < -greatest_length || range.highest > greatest_length) {
    return Error{ErrorCode::bad_data,
                 "a height is infinite or more than 1e9 from zero; if that sample marks a void, "
                 "give it as the nodata value"};
  }
  return Terrain(std::move(grid));
}

Terrain::Terrain() noexcept : grid_(no_ground()), surface_view_(&grid_->surface_view()) {}

Terrain::Terrain(std::unique_ptr<Grid> grid) noexcept
    : grid_(grid.release()), surface_view_(&grid_->surface_view()) {}

Terrain::Terrain(Terrain&& other) noexcept
    : grid_(std::exchange(other.grid_, no_ground())),
      surface_view_(std::exchange(other.surface_view_, &no_ground()->surface_view())) {}

Terrain& Terrain::operator=(Terrain&& other) noexcept {
  Terrain taken(std::move(other));
  std::swap(grid_, taken.grid_);
  std::swap(surface_view_, taken.surface_view_);
  return *this;
}

Terrain::~Terrain() {
  if (grid_ != no_ground()) {
    delete grid_;
  }
}

Result<Terrain> Terrain::from_samples(const Layout& layout, std::span<const std::uint16_t> samples,
                                      const Allocator& allocator) noexcept {
  return make_terrain(layout, samples, allocator);
}

Result<Terrain> Terrain::from_samples(const Layout& layout, std::span<const std::int16_t> samples,
                                      const Allocator& allocator) noexcept {
  return make_terrain(layout, samples, allocator);
}

Result<Terrain> Terrain::from_samples(const Layout& layout, std::span<const float> samples,
                                      const Allocator& allocator) noexcept {
  return make_terrain(layout, samples, allocator);
}

Result<Terrain> Terrain::clone() const noexcept {
  return detail::guarded([&]() -> Result<Terrain> {
    return grid_ == no_ground() ? Terrain() : Terrain(grid_->clone());
  });
}

const Layout& Terrain::layout() const noexcept { return grid_->layout; }

SampleType Terrain::sample_type() const noexcept { return grid_->coding().type; }

Extent Terrain::extent() const noexcept {
  const detail::Axis& x = grid_->x;
  const detail::Axis& y = grid_->y;
  return {x.origin, y.origin, x.to_world(x.length), y.to_world(y.length)};
}

Answer<HeightRange> Terrain::height_range() const noexcept {
  if (!grid_->has_cell(0, 0)) {
    return Status::outside;
  }
  const HeightRange range = grid_->node(grid_->root_level(), 0, 0).range();
  if (range.highest == detail::infinity) {
    return Status::not_loaded;
  }
  if (range.lowest > range.highest) {
    return Status::hole;
  }
  return range;
}

Answer<float> Terrain::sample_height(std::int32_t column, std::int32_t row) const noexcept {
  if (column < 0 || row < 0) {
    return Status::outside;
  }
  // Any of the four cells around the sample will do, and on a seam only some may be loaded.
  Status miss = Status::outside;
  for (int corner = 0; corner < 4; ++corner) {
    const std::int32_t cell_column = column - detail::column_of_corner(corner);
    const std::int32_t cell_row = row - detail::row_of_corner(corner);
    if (grid_->has_cell(cell_column, cell_row)) {
      const detail::Cell cell = grid_->cell(cell_column, cell_row);
      if (cell.loaded) {
        const float height = cell.heights[corner];
        return detail::is_nan(height) ? Answer<float>(Status::hole) : height;
      }
      miss = Status::not_loaded;
    }
  }
  return miss;
}

std::size_t Terrain::memory_bytes() const noexcept { return grid_->memory_bytes(); }

}  // namespace terrain
