#include "streaming/wanted_tiles.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "grid/grid.hpp"

namespace terrain::detail {
namespace {

/// How far a coordinate is from a run of cells.
double gap_to(const Axis& axis, double coordinate, std::int32_t first, std::int32_t count) {
  return std::max(
      {axis.to_world(first) - coordinate, coordinate - axis.to_world(first + count), 0.0});
}

}  // namespace

std::vector<TileIndex> tiles_around(const Terrain& world, Strided<const Vec3d> positions,
                                    double radius) {
  const Grid& grid = world.grid();
  std::unordered_map<std::size_t, std::pair<double, TileIndex>> nearest;
  for (std::size_t index = 0; index < positions.size(); ++index) {
    const auto* const position = reinterpret_cast<const double*>(&positions[index]);
    const double x = position[0];
    const double y = position[grid.layout.up == UpAxis::z ? 1 : 2];
    const GridRect tiles = world.tiles_in({x - radius, y - radius, x + radius, y + radius});
    for_each_in(tiles, [&](std::int32_t column, std::int32_t row) {
      const GridRect cells = grid.cells_of({column, row});
      const double across = gap_to(grid.x, x, cells.column, cells.columns);
      const double down = gap_to(grid.y, y, cells.row, cells.rows);
      const double square = across * across + down * down;
      if (square <= radius * radius) {
        auto& [least, tile] =
            nearest.try_emplace(grid.slot_of({column, row}), square, TileIndex{column, row})
                .first->second;
        least = std::min(least, square);
      }
    });
  }

  std::vector<TileIndex> tiles;
  tiles.reserve(nearest.size());
  for (const auto& entry : nearest) {
    tiles.push_back(entry.second.second);
  }
  std::ranges::sort(tiles, {}, [&](TileIndex tile) {
    return std::pair(nearest[grid.slot_of(tile)].first, grid.slot_of(tile));
  });
  return tiles;
}

}  // namespace terrain::detail
