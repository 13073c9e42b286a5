// Batches of rays and sight lines have the bits of single calls, which `ray_test.cpp` holds against
// the oracle.
#include <algorithm>
#include <span>
#include <vector>

#include "support/allocation_counter.hpp"
#include "support/assertions.hpp"
#include "support/digest.hpp"
#include "support/probes.hpp"
#include "support/simd_targets.hpp"
#include "terrain/casts.hpp"
#include "terrain/edits.hpp"
#include "terrain/surface.hpp"

namespace terrain::test {
namespace {

/// In map coordinates.
struct Line {
  Vec3d from;
  Vec3d to;
};

/// A sample, or the middle of an edge or a cell, at a height over the ground there.
Vec3d lattice_point(const TestMap& map, Random& random, double height) {
  const int column = random.below(map.layout.columns - 1);
  const int row = random.below(map.layout.rows - 1);
  const Vec3d other = map.vertex(column + random.below(2), row + random.below(2));
  return (map.vertex(column, row) + other) / 2 + Vec3d(0, 0, height * map.cell_size());
}

/// Every kind that a batch sorts: in the air, on and in the ground, beside the map, through
/// vertices, along grid lines, vertical, immense and not finite.
Line random_line(const TestMap& map, Random& random) {
  const Shot shot = random_shot(map, random);
  const Vec3d in_air = map.random_point_above(random, 0.1, 3);
  switch (random.below(10)) {
    case 0:
      return {lattice_point(map, random, 2), lattice_point(map, random, 0)};
    case 1:
      return {lattice_point(map, random, 0), lattice_point(map, random, random.below(3) - 1)};
    case 2:
      return {in_air,
              in_air + Vec3d(random.below(3) - 1, random.below(3) - 1, -0.5) * 9 * map.cell_size()};
    case 3: {
      constexpr std::array extremes = {1e-320, 1e-30, 1e7, -1e15, 1e30, infinity, not_a_number};
      Line line = {in_air, shot.a};
      (random.below(2) == 0 ? line.from : line.to)[random.below(3)] +=
          extremes.at(random.below(extremes.size()));
      return line;
    }
    case 4:
    case 5:
      return {in_air, map.random_point_above(random, -1, 3)};
    case 6:
      return {map.random_point_above(random, 0, 9, 20), map.random_point_above(random, -3, 3, 20)};
    default:
      return {shot.a, shot.a + shot.delta};
  }
}

/// How many rays had each outcome.
struct Outcomes {
  int hits = 0;
  int clear = 0;
  int not_loaded = 0;
};

template <class Scalar>
void expect_same_bits(const TestMap& map, const Terrain& terrain, std::size_t count,
                      Outcomes& outcomes) {
  std::vector<Vector3<Scalar>> froms;
  std::vector<Vector3<Scalar>> tos;
  std::vector<Vector3<Scalar>> deltas;
  Random random(count);
  const CastOptions options = {.underground = random.below(3) == 0};
  while (froms.size() < count) {
    const Line line = random_line(map, random);
    froms.push_back(map.swap_up(line.from).cast<Scalar>());
    tos.push_back(map.swap_up(line.to).cast<Scalar>());
    deltas.push_back(tos.back() - froms.back());
  }
  // One more than is asked for, which must stay as it is.
  std::vector<Answer<Hit<Scalar>>> hits(count + 1, Status::too_far);
  std::vector<Sight> sights(count + 1, {Status::too_far});

  const std::size_t allocations = allocation_count();
  const BatchResult ray_misses =
      raycasts(terrain, froms, deltas, std::span(hits).first(count), options);
  const BatchResult sight_misses =
      lines_of_sight(terrain, froms, tos, std::span(sights).first(count), options);
  ASSERT_EQ(allocation_count(), allocations);

  for (std::size_t i = 0; i < count; ++i) {
    ASSERT_EQ(digest(hits[i]), digest(raycast(terrain, froms[i], deltas[i], options)))
        << text_of(froms[i]) << " by " << text_of(deltas[i]) << ", " << i << " of " << count;
    ASSERT_EQ(sights[i].status, line_of_sight(terrain, froms[i], tos[i], options).status)
        << text_of(froms[i]) << " to " << text_of(tos[i]) << ", " << i << " of " << count;
    outcomes.hits += hits[i] && !hits[i]->started_inside ? 1 : 0;
    outcomes.clear += hits[i].status() == Status::clear ? 1 : 0;
    outcomes.not_loaded += hits[i].status() == Status::not_loaded ? 1 : 0;
  }
  EXPECT_EQ(hits.back().status(), Status::too_far);
  EXPECT_EQ(sights.back().status, Status::too_far);
  EXPECT_EQ(*ray_misses,
            count - std::ranges::count(hits, Status::ok, &Answer<Hit<Scalar>>::status));
  EXPECT_EQ(*sight_misses, count - std::ranges::count(sights, Status::ok, &Sight::status));
}

/// In floats and in doubles, on every SIMD target.
Outcomes expect_same_bits(const TestMap& map, const Terrain& terrain, std::size_t count) {
  Outcomes outcomes;
  on_every_simd_target([&](std::string_view target) {
    SCOPED_TRACE(map.name + " on " + std::string(target));
    expect_same_bits<float>(map, terrain, count, outcomes);
    expect_same_bits<double>(map, terrain, count, outcomes);
  });
  return outcomes;
}

void expect_hits_and_misses(const Outcomes& outcomes) {
  EXPECT_GT(outcomes.hits, 0);
  EXPECT_GT(outcomes.clear, 0);
}

void scatter_holes_and_materials(const TestMap& map, Terrain& terrain) {
  Random random(7);
  const GridRect cells = {0, 0, map.layout.columns - 1, map.layout.rows - 1};
  std::vector<Hole> holes(static_cast<std::size_t>(cells.columns) * cells.rows);
  std::vector<MaterialId> materials(holes.size());
  for (std::size_t cell = 0; cell < holes.size(); ++cell) {
    holes[cell] = random.below(4) == 0 ? static_cast<Hole>(random.below(4)) : Hole::none;
    materials[cell] = static_cast<MaterialId>(random.below(200));
  }
  ASSERT_TRUE(set_holes(terrain, cells, holes));
  ASSERT_TRUE(set_materials(terrain, cells, materials));
}

TEST(RayBatch, HasTheBitsOfSingleCallsOnEveryKindOfMap) {
  for (const TestMap& map : assorted_maps()) {
    Terrain terrain = map.build();
    expect_hits_and_misses(expect_same_bits(map, terrain, cases(200)));
    scatter_holes_and_materials(map, terrain);
    expect_hits_and_misses(expect_same_bits(map, terrain, cases(150)));
  }
}

TEST(RayBatch, HasThoseBitsAtEveryLength) {
  const TestMap map = random_map({.layout = {.columns = 70, .rows = 45}, .type = SampleType::u16});
  const Terrain terrain = map.build();
  for (std::size_t count = 0; count <= 40; ++count) {
    expect_same_bits(map, terrain, count);
  }
  for (const std::size_t count : {63, 64, 65, 127, 128, 129, 143, 255, 256, 257, 385, 1000}) {
    expect_hits_and_misses(expect_same_bits(map, terrain, count));
  }
}

TEST(RayBatch, HasThoseBitsAcrossSeamsAndBesideMissingTiles) {
  for (int index = 0; index < 6; ++index) {
    const TestMap map = random_map({.relief = static_cast<Relief>(index % 3),
                                    .layout = {.columns = 151,
                                               .rows = 138,
                                               .diagonal = every_diagonal.at(index % 4),
                                               .up = every_up_axis.at(index % 2)},
                                    .type = static_cast<SampleType>(index % 3),
                                    .voids = index >= 3});
    Terrain world = map.build_tiled(16 << index / 2);
    expect_hits_and_misses(expect_same_bits(map, world, cases(200)));
    scatter_holes_and_materials(map, world);
    const TileIndex counts = world.tile_counts();
    ASSERT_TRUE(world.detach({1, 1}));
    ASSERT_TRUE(world.detach({counts.column - 1, counts.row - 1}));
    const Outcomes outcomes = expect_same_bits(map, world, cases(400));
    expect_hits_and_misses(outcomes);
    EXPECT_GT(outcomes.not_loaded, 0);
  }
}

TEST(RayBatch, HasThoseBitsForRaysOfTensOfThousandsOfCells) {
  for (const Layout& layout :
       {Layout{.columns = 70'001, .rows = 4}, Layout{.columns = 6, .rows = 20'000}}) {
    const TestMap map = random_map({.layout = layout, .type = SampleType::u16});
    expect_hits_and_misses(expect_same_bits(map, map.build(), 200));
  }
}

TEST(RayBatch, HasThoseBitsFromHighOverAMapThatOutgrowsTheCaches) {
  const TestMap map = map_of({.columns = 1537, .rows = 1537}, [](int column, int row) {
    return column >= 1024 && row >= 1024 ? not_a_number : (column * 7 + row * 13) % 5;
  });
  Terrain terrain = map.build_tiled(512);
  ASSERT_TRUE(terrain.detach({0, 0}));
  Random random(1);
  // The first batch has no start over the missing tile, so its bounds serve for all.
  for (const double least : {512.0, 0.0}) {
    std::vector<Vec3d> froms;
    std::vector<Vec3d> deltas;
    while (froms.size() < 200) {
      froms.emplace_back(random.uniform(least, 1536), random.uniform(0, 1536), 100);
      deltas.emplace_back(random_direction(random) * 90 - Vec3d(0, 0, 120));
    }
    std::vector<Answer<Hit<double>>> hits(froms.size());
    ASSERT_LT(*raycasts(terrain, froms, deltas, hits), 150U);
    for (std::size_t i = 0; i < froms.size(); ++i) {
      ASSERT_EQ(digest(hits[i]), digest(raycast(terrain, froms[i], deltas[i]))) << i;
    }
  }
}

TEST(RayBatch, FollowsEditsAndIsNotChangedByThoseOfAClone) {
  const TestMap map = map_of({.columns = 41, .rows = 41}, [](int, int) { return 0; });
  Terrain terrain = map.build();
  const Terrain before = *terrain.clone();
  const std::vector<float> wall(41, 10);
  ASSERT_TRUE(set_heights(terrain, {20, 0, 1, 41}, wall));

  std::vector<Vec3d> froms(64);
  for (int i = 0; i < 64; ++i) {
    froms[i] = Vec3d(4.5, 1 + 0.5 * i, 5);
  }
  const std::vector<Vec3d> deltas(froms.size(), Vec3d(30, 2, 0));
  std::vector<Answer<Hit<double>>> hits(froms.size());
  EXPECT_EQ(*raycasts(before, froms, deltas, hits), froms.size());
  ASSERT_EQ(*raycasts(terrain, froms, deltas, hits), 0);
  for (const Answer<Hit<double>>& hit : hits) {
    // Half way up the wall's side is x = 19.5.
    EXPECT_NEAR(hit->fraction, 0.5, 1e-12);
  }
}

}  // namespace
}  // namespace terrain::test
