// The ground within a rectangle or a box.
#include <algorithm>
#include <array>

#include "base/up_axis.hpp"
#include "collision/search/window.hpp"
#include "surface/cell_locator.hpp"
#include "surface/point_query.hpp"
#include "surface/triangles.hpp"
#include "terrain/proximity.hpp"

namespace terrain {
namespace {

using detail::Cell;
using detail::Grid;

/// A rectangle in cells. It includes the triangles that only touch its sides.
struct Region {
  Region(const Grid& grid, const Extent& world)
      : sides{in_cells(grid.x, world.min_x), in_cells(grid.y, world.min_y),
              in_cells(grid.x, world.max_x), in_cells(grid.y, world.max_y)},
        cells(detail::cells_touching(grid, sides.min_x - detail::edge_rounding,
                                     sides.min_y - detail::edge_rounding, sides.max_x,
                                     sides.max_y)) {}

  /// A side within rounding of a grid line is on it.
  static double in_cells(const detail::Axis& axis, double coordinate) {
    const double position = axis.to_cells(coordinate);
    const double line = std::floor(position + 0.5);
    return std::abs(position - line) <= detail::edge_rounding ? line : position;
  }

  Extent sides;
  GridRect cells;
};

/// Finds the highest of `sign` times the ground's height, opening only squares that could beat it.
class ExtremeSearch {
 public:
  ExtremeSearch(const Grid& grid, const Region& region, float sign)
      : grid_(grid), region_(region), sign_(sign) {}

  Answer<float> run() {
    const int level = detail::common_level(region_.cells);
    descend(level, region_.cells.column >> detail::node_shift(level),
            region_.cells.row >> detail::node_shift(level));
    if (best_ == detail::infinity) {
      return Status::not_loaded;
    }
    return best_ == -detail::infinity ? Answer<float>(Status::hole) : sign_ * best_;
  }

 private:
  void descend(int level, std::int32_t column, std::int32_t row) {
    detail::BoundsNode spare;
    const detail::BoundsNode& node = grid_.node(level, column, row, spare);
    const int shift = detail::child_shift(level);
    const auto cells_of = [&](std::ptrdiff_t child) {
      return detail::intersection(
          region_.cells,
          {(4 * column + static_cast<int>(child % 4)) << shift,
           (4 * row + static_cast<int>(child / 4)) << shift, 1 << shift, 1 << shift});
    };
    std::array<float, 16> bounds{};
    for (int child = 0; child < 16; ++child) {
      const GridRect cells = cells_of(child);
      const float bound = sign_ > 0 ? node.highest[child] : -node.lowest[child];
      bounds[child] = cells.columns > 0 && cells.rows > 0 ? bound : -detail::infinity;
    }
    for (auto* next = std::max_element(bounds.data(), bounds.data() + 16); *next > best_;
         next = std::max_element(bounds.data(), bounds.data() + 16)) {
      *next = -detail::infinity;
      const GridRect cells = cells_of(next - bounds.data());
      if (level > 0) {
        descend(level - 1, cells.column >> shift, cells.row >> shift);
        continue;
      }
      for (std::int32_t index = 0; index < cells.columns * cells.rows; ++index) {
        measure(cells.column + index % cells.columns, cells.row + index / cells.columns);
      }
    }
  }

  /// A plane's extreme over a polygon is at a corner: here, a corner of the part of the cell that
  /// is in the region, or a point where the diagonal leaves that part.
  void measure(std::int32_t column, std::int32_t row) {
    const Cell cell = grid_.cell(column, row);
    if (!cell.loaded) {
      best_ = detail::infinity;
      return;
    }
    if (std::ranges::none_of(cell.heights,
                             [this](float height) { return sign_ * height > best_; })) {
      return;
    }
    const auto offset = [](double position) {
      return static_cast<float>(std::clamp(position, 0.0, 1.0));
    };
    const float left = offset(region_.sides.min_x - column);
    const float right = offset(region_.sides.max_x - column);
    const float near = offset(region_.sides.min_y - row);
    const float far = offset(region_.sides.max_y - row);
    // Mirrors x, if need be, so that the diagonal is y = x.
    const auto mirrored = [&](float x) { return cell.anti != 0 ? 1 - x : x; };
    const float low = std::min(mirrored(left), mirrored(right));
    const float high = std::max(mirrored(left), mirrored(right));
    const float enters = std::max(low, near);
    const float leaves = std::min(high, far);
    const std::array<std::array<float, 2>, 6> corners = {
        {{low, near}, {high, near}, {low, far}, {high, far}, {enters, enters}, {leaves, leaves}}};
    for (int half = 0; half < 2; ++half) {
      for (std::size_t index = 0; cell.has(half) && index < (enters <= leaves ? 6U : 4U); ++index) {
        const auto [x, y] = corners[index];
        if (half == 0 ? y <= x : y >= x) {
          best_ = std::max(best_, sign_ * height_in(cell, {column, row, mirrored(x), y, half}));
        }
      }
    }
  }

