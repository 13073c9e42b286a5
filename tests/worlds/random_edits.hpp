// Edits of every kind at random, and everything that a terrain holds, for comparing two of them.
#pragma once

#include <bit>
#include <cmath>
#include <vector>

#include "terrain/brushes.hpp"
#include "terrain/changes.hpp"
#include "worlds/worlds.hpp"

namespace terrain::test {

/// The same edit for the same seed. One seed in nine digs far below what 16 bits hold.
inline void edit_at_random(Terrain& terrain, const TestMap& map, std::uint64_t seed) {
  Random random(seed);
  GridRect rect = random_rect(random, map.layout.columns - 1, map.layout.rows - 1);
  rect.columns = std::min(rect.columns, 11);
  rect.rows = std::min(rect.rows, 9);
  const Vec3d at = map.random_point(random, 3);
  const Brush brush = {at.x(),
                       at.y(),
                       random.uniform(0, 6),
                       random.uniform(0, 1),
                       random.uniform(0, 3),
                       random.uniform(0, 2),
                       random.uniform(-400, 400)};
  const auto amount = static_cast<float>(random.uniform(-3, 3));
  std::vector<float> values(2 * rect.columns * rect.rows);
  for (float& value : values) {
    value = static_cast<float>(random.uniform(-2, 2));
  }
  const std::span<float> heights(values.data(), values.size() / 2);
  switch (random.below(9)) {
    case 0:
      heights.back() = NAN;
      must(set_heights(terrain, rect, heights));
      break;
    case 1:
      must(set_holes(terrain, rect, static_cast<Hole>(random.below(4))));
      must(set_hole(terrain, static_cast<TriangleId>(random.below(2 * 39 * 33))));
      break;
    case 2:
      must(set_materials(terrain, rect, static_cast<MaterialId>(random.below(3))));
      break;
    case 3:
      must(amount < 0 ? set_layer(terrain, 7, rect, values, 2)
                      : set_layer(terrain, 7, rect, heights));
      break;
    case 4:
      must(raise_ground(terrain, brush, amount));
      break;
    case 5:
      must(flatten_ground(terrain, brush, amount));
      break;
    case 6:
      must(paint_material(terrain, brush, static_cast<MaterialId>(random.below(256))));
      break;
    case 7:
      must(paint_layer(terrain, brush, 0, std::array{amount, 1.0F, 2.0F}));
      break;
    default:
      must(raise_ground(terrain, brush, 1e4F * amount));
  }
}

/// The bits of every height, hole and material, and of the layers that those edits set.
inline std::vector<std::uint32_t> bits_in(const Terrain& terrain) {
  const GridRect samples = {0, 0, terrain.layout().columns, terrain.layout().rows};
  const GridRect cells = {0, 0, samples.columns - 1, samples.rows - 1};
  const std::size_t count = samples.columns * samples.rows;
  std::vector<float> floats(9 * count);
  std::vector<Hole> holes(cells.columns * cells.rows);
  std::vector<MaterialId> materials(holes.size());
  must(read_heights(terrain, samples, std::span(floats).first(count)));
  must(read_layer(terrain, 0, samples, std::span(floats).subspan(count, 4 * count), 4));
  must(read_layer(terrain, 7, samples, std::span(floats).last(4 * count), 4));
  must(read_holes(terrain, cells, holes));
  must(read_materials(terrain, cells, materials));
  std::vector<std::uint32_t> bits(materials.begin(), materials.end());
  for (const float value : floats) {
    bits.push_back(std::isnan(value) ? 1 : std::bit_cast<std::uint32_t>(value));
  }
  for (const Hole hole : holes) {
    bits.push_back(static_cast<std::uint32_t>(hole));
  }
  return bits;
}

/// A world of 16-cell tiles with none attached, whose source is `map`. The map must outlive it.
inline Terrain world_over(const TestMap& map) {
  Terrain world = must(Terrain::tiled(map.layout, map.type, 16));
  const auto plan = std::make_shared<Terrain>(must(world.clone()));
  must(world.set_source([&map, plan](TileIndex index) { return map.build_tile(*plan, index); }));
  return world;
}

/// Attaches a tile fresh from the map, or drops it.
inline void toggle_tile(Terrain& world, const TestMap& map, Random& random) {
  const TileIndex index = {random.below(world.tile_counts().column),
                           random.below(world.tile_counts().row)};
  if (world.is_attached(index)) {
    must(world.detach(index));
  } else {
    must(world.attach(index, map.build_tile(world, index)));
  }
}

/// A clone, with the tiles that it lacks attached fresh from the map.
inline Terrain filled_in(const Terrain& world, const TestMap& map) {
  Terrain whole = must(world.clone());
  for (TileIndex index; index.row < whole.tile_counts().row; ++index.row) {
    for (index.column = 0; index.column < whole.tile_counts().column; ++index.column) {
      if (!whole.is_attached(index)) {
        must(whole.attach(index, map.build_tile(whole, index)));
      }
    }
  }
  return whole;
}

}  // namespace terrain::test
