// Maps for tests, as raw samples from which both a Terrain and the oracle can be built.
//
// Tests work in map coordinates, (x, y, height), whichever axis is up. `TestMap::swap_up` turns
// them into the world's for a query, and turns the answer back.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "generator/random.hpp"
#include "terrain/grid.hpp"
#include "terrain/vector.hpp"

namespace terrain::test {

using generator::Random;

inline constexpr std::array every_diagonal = {Diagonal::main, Diagonal::anti, Diagonal::checker,
                                              Diagonal::rows};
inline constexpr std::array every_up_axis = {UpAxis::z, UpAxis::y};

struct TestMap {
  std::string name;  ///< For failure messages.
  Layout layout;
  SampleType type = SampleType::f32;
  std::vector<float> samples;  ///< Row 0 first. A float holds any 16-bit value exactly.

  /// These three throw if the library refuses the map.
  Terrain build() const;
  Terrain build_tiled(std::int32_t tile_cells) const;  ///< With every tile attached.
  Terrain build_tile(const Terrain& world, TileIndex index) const;

  float& sample(std::int32_t column, std::int32_t row);
  /// Where a sample stands. The height of a void is NaN.
  Vec3d vertex(std::int32_t column, std::int32_t row) const;
  /// The point at a fractional column and row.
  Vec3d at(double column, double row, double height = 0) const;
  /// A random point at height 0, from over the map and `margin` cells around it.
  Vec3d random_point(Random& random, double margin = 0) const;
  /// Likewise, from `low` to `high` cells above the nearest sample, or above any if that is void.
  Vec3d random_point_above(Random& random, double low, double high, double margin = 0) const;
  /// The longer side of a cell.
  double cell_size() const;
  bool has_voids() const;
  /// Whether every grid line has a coordinate that needs no rounding.
  bool has_exact_grid_lines() const;

  template <class Vector>
  Vec3d swap_up(const Vector& vector) const {
    return layout.up == UpAxis::z ? Vec3d(vector.x(), vector.y(), vector.z())
                                  : Vec3d(vector.x(), vector.z(), vector.y());
  }
};

/// A float map whose sample (c,r) is `sample(c, r)`.
TestMap map_of(const Layout& layout, const std::function<double(int column, int row)>& sample);

/// The same samples with each diagonal pattern and each up axis.
std::vector<TestMap> relatives_of(const TestMap& map);

enum class Relief : std::uint8_t {
  smooth,   ///< Hills, mostly under 45°.
  stepped,  ///< Level terraces, with cliffs two cells high between them.
  spiky,    ///< Noise, with needles up to twelve cells high.
  flat,
};

struct MapRecipe {
  Relief relief = Relief::smooth;
  /// The relief is in proportion to the cells. It is multiplied by `height_scale`, which may be
  /// negative, and starts at `height_offset`.
  Layout layout = {.columns = 22, .rows = 15};
  SampleType type = SampleType::f32;
  bool voids = false;  ///< Scattered ones, and one patch.
  std::uint64_t seed = 1;
};

/// The same bits on every platform.
TestMap random_map(const MapRecipe& recipe);

/// Thirty-two small maps: each relief with each diagonal and up axis, and spread over those every
/// sample type, voids, unequal, tiny and large spacings, far origins, great altitudes and
/// negative scales.
const std::vector<TestMap>& assorted_maps();

/// Rough ground of over 8 MB, on which queries prefetch and batches fetch in bursts.
const TestMap& large_map();

/// How many random cases a test should try: `usual`, times TERRAIN_TEST_EFFORT if that is set.
int cases(int usual);

/// Uniform on the unit sphere.
Vec3d random_direction(Random& random);

/// From `low` to `high`, with each doubling about as likely as any other.
double random_size(Random& random, double low, double high);

/// In any direction, and of such a size. Compilers differ in which of two operands they draw first.
Vec3d random_vector(Random& random, double low, double high);

}  // namespace terrain::test
