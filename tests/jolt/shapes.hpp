#pragma once

#include <gtest/gtest.h>

#include "peers/jolt_world.hpp"
#include "support/test_map.hpp"
#include "terrain/jolt.hpp"

namespace terrain::test {

using jolt::TerrainShape;

class WithJolt : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    bench::start_jolt();
    TerrainShape::register_type();
  }
};

inline JPH::Ref<TerrainShape> shape_of(const Terrain& terrain,
                                       const jolt::ShapeOptions& options = {}) {
  Result<JPH::Ref<TerrainShape>> shape = TerrainShape::make(terrain, options);
  if (!shape) {
    throw std::runtime_error(shape.error().message);
  }
  return *shape;
}

inline JPH::Vec3 to_jolt(const Vec3d& vector) {
  return {static_cast<float>(vector.x()), static_cast<float>(vector.y()),
          static_cast<float>(vector.z())};
}

}  // namespace terrain::test
