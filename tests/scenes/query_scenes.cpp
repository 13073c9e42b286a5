// The scenes that put random questions to the assorted maps.
#include <algorithm>
#include <initializer_list>
#include <stdexcept>

#include "scenes/scenes.hpp"
#include "support/digest.hpp"
#include "support/probes.hpp"
#include "terrain/mesh.hpp"

namespace terrain::test {
namespace {

void ask(Digest& digest, std::span<const TestMap> maps,
         std::initializer_list<std::string_view> probe_names) {
  Random random(1);
  for (const TestMap& map : maps) {
    const Terrain terrain = map.build();
    for (const std::string_view name : probe_names) {
      const auto probe = std::ranges::find(every_probe(), name, &Probe::name);
      if (probe == every_probe().end()) {
        throw std::invalid_argument("there is no probe called " + std::string(name));
      }
      for (int i = 0; i < 100; ++i) {
        digest.add(probe->ask(terrain, map, random).digest);
      }
    }
  }
}

template <class Scalar>
void ask_in_a_batch(Digest& digest, const TestMap& map, Random& random) {
  constexpr std::size_t count = 203;
  std::vector<Scalar> xs;
  std::vector<Scalar> ys;
  for (std::size_t i = 0; i < count; ++i) {
    const Vec3d point = map.random_point(random, 0.5);
    xs.push_back(static_cast<Scalar>(point.x()));
    ys.push_back(static_cast<Scalar>(point.y()));
  }
  std::vector<float> heights(count);
  std::vector<Vec3> normals(count);
  // A fallback, because a NaN's bits are the processor's choice.
  digest.add(std::uint64_t{*surfaces_at(map.build(), xs, ys, heights, normals, {.fallback = -1})});
  for (std::size_t i = 0; i < count; ++i) {
    digest.add(heights[i], normals[i]);
  }
}

}  // namespace

void play_heights(Digest& digest) {
  ask(digest, assorted_maps(),
      {"height_at", "surface_at", "slope_at", "triangle_at", "smooth_normal_at",
       "bilinear_height_at", "nearest_height_at", "align_to_ground"});
}

void play_batches(Digest& digest) {
  Random random(1);
  for (const TestMap& map : assorted_maps()) {
    ask_in_a_batch<float>(digest, map, random);
    ask_in_a_batch<double>(digest, map, random);
  }
}

void play_degrees(Digest& digest) {
  const Layout layout{.columns = 20,
                      .rows = 170,
                      .origin_x = 171,
                      .origin_y = -85,
                      .height_scale = 9000,
                      .units = Units::degrees};
  ask(digest, relatives_of(random_map({.layout = layout})),
      {"surface_at", "slope_at", "smooth_normal_at"});
}

void play_meshes(Digest& digest) {
  for (const TestMap& map : assorted_maps()) {
    const auto mesh = build_mesh(map.build());
    for (const std::uint32_t index : mesh->indices) {
      digest.add(index, mesh->positions[index], mesh->normals[index]);
    }
  }
}

void play_closest_points(Digest& digest) {
  ask(digest, assorted_maps(),
      {"closest_point", "rest_at", "ground", "overlap_sphere", "overlap_capsule"});
}

void play_regions(Digest& digest) {
  ask(digest, assorted_maps(), {"height_range_in", "triangles_in_box"});
}

void play_rays(Digest& digest) { ask(digest, assorted_maps(), {"raycast", "line_of_sight"}); }

void play_sweeps(Digest& digest) { ask(digest, assorted_maps(), {"cast_sphere", "cast_capsule"}); }

}  // namespace terrain::test
