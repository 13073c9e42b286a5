// Batches put one query in each SIMD lane, and single calls one feature. These are the queries that
// stay in their lanes: near the ground, and brief. Many start on grid lines, where features tie.
#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "support/digest.hpp"
#include "support/simd_targets.hpp"
#include "support/test_map.hpp"
#include "terrain/edits.hpp"
#include "terrain/grounding.hpp"

namespace terrain::test {
namespace {

template <class Scalar>
struct Steps {
  std::vector<Vector3<Scalar>> starts;
  std::vector<Vector3<Scalar>> deltas;
};

/// Spheres that start about `gap` over their rest, and move by about their diameter.
template <class Scalar>
Steps<Scalar> steps_near_ground(const TestMap& map, const Terrain& terrain, float radius,
                                double gap, Random& random) {
  Steps<Scalar> steps;
  for (std::size_t count = 1 + random.below(150); count > 0; --count) {
    const auto coordinate = [&](std::int32_t samples) {
      const double any = random.uniform(-0.5, samples - 0.5);
      return random.below(3) == 0 ? std::round(2 * any) / 2 : any;
    };
    const double column = coordinate(map.layout.columns);
    Vec3d start = map.at(column, coordinate(map.layout.rows));
    const Answer<Surface> rest = rest_at(terrain, start.x(), start.y(), radius);
    start.z() =
        (rest ? rest->height : map.layout.height_offset) + radius + gap * random.uniform(-0.1, 1);
    Vec3d delta = random_direction(random) * random.uniform(0, 3 * radius);
    for (int axis = 0; axis < 3; ++axis) {
      delta[axis] = random.below(5) == 0 ? 0 : delta[axis];
    }
    steps.starts.push_back(map.swap_up(start).cast<Scalar>());
    steps.deltas.push_back(map.swap_up(delta).cast<Scalar>());
  }
  return steps;
}

template <class Scalar>
void expect_the_bits_of_single_calls(const TestMap& map, const Terrain& terrain, Random& random) {
  const double cell = std::min(map.layout.spacing_x, map.layout.spacing_y);
  const auto radius =
      static_cast<float>(cell * (random.below(4) == 0 ? 0.5 : random_size(random, 0.02, 6)));
  const auto [starts, deltas] = steps_near_ground<Scalar>(
      map, terrain, radius, radius * random_size(random, 0.01, 2), random);

  std::vector<Answer<Hit<Scalar>>> hits(starts.size());
  const BatchResult misses = cast_spheres(terrain, starts, radius, deltas, hits);
  ASSERT_EQ(*misses, std::ranges::count_if(hits, [](const auto& hit) { return !hit; }));
  for (std::size_t i = 0; i < starts.size(); ++i) {
    ASSERT_EQ(digest(hits[i]), digest(cast_sphere(terrain, starts[i], radius, deltas[i])))
        << "radius " << radius << " from " << starts[i].transpose() << " by "
        << deltas[i].transpose();
  }

  std::vector<Answer<GroundPoint<Scalar>>> grounded(starts.size());
  for (const GroundOptions& options :
       {GroundOptions{}, GroundOptions{.max_distance = 1.2F * radius},
        GroundOptions{GroundMode::vertical, radius, 1.5F * radius}}) {
    const BatchResult too_far = ground(terrain, starts, grounded, options);
    ASSERT_EQ(*too_far, std::ranges::count_if(grounded, [](const auto& point) { return !point; }));
    for (std::size_t i = 0; i < starts.size(); ++i) {
      ASSERT_EQ(digest(grounded[i]), digest(ground(terrain, starts[i], options)))
          << "radius " << options.radius << " within " << options.max_distance << " of "
          << starts[i].transpose();
    }
  }
}

template <class Build>
void expect_those_bits_on_every_map(Build build) {
  on_every_simd_target([&](std::string_view target) {
    Random random(target.size());
    for (const TestMap& map : assorted_maps()) {
      SCOPED_TRACE(map.name + " on " + std::string(target));
      const Terrain terrain = build(map);
      for (int round = 0; round < cases(2) && !testing::Test::HasFailure(); ++round) {
        expect_the_bits_of_single_calls<float>(map, terrain, random);
        expect_the_bits_of_single_calls<double>(map, terrain, random);
      }
    }
  });
}

TEST(ShapeBatch, HasTheBitsOfSingleCallsNearTheGround) {
  expect_those_bits_on_every_map([](const TestMap& map) { return map.build(); });
}

TEST(ShapeBatch, HasThemAmongHolesAndMaterials) {
  expect_those_bits_on_every_map([](const TestMap& map) {
    Terrain terrain = map.build();
    Random random(1);
    const GridRect cells = {0, 0, map.layout.columns - 1, map.layout.rows - 1};
    std::vector<Hole> holes;
    std::vector<MaterialId> materials;
    for (int cell = 0; cell < cells.columns * cells.rows; ++cell) {
      holes.push_back(random.below(5) == 0 ? static_cast<Hole>(random.below(4)) : Hole::none);
      materials.push_back(static_cast<MaterialId>(random.below(200)));
    }
    EXPECT_TRUE(set_holes(terrain, cells, holes));
    EXPECT_TRUE(set_materials(terrain, cells, materials));
    return terrain;
  });
}

TEST(ShapeBatch, HasThemAcrossSeams) {
  expect_those_bits_on_every_map([](const TestMap& map) { return map.build_tiled(16); });
}

TEST(ShapeBatch, HasThemBesideAMissingTile) {
  expect_those_bits_on_every_map([](const TestMap& map) {
    Terrain terrain = map.build_tiled(16);
    EXPECT_TRUE(terrain.detach({0, 0}));
    return terrain;
  });
}

}  // namespace
}  // namespace terrain::test
