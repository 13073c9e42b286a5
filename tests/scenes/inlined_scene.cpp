#include "scenes/inlined_scene.hpp"

#include <limits>
#include <vector>

#include "scenes/scenes.hpp"
#include "support/digest.hpp"
#include "support/test_map.hpp"

namespace terrain::test {
namespace {

template <class Scalar>
void ask(Digest& digest, const Terrain& terrain, const TestMap& map, Random& random) {
  using Limits = std::numeric_limits<Scalar>;
  std::vector<Scalar> xs;
  std::vector<Scalar> ys;
  const auto add = [&](double x, double y) {
    xs.push_back(static_cast<Scalar>(x));
    ys.push_back(static_cast<Scalar>(y));
  };
  for (int i = 0; i < 200; ++i) {
    const Vec3d point = map.random_point(random, 1.5);
    add(point.x(), point.y());
  }
  for (int row = 0; row < map.layout.rows; ++row) {
    for (const int column : {0, row % map.layout.columns, map.layout.columns - 1}) {
      add(map.at(column, row).x(), map.at(column, row).y());
    }
  }
  // Fast-math assumes that none of these occurs.
  const Vec3d inside = map.at(1.5, 1.25);
  for (const Scalar odd : {Limits::quiet_NaN(), -Limits::quiet_NaN(), Limits::infinity(),
                           -Limits::infinity(), Limits::max(), -Scalar{0}}) {
    add(odd, inside.y());
    add(inside.x(), odd);
  }

  std::vector<Answer<float>> heights(xs.size());
  std::vector<Answer<Surface>> surfaces(xs.size());
  ask_in_host<Scalar>(terrain, xs, ys, heights, surfaces);
  for (std::size_t i = 0; i < xs.size(); ++i) {
    digest.add(heights[i], surfaces[i]);
  }
}

}  // namespace

void play_inlined(Digest& digest) {
  std::vector<TestMap> maps = assorted_maps();
  // The plain maps, which have code of their own.
  for (const SampleType type : {SampleType::u16, SampleType::f32}) {
    maps.push_back(random_map(
        {.layout = {.columns = 22, .rows = 15, .height_scale = 0.7, .height_offset = 3.1},
         .type = type,
         .voids = type == SampleType::f32}));
  }
  Random random(1);
  for (const TestMap& map : maps) {
    for (const Terrain& terrain : {map.build(), map.build_tiled(16)}) {
      ask<float>(digest, terrain, map, random);
      ask<double>(digest, terrain, map, random);
    }
  }
}

}  // namespace terrain::test
