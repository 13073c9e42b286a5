// Small maps made through the C interface.
#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <vector>

#include "terrain/terrain.h"

namespace terrain::test {

struct DestroyMap {
  void operator()(TerrainMap* map) const { terrain_destroy(map); }
};
using CMap = std::unique_ptr<TerrainMap, DestroyMap>;

/// A struct with its defaults.
template <class Struct>
Struct initialised(TerrainStatus (*init)(Struct*, std::size_t)) {
  Struct value;
  EXPECT_EQ(init(&value, sizeof value), TERRAIN_OK);
  return value;
}

inline TerrainLayout c_layout(std::int32_t columns, std::int32_t rows) {
  TerrainLayout layout = initialised(terrain_init_layout);
  layout.columns = columns;
  layout.rows = rows;
  return layout;
}

/// Floats on the plane z = 2x + 3y.
inline TerrainStatus make_c_plane(const TerrainLayout& layout, TerrainMap** map,
                                  const TerrainAllocator* allocator = nullptr) {
  std::vector<float> samples;
  for (int row = 0; row < layout.rows; ++row) {
    for (int column = 0; column < layout.columns; ++column) {
      samples.push_back(
          static_cast<float>(2 * (layout.origin_x + column) + 3 * (layout.origin_y + row)));
    }
  }
  return terrain_from_samples(&layout, TERRAIN_F32, samples.data(), samples.size(), allocator, map,
                              nullptr);
}

inline CMap c_plane(const TerrainLayout& layout = c_layout(33, 33)) {
  TerrainMap* map = nullptr;
  EXPECT_EQ(make_c_plane(layout, &map), TERRAIN_OK);
  return CMap(map);
}

inline float c_height(const CMap& map, double x, double y) {
  float height = 0;
  terrain_height_at(map.get(), x, y, &height);
  return height;
}

}  // namespace terrain::test
