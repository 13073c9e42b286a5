// The scenes of viewsheds, and of arcs, curved sight lines and scans.
#include <array>
#include <vector>

#include "scenes/scenes.hpp"
#include "support/digest.hpp"
#include "support/test_map.hpp"
#include "terrain/arcs.hpp"
#include "terrain/scans.hpp"
#include "terrain/sight.hpp"
#include "terrain/viewshed.hpp"

namespace terrain::test {
namespace {

void add_heights(Digest& digest, const std::vector<float>& heights,
                 const std::vector<Status>& statuses) {
  for (std::size_t index = 0; index < heights.size(); ++index) {
    digest.add(statuses[index], statuses[index] == Status::ok ? heights[index] : 0);
  }
}

void look_around(Digest& digest, const TestMap& map, Random& random) {
  const Terrain terrain = map.build();
  const double cell = map.cell_size();
  std::vector<std::uint8_t> mask(map.samples.size());
  std::vector<float> least(map.samples.size());
  for (int turn = 0; turn < 3; ++turn) {
    const Vec3d place = map.random_point(random);
    const Observer observer = {place.x(), place.y(), cell * random.uniform(0, 4),
                               cell * random.uniform(5, 200)};
    const ViewOptions options = {.target_height = turn % 2 * cell,
                                 .curvature = turn == 2 ? 1e-5 / cell : 0};
    if (viewshed(terrain, observer, mask, options) &&
        least_visible_heights(terrain, observer, least, options)) {
      for (std::size_t index = 0; index < mask.size(); ++index) {
        digest.add(mask[index], std::bit_cast<std::uint32_t>(least[index]));
      }
    }
  }
}

void scan_around(Digest& digest, const TestMap& map, const Terrain& terrain, Random& random) {
  const auto number = [&](double size) { return static_cast<float>(random.uniform(-size, size)); };
  std::array<Pose, 3> poses;
  for (Pose& pose : poses) {
    pose.position = map.swap_up(map.random_point_above(random, 1, 3));
    pose.rotation = {number(1), number(1), number(1), number(1)};
  }
  std::array<ScanRay, 20> fan;
  for (ScanRay& ray : fan) {
    for (int axis = 0; axis < 3; ++axis) {
      ray.origin[axis] = number(map.cell_size());
      ray.delta[axis] = number(10 * map.cell_size());
    }
  }
  std::vector<float> numbers(poses.size() * fan.size());
  std::vector<Status> statuses(numbers.size());
  digest.add(*scan_heights(terrain, poses, strided(fan, &ScanRay::delta), numbers,
                           ScanFrame::heading, {.statuses = statuses}));
  add_heights(digest, numbers, statuses);
  digest.add(*scan_ranges(terrain, poses, fan, numbers, ScanFrame::body, {.statuses = statuses}));
  add_heights(digest, numbers, statuses);
}

}  // namespace

void play_viewsheds(Digest& digest) {
  Random random(1);
  for (const TestMap& map : assorted_maps()) {
    look_around(digest, map, random);
  }
  look_around(digest, random_map({.layout = {.columns = 200, .rows = 90}}), random);
}

void play_arcs_and_scans(Digest& digest) {
  Random random(1);
  for (const TestMap& map : assorted_maps()) {
    const Terrain terrain = map.build();
    const double cell = map.cell_size();
    for (int turn = 0; turn < 20; ++turn) {
      const Vec3d from = map.swap_up(map.random_point_above(random, 0, 4, 1));
      const Vec3d to = map.swap_up(map.random_point_above(random, 0, 4, 1));
      const ArcOptions options = {10 * cell, static_cast<float>(turn % 2 * cell / 4)};
      digest.add(curved_line_of_sight(terrain, from, to, 1e-3 / cell),
                 sight_clearance(terrain, from, to, 1e-3 / cell));
      if (const Answer<Launches> launches = launches_to(terrain, from, to, 15 * cell, options)) {
        for (const Launch& launch : {launches->low, launches->high}) {
          digest.add(launch.velocity, launch.path,
                     cast_arc(terrain, from, launch.velocity, 2 * launch.duration, options));
        }
      }
    }
    scan_around(digest, map, terrain, random);
  }
}

}  // namespace terrain::test
