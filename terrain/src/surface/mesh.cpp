// Builds a mesh one row of vertices at a time, from the rows of cells south and north of it.
#include "terrain/mesh.hpp"

#include <algorithm>
#include <limits>
#include <string>
#include <utility>

#include "base/guarded.hpp"
#include "base/up_axis.hpp"
#include "surface/vertex_normal.hpp"
#include "terrain/georeference.hpp"

namespace terrain {
namespace detail {
namespace {

std::string name_of_cells(const GridRect& cells) {
  return "the " + std::to_string(cells.columns) + "x" + std::to_string(cells.rows) +
         " cells from (" + std::to_string(cells.column) + "," + std::to_string(cells.row) + ")";
}

std::uint64_t most_vertices(const GridRect& cells) {
  return static_cast<std::uint64_t>(cells.columns + 1) * static_cast<std::uint64_t>(cells.rows + 1);
}

/// For a rectangle that is on the map and not empty.
Result<void> check_buildable(const Grid& grid, const GridRect& cells) {
  constexpr std::uint64_t index_limit = std::numeric_limits<std::uint32_t>::max();
  // On a 32-bit platform the address space ends first.
  constexpr std::uint64_t buffer_limit = std::numeric_limits<std::ptrdiff_t>::max() / sizeof(Vec3d);
  if (most_vertices(cells) > std::min(index_limit, buffer_limit)) {
    return Error{ErrorCode::too_large,
                 name_of_cells(cells) + " have too many vertices for one mesh; build it in parts"};
  }
  const GridRect tiles = squares_over(cells, grid.tile_shift());
  for (std::int32_t row = tiles.row; row < tiles.row + tiles.rows; ++row) {
    for (std::int32_t column = tiles.column; column < tiles.column + tiles.columns; ++column) {
      if (!grid.is_attached(grid.slot_of({column, row}))) {
        return invalid_argument(name_of_cells(cells) + " reach tile (" + std::to_string(column) +
                                "," + std::to_string(row) + "), which is not attached");
      }
    }
  }
  return {};
}

/// Void tiles at either side add nothing to a mesh.
GridRect without_void_sides(const Grid& grid, GridRect cells) {
  const auto part_in_tile_of = [&](std::int32_t column) {
    return intersection(cells,
                        {column & ~grid.tile_mask(), cells.row, grid.tile_mask() + 1, cells.rows});
  };
  while (cells.columns > 0) {
    const GridRect first = part_in_tile_of(cells.column);
    const GridRect last = part_in_tile_of(cells.column + cells.columns - 1);
    if (grid.is_all_void(first)) {
      cells.column += first.columns;
      cells.columns -= first.columns;
    } else if (grid.is_all_void(last)) {
      cells.columns -= last.columns;
    } else {
      break;
    }
  }
  return cells;
}

template <class Scalar>
class MeshBuilder {
 public:
  MeshBuilder(const Grid& grid, const GridRect& cells, const MeshOptions& options)
      : grid_(grid),
        cells_(cells),
        origin_(to_z_up(options.origin, grid.layout.up)),
        with_normals_(options.with_normals),
        south_(cells.columns + 2),
        north_(cells.columns + 2),
        south_vertices_(cells.columns + 1),
        north_vertices_(cells.columns + 1) {}

  Mesh<Scalar> build() && {
    const auto vertices = static_cast<std::size_t>(most_vertices(cells_));
    mesh_.positions.reserve(vertices);
    mesh_.normals.reserve(with_normals_ ? vertices : 0);
    mesh_.indices.reserve(std::size_t{6} * cells_.columns * cells_.rows);

    advance_to(cells_.row - 1);
    for (std::int32_t row = cells_.row; row <= cells_.row + cells_.rows; ++row) {
      advance_to(row);
      add_vertices(row);
      if (row > cells_.row) {
        add_south_triangles();
      }
    }
    return std::move(mesh_);
  }

 private:
  /// Makes this row of cells the northern one. It has a cell more at each end, for the normals.
  void advance_to(std::int32_t row) {
    std::swap(south_, north_);
    std::swap(south_vertices_, north_vertices_);
    for (std::int32_t index = 0; index < cells_.columns + 2; ++index) {
      north_[index].read(grid_, cells_.column - 1 + index, row);
    }
  }

