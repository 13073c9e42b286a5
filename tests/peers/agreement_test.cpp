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
                               .value_or(std::numeric_limits<float>::quiet_NaN());
      map.heights.push_back((height - lowest) / static_cast<float>(layout.spacing_x));
    }
  }
  return map;
}

/// How many answers differ: a hit against a miss, or lengths more than `tolerance` apart.
int disagreements(const Runner& ours, const Runner& peer, float tolerance) {
  int count = 0;
  for (std::size_t first = 0; first < ours.pool; first += ours.chunk) {
    ours.run(first);
    peer.run(first);
    for (std::size_t i = 0; i < ours.chunk; ++i) {
      const float a = ours.outcome(i).value;
      const float b = peer.outcome(i).value;
      count += (std::isnan(a) && std::isnan(b)) || std::abs(a - b) <= tolerance ? 0 : 1;
    }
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

  /// The peers work in floats up to 400 cells from the origin. A cast that only just grazes the
  /// ground turns that rounding into another contact, so one in a thousand may differ.
  template <class Peer>
  static void expect_agreement(const Terrain& terrain, const Peer& peer, const Probing& probing) {
    const auto probes = make_probes<float>(terrain, probing, Spread::uniform, query_count);
    const bool is_cast = probing.query != Query::closest_point;
    EXPECT_LE(disagreements(probe_runner(terrain, probing, probes, single_calls),
                            peer.probe_runner(probing, probes), is_cast ? 0.01F : 0.001F),
              is_cast ? query_count / 1000 : 0)
        << probing.name;
  }

  SquareMap map_;
};

TEST_P(OnRealMap, HeightsCastsAndClosestPointsAgreeWithJolt) {
  const JoltGround jolt(map_);
  const Terrain terrain = terrain_of(jolt.stored_map());
  const auto points = make_points<float>(terrain, Spread::uniform, query_count);
  EXPECT_EQ(disagreements(surface_runner(terrain, points, single_calls),
                          jolt.surface_runner(points), 0.001F),
            0);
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
