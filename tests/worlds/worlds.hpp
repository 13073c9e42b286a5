// Maps that span several tiles, and the comparison of two terrains in every bit.
#pragma once

#include <gtest/gtest.h>

#include <stdexcept>
#include <type_traits>
#include <vector>

#include "support/assertions.hpp"
#include "support/digest.hpp"
#include "support/probes.hpp"
#include "terrain/layers.hpp"

namespace terrain::test {

/// For steps that only set a test up.
template <class T>
T must(Result<T> result) {
  if (!result) {
    throw std::runtime_error(result.error().message);
  }
  if constexpr (!std::is_void_v<T>) {
    return *std::move(result);
  }
}

/// Each sample type with voids, on 3×3 tiles of 16 cells whose last column and row are narrow.
inline std::vector<TestMap> maps_of_nine_tiles() {
  const auto map = [](SampleType type, Diagonal diagonal, UpAxis up, double scale) {
    return random_map({.relief = up == UpAxis::z ? Relief::smooth : Relief::spiky,
                       .layout = {.columns = 40,
                                  .rows = 34,
                                  .spacing_y = 0.5,
                                  .origin_x = -7,
                                  .height_scale = scale,
                                  .diagonal = diagonal,
                                  .up = up},
                       .type = type,
                       .voids = true});
  };
  return {map(SampleType::u16, Diagonal::main, UpAxis::z, 1),
          map(SampleType::i16, Diagonal::checker, UpAxis::y, -1),
          map(SampleType::f32, Diagonal::rows, UpAxis::z, 2)};
}

inline GridRect random_rect(Random& random, std::int32_t columns, std::int32_t rows) {
  GridRect rect = {random.below(columns), random.below(rows)};
  rect.columns = 1 + random.below(columns - rect.column);
  rect.rows = 1 + random.below(rows - rect.row);
  return rect;
}

/// Gives a terrain holes, materials and two layers, the same for the same seed.
inline void decorate(Terrain& terrain, std::uint64_t seed = 1) {
  Random random(seed);
  const std::int32_t columns = terrain.layout().columns;
  const std::int32_t rows = terrain.layout().rows;
  for (std::int32_t round = 1; round <= 4; ++round) {
    const GridRect rect = random_rect(random, columns - 1, rows - 1);
    std::vector<Hole> holes(rect.columns * rect.rows);
    std::vector<MaterialId> materials(holes.size());
    std::vector<float> values(holes.size() * round);
    for (std::size_t cell = 0; cell < holes.size(); ++cell) {
      holes[cell] = static_cast<Hole>(random.below(8) == 0 ? random.below(4) : 0);
      materials[cell] = static_cast<MaterialId>(random.below(256));
    }
    for (float& value : values) {
      value = static_cast<float>(random.uniform(0, 1));
    }
    must(set_holes(terrain, rect, holes));
    must(set_materials(terrain, rect, materials));
    must(set_layer(terrain, round % 2 * 7, rect, values, round));
  }
}

inline testing::AssertionResult answer_alike(const Terrain& one, const Terrain& other,
                                             const TestMap& map) {
  if (digest(one.height_range()) != digest(other.height_range())) {
    return testing::AssertionFailure() << map.name << ": the height ranges differ";
  }
  for (int seed = 0; seed < cases(40); ++seed) {
    for (const Probe& probe : every_probe()) {
      Random first(seed);
      Random second(seed);
      if (probe.ask(one, map, first).digest != probe.ask(other, map, second).digest) {
        return testing::AssertionFailure() << map.name << ": " << probe.name << ", seed " << seed;
      }
    }
    Random random(seed);
    const Vec3d at = map.random_point(random);
    for (const std::int32_t layer : {0, 7}) {
      if (layer_at(one, layer, at.x(), at.y()).value_or({}) !=
          layer_at(other, layer, at.x(), at.y()).value_or({})) {
        return testing::AssertionFailure() << map.name << ": layer " << layer << ", seed " << seed;
      }
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace terrain::test
