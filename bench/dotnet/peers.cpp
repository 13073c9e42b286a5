// The C and C++ contestants of Program.cs, and the map and the queries that all of them share.
#include <algorithm>

#include "generator/fractal.hpp"
#include "terrain/casts.hpp"
#include "terrain/grounding.hpp"
#include "terrain/surface.hpp"
#include "terrain/terrain.h"
#include "work/queries.hpp"

using namespace terrain;

namespace {

constexpr std::array probings = {bench::sight_line, bench::sphere_step, bench::closest_to_1m};

Terrain land;
std::vector<Answer<Hit<double>>> hits;
std::vector<Answer<GroundPoint<double>>> nearest;

}  // namespace

/// Makes a fractal map of size × size samples, copies them out, and returns its height scale.
extern "C" double make_map(int size, std::uint16_t* samples) {
  auto map = generator::fractal(size, size);
  map.layout.height_offset = 0;
  std::ranges::copy(map.samples, samples);
  land = bench::value_or_throw(Terrain::from_samples(map.layout, map.samples));
  return map.layout.height_scale;
}

extern "C" void make_probes(int probing, int count, Vec3d* froms, Vec3d* deltas) {
  for (const auto& probe :
       bench::make_probes<double>(land, probings.at(probing), bench::Spread::uniform, count)) {
    *froms++ = probe.from;
    *deltas++ = probe.delta;
  }
}

extern "C" void c_heights(const TerrainMap* map, int count, const double* xs, const double* ys,
                          float* heights) {
  for (int index = 0; index < count; ++index) {
    terrain_height_at(map, xs[index], ys[index], &heights[index]);
  }
}

// The batches return their misses.

extern "C" std::size_t cpp_heights(int count, const double* xs, const double* ys, float* heights) {
  return *heights_at(land, std::span(xs, count), std::span(ys, count), std::span(heights, count));
}

extern "C" std::size_t cpp_surfaces(int count, const double* xs, const double* ys, float* heights,
                                    Vec3* normals) {
  return *surfaces_at(land, std::span(xs, count), std::span(ys, count), std::span(heights, count),
                      std::span(normals, count));
}

extern "C" std::size_t cpp_probes(int probing, int count, const Vec3d* starts, const Vec3d* ways) {
  const std::span froms(starts, count);
  const std::span deltas(ways, count);
  hits.resize(count);
  nearest.resize(count);
  switch (probings.at(probing).query) {
    case bench::Query::ray:
      return *raycasts(land, froms, deltas, hits);
    case bench::Query::sphere:
      return *cast_spheres(land, froms, probings.at(probing).radius, deltas, hits);
    default:
      return *ground(land, froms, nearest);
  }
}
