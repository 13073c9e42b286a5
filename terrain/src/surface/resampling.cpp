// Heights as GIS tools read them: from the four samples of a cell, without its triangles.
#include "terrain/resampling.hpp"

#include <hwy/cache_control.h>

#include <algorithm>

#include "surface/cell_locator.hpp"

namespace terrain {
namespace detail {
namespace {

/// NaN where voids leave no height.
using Resampler = float (*)(const Grid& grid, const Cell& cell, const Location& at);

float blend_bilinearly(const Grid& /*grid*/, const Cell& cell, const Location& at) {
  const double x = at.x;
  const double y = at.y;
  const std::array<double, 4> weights = {(1 - x) * (1 - y), x * (1 - y), (1 - x) * y, x * y};
  double sum = 0;
  double weight = 0;
  for (std::size_t corner = 0; corner < 4; ++corner) {
    if (!is_nan(cell.heights[corner])) {
      sum += weights[corner] * cell.heights[corner];
      weight += weights[corner];
    }
  }
  return weight >= 0.5 ? static_cast<float>(sum / weight) : no_height;
}

float nearest_corner(const Grid& grid, const Cell& cell, const Location& at) {
  const bool next_row = grid.layout.up == UpAxis::z ? at.y > 0.5F : at.y >= 0.5F;
  return cell.heights[corner_at(static_cast<int>(at.x >= 0.5F), static_cast<int>(next_row))];
}

/// `locate_cell`, without the call for a point that is well inside the map.
inline Answer<Location> cell_under(const Grid& grid, double x, double y) {
  const double in_columns = grid.x.to_cells(x);
  const double in_rows = grid.y.to_cells(y);
  if (is_below(in_columns, grid.x.length) && is_below(in_rows, grid.y.length)) {
    return split_into_cells(grid, in_columns, in_rows);
  }
  return locate_cell(grid, x, y, Precision::full);
}

template <Resampler Resample>
inline Answer<float> resample_at(const Grid& grid, const Answer<Location>& at) {
  if (!at) {
    return at.status();
  }
  const Cell cell = grid.cell(at->column, at->row);
  if (!cell.loaded) {
    return Status::not_loaded;
  }
  const float height = Resample(grid, cell, *at);
  if (is_nan(height) || cell.is_cut(at->half)) {
    return Status::hole;
  }
  return height;
}

/// Inlined by force, because GCC drops a call that does nothing but prefetch.
HWY_INLINE void prefetch_cell(const Grid& grid, const Location& at) {
  const TileView& view = grid.view_at(at.column, at.row);
  if (view.samples == nullptr) {
    return;
  }
  const std::int32_t column = grid.in_tile(at.column);
  for (const std::int32_t row : {grid.in_tile(at.row), grid.in_tile(at.row) + 1}) {
    if (grid.coding().is_float()) {
      hwy::Prefetch(view.at<float>(column, row));
    } else {
      hwy::Prefetch(view.at<std::uint16_t>(column, row));
    }
  }
}

template <Resampler Resample>
BatchResult resample_points(const Grid& grid, Strided<const double> xs, Strided<const double> ys,
                            Strided<float> heights, const BatchOptions& options) {
  const std::size_t total = xs.size();
  if (ys.size() != total || heights.size() != total ||
      (!options.statuses.empty() && options.statuses.size() != total)) {
    return BatchError{"xs, ys, heights and statuses have unequal lengths"};
  }
  // A block is located first, so that its samples are on their way before any is needed.
  std::array<Answer<Location>, 32> block;
  std::size_t misses = 0;
  for (std::size_t first = 0; first < total; first += block.size()) {
    const std::size_t count = std::min(block.size(), total - first);
    for (std::size_t i = 0; i < count; ++i) {
      block[i] = cell_under(grid, xs[first + i], ys[first + i]);
      if (block[i]) {
        prefetch_cell(grid, *block[i]);
      }
    }
    for (std::size_t i = 0; i < count; ++i) {
      const Answer<float> height = resample_at<Resample>(grid, block[i]);
      heights[first + i] = height.value_or(options.fallback);
      misses += height ? 0 : 1;
      if (!options.statuses.empty()) {
        options.statuses[first + i] = height.status();
      }
    }
  }
  return misses;
}

template <Resampler Resample>
Answer<float> resample_point(const Grid& grid, double x, double y) {
  return resample_at<Resample>(grid, cell_under(grid, x, y));
}

}  // namespace
}  // namespace detail

Answer<float> bilinear_height_at(const Terrain& terrain, double x, double y) noexcept {
  return detail::resample_point<detail::blend_bilinearly>(terrain.grid(), x, y);
}

Answer<float> nearest_height_at(const Terrain& terrain, double x, double y) noexcept {
  return detail::resample_point<detail::nearest_corner>(terrain.grid(), x, y);
}

BatchResult bilinear_heights_at(const Terrain& terrain, Strided<const double> xs,
                                Strided<const double> ys, Strided<float> heights,
                                const BatchOptions& options) noexcept {
  return detail::resample_points<detail::blend_bilinearly>(terrain.grid(), xs, ys, heights,
                                                           options);
}

BatchResult nearest_heights_at(const Terrain& terrain, Strided<const double> xs,
                               Strided<const double> ys, Strided<float> heights,
                               const BatchOptions& options) noexcept {
  return detail::resample_points<detail::nearest_corner>(terrain.grid(), xs, ys, heights, options);
}

}  // namespace terrain