  /// At a sample, the height that the bounds were made from.
  float height_in(const Cell& cell, const detail::Location& at) const {
    const bool at_sample = (at.x == 0 || at.x == 1) && (at.y == 0 || at.y == 1);
    return at_sample ? cell.heights[static_cast<std::size_t>(at.x + 2 * at.y)]
                     : detail::surface_of(grid_, at).height;
  }

  const Grid& grid_;
  const Region& region_;
  float sign_;
  float best_ = -detail::infinity;
};

bool is_ordered(const Extent& rectangle) {
  return rectangle.min_x <= rectangle.max_x && rectangle.min_y <= rectangle.max_y;
}

}  // namespace

Answer<HeightRange> height_range_in(const Terrain& terrain, const Extent& rectangle) noexcept {
  const Grid& grid = terrain.grid();
  if (grid.layout.units != Units::uniform || !is_ordered(rectangle)) {
    return Status::invalid;
  }
  const Region region(grid, rectangle);
  if (region.cells.columns <= 0 || !grid.has_cell(0, 0)) {
    return Status::outside;
  }
  const Answer<float> highest = ExtremeSearch(grid, region, 1).run();
  if (!highest) {
    return highest.status();
  }
  const Answer<float> lowest = ExtremeSearch(grid, region, -1).run();
  return lowest ? Answer<HeightRange>({*lowest, *highest}) : lowest.status();
}

Answer<std::size_t> triangles_in_box(const Terrain& terrain, const Vec3d& min, const Vec3d& max,
                                     std::span<Triangle> triangles) noexcept {
  const Grid& grid = terrain.grid();
  const detail::Point<double> low = detail::to_z_up(min, grid.layout.up);
  const detail::Point<double> high = detail::to_z_up(max, grid.layout.up);
  const Extent rectangle = {low.x, low.y, high.x, high.y};
  if (grid.layout.units != Units::uniform || !is_ordered(rectangle) || !(low.z <= high.z)) {
    return Status::invalid;
  }
  const GridRect cells = grid.has_cell(0, 0) ? Region(grid, rectangle).cells : GridRect{};
  std::size_t count = 0;
  detail::BoundsNode spare;
  for (std::int32_t row = cells.row; row < cells.row + cells.rows; ++row) {
    for (std::int32_t column = cells.column; column < cells.column + cells.columns; ++column) {
      const detail::BoundsNode& node =
          grid.node(0, column >> detail::node_shift(0), row >> detail::node_shift(0), spare);
      const int leaf = row / detail::leaf_cells % 4 * 4 + column / detail::leaf_cells % 4;
      if (node.lowest[leaf] > high.z || node.highest[leaf] < low.z) {
        column |= detail::leaf_cells - 1;
        continue;
      }
      const Cell cell = grid.cell(column, row);
      if (!cell.loaded) {
        return Status::not_loaded;
      }
      for (int half = 0; half < 2; ++half) {
        const auto [corner, along_x, along_y] = detail::corners_of(half, cell.anti);
        const auto [lowest, highest] =
            std::minmax({cell.heights[corner], cell.heights[along_x], cell.heights[along_y]});
        if (cell.has(half) && lowest <= high.z && highest >= low.z && ++count <= triangles.size()) {
          triangles[count - 1] = detail::triangle_in(grid, cell, column, row, half);
        }
      }
    }
  }
  return count;
}

}  // namespace terrain