  void add_vertices(std::int32_t row) {
    const UpAxis up = grid_.layout.up;
    const double y = grid_.y.to_world(row);
    const bool is_last_row = row == cells_.row + cells_.rows;
    mesh_.last_row_start = static_cast<std::uint32_t>(mesh_.positions.size());
    for (std::int32_t index = 0; index <= cells_.columns; ++index) {
      const Point<float> normal =
          vertex_normal(south_[index], south_[index + 1], north_[index], north_[index + 1]);
      if (normal.z == 0) {
        continue;
      }
      // The height comes from a cell of the rectangle, since those around it may be missing.
      const bool is_last_column = index == cells_.columns;
      const Cell& owner = (is_last_row ? south_ : north_)[is_last_column ? index : index + 1].cell;
      const Point<double> position = {
          grid_.x.to_world(cells_.column + index), y,
          owner.heights[corner_at(is_last_column ? 1 : 0, is_last_row ? 1 : 0)]};
      north_vertices_[index] = static_cast<std::uint32_t>(mesh_.positions.size());
      mesh_.positions.emplace_back() = to_world<Scalar>(position - origin_, up);
      if (with_normals_) {
        mesh_.normals.emplace_back() = to_world<float>(unit_normal(normal), up);
      }
    }
  }

  void add_south_triangles() {
    for (std::int32_t index = 0; index < cells_.columns; ++index) {
      const ShadedCell& shaded = south_[index + 1];
      const std::array<std::uint32_t, 4> vertices = {
          south_vertices_[index], south_vertices_[index + 1], north_vertices_[index],
          north_vertices_[index + 1]};
      for (int half = 0; half < 2; ++half) {
        if (shaded.has(half)) {
          for (const int corner :
               corners_counter_clockwise(half, shaded.cell.anti, grid_.layout.up)) {
            mesh_.indices.push_back(vertices[corner]);
          }
        }
      }
    }
  }

  const Grid& grid_;
  GridRect cells_;
  Point<double> origin_;
  bool with_normals_;
  std::vector<ShadedCell> south_;
  std::vector<ShadedCell> north_;
  // The indices of the vertices along the two edges of the southern row of cells.
  std::vector<std::uint32_t> south_vertices_;
  std::vector<std::uint32_t> north_vertices_;
  Mesh<Scalar> mesh_;
};

}  // namespace
}  // namespace detail

template <std::floating_point Scalar>
Result<Mesh<Scalar>> build_mesh(const Terrain& terrain, const MeshOptions& options) noexcept {
  return detail::guarded([&]() -> Result<Mesh<Scalar>> {
    const detail::Grid& grid = terrain.grid();
    if (const Result<void> shapes = check_shapes(grid.layout); !shapes) {
      return shapes.error();
    }
    const GridRect all = {0, 0, grid.x.cells, grid.y.cells};
    GridRect cells = options.cells.value_or(all);
    if (std::min({cells.column, cells.row, cells.columns, cells.rows}) < 0 ||
        cells.columns > all.columns - cells.column || cells.rows > all.rows - cells.row) {
      return detail::invalid_argument(detail::name_of_cells(cells) + " are not among " +
                                      detail::name_of_cells(all) + " that the terrain has");
    }
    if (!is_finite(detail::convert<float>(detail::to_z_up(options.origin, grid.layout.up)))) {
      return detail::invalid_argument("the mesh's origin is not finite");
    }
    cells = cells.rows > 0 ? detail::without_void_sides(grid, cells) : cells;
    if (cells.columns == 0 || cells.rows == 0) {
      return Mesh<Scalar>();
    }
    if (const Result<void> buildable = detail::check_buildable(grid, cells); !buildable) {
      return buildable.error();
    }
    return detail::MeshBuilder<Scalar>(grid, cells, options).build();
  });
}

template Result<Mesh<float>> build_mesh(const Terrain&, const MeshOptions&) noexcept;
template Result<Mesh<double>> build_mesh(const Terrain&, const MeshOptions&) noexcept;

}  // namespace terrain
