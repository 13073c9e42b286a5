// Batches of heights and normals, held against single calls.
#include <cmath>

#include "support/allocation_counter.hpp"
#include "support/assertions.hpp"
#include "support/digest.hpp"
#include "support/simd_targets.hpp"
#include "support/test_map.hpp"
#include "terrain/edits.hpp"
#include "terrain/resampling.hpp"
#include "terrain/simd.hpp"

namespace terrain::test {
namespace {

/// A host's own struct, with members that a batch must leave alone.
template <class Scalar>
struct Unit {
  Scalar x = 0;
  std::int32_t health = 100;
  Scalar y = 0;
  float height = 0;
  Vec3 normal = Vec3::Zero();
  Status status = Status::invalid;
};

/// Over the map and beside it, on its grid lines and diagonals, and now and then nonsense.
template <class Scalar>
std::vector<Unit<Scalar>> scattered_units(const TestMap& map, std::size_t count) {
  constexpr std::array nonsense = {not_a_number, infinity, -infinity, 3e38, -0x1p32};
  Random random(count);
  std::vector<Unit<Scalar>> units(count);
  for (Unit<Scalar>& unit : units) {
    Vec3d place = map.random_point(random, 0.3);
    if (random.below(4) == 0) {
      const int column = random.below(2 * map.layout.columns - 1);
      place = map.at(column / 2.0, random.below(2 * map.layout.rows - 1) / 2.0);
    } else if (random.below(30) == 0) {
      place[random.below(2)] = nonsense.at(random.below(nonsense.size()));
    } else if (map.layout.units == Units::degrees) {
      place.x() += 360 * (random.below(3) - 1);
    }
    unit.x = static_cast<Scalar>(place.x());
    unit.y = static_cast<Scalar>(place.y());
  }
  return units;
}

template <class Scalar>
void expect_batches_to_equal_single_calls(const TestMap& map, const Terrain& terrain,
                                          std::size_t count) {
  using U = Unit<Scalar>;
  constexpr float fallback = -77;
  std::vector<U> units = scattered_units<Scalar>(map, count);
  std::vector<Scalar> xs;
  std::vector<Scalar> ys;
  for (const U& unit : units) {
    xs.push_back(unit.x);
    ys.push_back(unit.y);
  }
  std::vector<float> lone_heights(count);
  std::vector<float> heights(count);
  std::vector<Vec3> normals(count);

  const std::size_t allocations = allocation_count();
  const std::array results = {
      heights_at(terrain, xs, ys, lone_heights), surfaces_at(terrain, xs, ys, heights, normals),
      surfaces_at(terrain, strided(units, &U::x), strided(units, &U::y), strided(units, &U::height),
                  strided(units, &U::normal), {fallback, strided(units, &U::status)})};
  ASSERT_EQ(allocation_count(), allocations);

  std::size_t misses = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const U& unit = units[i];
    const auto single = surface_at(terrain, unit.x, unit.y);
    ASSERT_EQ(unit.status, single.status()) << i;
    ASSERT_EQ(digest(unit.x, unit.y, unit.health), digest(xs[i], ys[i], 100));
    if (single) {
      const std::uint64_t expected = digest(single->height, single->normal);
      ASSERT_EQ(digest(heights[i], normals[i]), expected) << i;
      ASSERT_EQ(digest(unit.height, unit.normal), expected) << i;
      ASSERT_EQ(digest(lone_heights[i]), digest(single->height)) << i;
    } else {
      ++misses;
      ASSERT_TRUE(std::isnan(lone_heights[i]) && std::isnan(heights[i])) << i;
      ASSERT_TRUE(normals[i].array().isNaN().all()) << i;
      ASSERT_EQ(unit.height, fallback) << i;
      ASSERT_TRUE(is_near(map.swap_up(unit.normal), {0, 0, 1}, 0)) << i;
    }
  }
  for (const BatchResult& result : results) {
    ASSERT_TRUE(result);
    ASSERT_EQ(*result, misses);
  }
}

void expect_the_same_on_every_target(const TestMap& map, const Terrain& terrain,
                                     std::size_t count) {
  on_every_simd_target([&](std::string_view target) {
    SCOPED_TRACE(map.name + ", " + std::to_string(count) + " points on " + std::string(target));
    expect_batches_to_equal_single_calls<float>(map, terrain, count);
    expect_batches_to_equal_single_calls<double>(map, terrain, count);
  });
}

TEST(Batch, HasTheBitsOfSingleCallsOnALargeMapWithHolesAndAMissingTile) {
  const TestMap& map = large_map();
  std::array terrains = {map.build(), map.build_tiled(512)};
  for (Terrain& terrain : terrains) {
    expect_the_same_on_every_target(map, terrain, 2000);
    ASSERT_TRUE(set_holes(terrain, {3, 5, 600, 200}, Hole::half_0));
    ASSERT_TRUE(set_holes(terrain, {1203, 905, 290, 300}, Hole::half_1));
    expect_the_same_on_every_target(map, terrain, 2000);
  }
  ASSERT_TRUE(terrains[1].detach({1, 1}));
  expect_the_same_on_every_target(map, terrains[1], 2000);
}

TEST(Batch, HasTheBitsOfSingleCallsOnEveryKindOfMap) {
  for (const TestMap& map : assorted_maps()) {
    expect_the_same_on_every_target(map, map.build(), 333);
  }
}

TEST(Batch, HasTheBitsOfSingleCallsAtEveryLength) {
  const TestMap map = random_map({.type = SampleType::u16});
  const Terrain terrain = map.build();
  for (const std::size_t count :
       {0, 1, 2, 3, 7, 8, 9, 15, 16, 17, 63, 64, 65, 255, 256, 257, 1025}) {
    expect_the_same_on_every_target(map, terrain, count);
  }
}

TEST(Batch, HasTheBitsOfSingleCallsOnAMapInDegrees) {
  TestMap map = random_map({.type = SampleType::i16, .voids = true});
  map.layout.units = Units::degrees;
  map.layout.origin_x = 170;
  map.layout.origin_y = 50;
  map.layout.height_scale = 20;
  for (const TestMap& relative : relatives_of(map)) {
    expect_the_same_on_every_target(relative, relative.build(), 200);
  }
}

TEST(Batch, HasTheBitsOfSingleCallsOnTilesWithOneMissing) {
  for (const TestMap& map : assorted_maps()) {
    Terrain terrain = map.build_tiled(16);
    expect_the_same_on_every_target(map, terrain, 100);
    ASSERT_TRUE(terrain.detach({0, 0}));
    expect_the_same_on_every_target(map, terrain, 100);
  }
}

TEST(Batch, ResamplesWithTheBitsOfSingleCalls) {
  using U = Unit<double>;
  for (const TestMap& map : assorted_maps()) {
    const Terrain terrain = map.build();
    for (const auto& [batch, single] : {std::pair{&bilinear_heights_at, &bilinear_height_at},
                                        std::pair{&nearest_heights_at, &nearest_height_at}}) {
      std::vector<U> units = scattered_units<double>(map, 150);
      const auto result = batch(terrain, strided(units, &U::x), strided(units, &U::y),
                                strided(units, &U::height), {-77, strided(units, &U::status)});
      std::size_t misses = 0;
      for (const U& unit : units) {
        const auto expected = single(terrain, unit.x, unit.y);
        misses += expected ? 0 : 1;
        ASSERT_EQ(digest(unit.status, unit.height),
                  digest(expected.status(), expected.value_or(-77)));
      }
      EXPECT_EQ(*result, misses);
    }
  }
}

TEST(Batch, RefusesViewsOfUnequalLengthAndWritesNothing) {
  const Terrain terrain = random_map({}).build();
  const std::vector<double> three(3, 1);
  const std::vector<double> two(2, 1);
  std::vector<float> heights(3, -77);
  std::vector<Vec3> normals(2);
  std::vector<Status> statuses(4);
  EXPECT_TRUE(is_refused(heights_at(terrain, three, two, heights), "length"));
  EXPECT_TRUE(is_refused(heights_at(terrain, two, two, heights), "length"));
  EXPECT_TRUE(is_refused(heights_at(terrain, three, three, heights, {0, statuses}), "length"));
  EXPECT_TRUE(is_refused(surfaces_at(terrain, three, three, heights, normals), "length"));
  EXPECT_TRUE(is_refused(surfaces_at(terrain, three, three, heights, {}), "length"));
  EXPECT_TRUE(is_refused(bilinear_heights_at(terrain, two, three, heights), "length"));
  EXPECT_TRUE(
      is_refused(nearest_heights_at(terrain, three, three, heights, {0, statuses}), "length"));
  EXPECT_EQ(heights, std::vector<float>(3, -77));
}

TEST(SimdTarget, CanAlwaysBeCappedToScalarButNotToAnUnknownName) {
  std::vector<std::string_view> targets;
  on_every_simd_target([&](std::string_view target) { targets.push_back(target); });
  ASSERT_FALSE(targets.empty());
  EXPECT_EQ(targets.front(), "scalar");
  EXPECT_EQ(targets.back(), simd_target());
  EXPECT_TRUE(is_refused(cap_simd_target("mmx"), "mmx"));
}

}  // namespace
}  // namespace terrain::test
