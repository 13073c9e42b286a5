// Our answers against Jolt's and Embree's, on real maps.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "peers/embree_ground.hpp"
#include "peers/jolt_ground.hpp"
#include "terrain/load.hpp"
#include "work/runners.hpp"

namespace terrain::bench {
namespace {

constexpr std::size_t query_count = 4096;
constexpr float millimetre = 1e-3F;

struct RealMap {
  const char* file;
  LoadOptions options;
};

void PrintTo(const RealMap& map, std::ostream* out) { *out << map.file; }

/// The middle of the map, in units of its cells so that the same queries suit every map.
SquareMap middle_of(const Terrain& terrain) {
  const Layout& layout = terrain.layout();
  SquareMap map{std::min({layout.columns, layout.rows, 400}), {}};
  const float lowest = terrain.height_range()->lowest;
  for (std::int32_t row = 0; row < map.size; ++row) {
    for (std::int32_t column = 0; column < map.size; ++column) {
      const float height = terrain
                               .sample_height(column + (layout.columns - map.size) / 2,
                                              row + (layout.rows - map.size) / 2)
                               .value_or(no_answer);
      map.heights.push_back((height - lowest) / static_cast<float>(layout.spacing_x));
    }
  }
  return map;
}

/// Every answer in a runner's pool, as a length. A miss is infinitely far.
std::vector<float> lengths_of(const Runner& runner) {
  std::vector<float> lengths;
  for (std::size_t first = 0; first < runner.pool; first += runner.chunk) {
    runner.run(first);
    for (std::size_t i = 0; i < runner.chunk; ++i) {
      const float length = runner.outcome(i).value;
      lengths.push_back(std::isnan(length) ? std::numeric_limits<float>::infinity() : length);
    }
  }
  return lengths;
}

/// How many of the peer's answers are not between the other two runners', give or take `slack`.
int count_outside(const Runner& peer, const Runner& least, const Runner& most, float slack) {
  const std::vector<float> lengths = lengths_of(peer);
  const std::vector<float> lows = lengths_of(least);
  const std::vector<float> highs = lengths_of(most);
  int count = 0;
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    count += lengths[i] < lows[i] - slack || lengths[i] > highs[i] + slack ? 1 : 0;
  }
  return count;
}

class OnRealMap : public testing::TestWithParam<RealMap> {
 protected:
  void SetUp() override {
    const char* const corpus = std::getenv("TERRAIN_CORPUS_DIR");
    if (corpus == nullptr) {
      GTEST_SKIP() << "TERRAIN_CORPUS_DIR is not set";
    }
    const auto path = std::filesystem::path(corpus) / "maps" / GetParam().file;
    map_ = middle_of(value_or_throw(load(path, GetParam().options)));
  }

  static Terrain terrain_of(const SquareMap& map) {
    return value_or_throw(
        Terrain::from_samples({.columns = map.size, .rows = map.size}, map.heights));
  }

  /// The peers work in floats up to 400 cells from the origin, and a cast that grazes the ground
  /// stretches their rounding along its path. So a peer's sweep has to stop between ours with a
  /// millimetre more and a millimetre less radius, and one cast in a thousand may differ.
  template <class Peer>
  static void expect_agreement(const Terrain& terrain, const Peer& peer, const Probing& probing) {
    const auto probes = make_probes<float>(terrain, probing, Spread::uniform, query_count);
    const auto ours = [&](float growth) {
      Probing grown = probing;
      grown.radius += probing.radius > 0 ? growth : 0;
      return probe_runner(terrain, grown, probes, single_calls);
    };
    const bool is_cast = probing.query != Query::closest_point;
    EXPECT_LE(count_outside(peer.probe_runner(probing, probes), ours(millimetre), ours(-millimetre),
                            is_cast ? 10 * millimetre : millimetre),
              is_cast ? query_count / 1000 : 0)
        << probing.name;
  }

  SquareMap map_;
};

TEST_P(OnRealMap, HeightsCastsAndClosestPointsAgreeWithJolt) {
  const JoltGround jolt(map_);
  const Terrain terrain = terrain_of(jolt.stored_map());
  const auto points = make_points<float>(terrain, Spread::uniform, query_count);
  const Runner ours = surface_runner(terrain, points, single_calls);
  EXPECT_EQ(count_outside(jolt.surface_runner(points), ours, ours, millimetre), 0);
  for (const Probing& probing : {sight_line, grazing_ray, picking_ray, sphere_step, capsule_step,
                                 tilted_step, long_sweep, closest_to_1m, closest_to_10m}) {
    expect_agreement(terrain, jolt, probing);
  }
}

TEST_P(OnRealMap, RaysAndClosestPointsAgreeWithEmbree) {
  const EmbreeGround embree(map_, EmbreeGeometry::triangles);
  const Terrain terrain = terrain_of(map_);
  for (const Probing& probing :
       {sight_line, grazing_ray, picking_ray, closest_to_1m, closest_to_10m}) {
    expect_agreement(terrain, embree, probing);
  }
}

INSTANTIATE_TEST_SUITE_P(
    Corpus, OnRealMap,
    testing::Values(RealMap{"panda3d_16.png", {.height_range = Interval{0, 120}}},
                    RealMap{"urho3d.png", {.height_range = Interval{0, 64}}},
                    RealMap{"raylib.png", {.height_range = Interval{0, 40}}},
                    RealMap{"mujoco_hfield.png", {.height_range = Interval{0, 60}}},
                    RealMap{"godot.jpg", {.height_range = Interval{0, 60}}},
                    RealMap{"chrono_terrain.bmp", {.height_range = Interval{0, 30}}},
                    RealMap{"terrarium.png", {.spacing = 30, .encoding = Encoding::terrarium}},
                    RealMap{"N00E010.hgt", {.spacing = 90}}, RealMap{"srtm_utm_point.tif", {}},
                    RealMap{"bijou_gully.asc", {}}));

}  // namespace
}  // namespace terrain::bench
