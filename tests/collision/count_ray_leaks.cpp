// count_ray_leaks [RAYS] aims rays, 100 million by default, at vertices, edges and diagonals. Each
// starts above the ground and ends just past its target, in the ground, so a miss is a leak.
// Every ray is cast alone and in a batch.
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

#include "support/digest.hpp"
#include "support/oracle.hpp"
#include "terrain/casts.hpp"

namespace terrain::test {
namespace {

/// How far, in metres, a ray's ends are from the ground at least, so that it must cross it. A
/// float is only good to a millimetre at 8 km, and a start nearer than that counts as on the
/// ground.
constexpr double clearance = 2e-3;

struct Range {
  std::string name;
  Layout layout;
};

struct Tally {
  std::int64_t rays = 0;
  std::int64_t leaks = 0;
  std::int64_t batch_leaks = 0;
  std::int64_t differences = 0;     ///< Between a batch and a single call, in any bit.
  double farthest_from_ground = 0;  ///< Of the hits.
};

class Gunner {
 public:
  explicit Gunner(const MapRecipe& recipe)
      : map_(random_map(recipe)), terrain_(map_.build()), oracle_(map_), random_(recipe.seed) {}

  template <class Scalar>
  void fire(std::size_t count, Tally& tally) {
    std::vector<Vector3<Scalar>> starts;
    std::vector<Vector3<Scalar>> deltas;
    while (starts.size() < count) {
      aim<Scalar>(starts, deltas);
    }
    std::vector<Answer<Hit<Scalar>>> batch(count);
    static_cast<void>(raycasts(terrain_, starts, deltas, batch));
    for (std::size_t i = 0; i < count; ++i) {
      const auto hit = raycast(terrain_, starts[i], deltas[i]);
      const Vec3d from = map_.swap_up(starts[i]);
      const Vec3d delta = map_.swap_up(deltas[i]);
      ++tally.rays;
      tally.batch_leaks += !batch[i] || batch[i]->started_inside ? 1 : 0;
      tally.differences += digest(batch[i]) != digest(hit) ? 1 : 0;
      if (!hit || hit->started_inside) {
        ++tally.leaks;
        std::cout << "leak on " << map_.name << ": from " << from.transpose() << " by "
                  << delta.transpose() << '\n';
        continue;
      }
      const Vec3d reached = from + hit->fraction * delta;
      tally.farthest_from_ground =
          std::max(tally.farthest_from_ground,
                   (oracle_.facets()[hit->triangle].closest_to(reached) - reached).norm());
    }
  }

 private:
  /// Adds one ray, unless the one that it draws does not go from the air into the ground.
  template <class Scalar>
  void aim(std::vector<Vector3<Scalar>>& starts, std::vector<Vector3<Scalar>>& deltas) {
    const Vec3d target = random_target();
    const Vec3d direction = random_heading();
    const Vec3d unrounded = target - random_size(random_, 0.05, 40) * direction;
    const Vector3<Scalar> start = map_.swap_up(unrounded).cast<Scalar>();
    // Aimed after the start is rounded, so that it still passes through the target.
    const Vec3d from = map_.swap_up(start);
    const Vec3d past_target = (target - from) * (1 + random_size(random_, 1e-3, 0.2));
    const Vector3<Scalar> delta = map_.swap_up(past_target).cast<Scalar>();
    if (distance_above_ground(from) > clearance &&
        distance_above_ground(from + map_.swap_up(delta)) < -clearance) {
      starts.push_back(start);
      deltas.push_back(delta);
    }
  }

  /// A vertex, or a point on an edge or a diagonal, in the last hundred columns.
  Vec3d random_target() {
    const int row = random_.below(map_.layout.rows - 1);
    const int column = map_.layout.columns - 2 - random_.below(100);
    const Facet& facet = facet_of(column, row, random_.below(2));
    const int first = random_.below(3);
    const std::array shares = {0.0, 0.5, random_.uniform(0, 1)};
    const Vec3d& corner = facet.corners.at(first);
    return corner + shares.at(random_.below(3)) * (facet.corners.at((first + 1) % 3) - corner);
  }

  /// Half are vertical, or run along a grid line or a diagonal.
  Vec3d random_heading() {
    Vec3d direction = random_direction(random_);
    if (random_.below(2) == 0) {
      direction.x() = random_.below(3) - 1;
      direction.y() = random_.below(3) - 1;
    }
    return direction;
  }

  const Facet& facet_of(int column, int row, int half) const {
    return oracle_.facets()[2 * (row * (map_.layout.columns - 1) + column) + half];
  }

  /// From the plane of the triangle over or under the point. Zero beside the map.
  double distance_above_ground(const Vec3d& point) const {
    const Vec3d offset = point - map_.at(0, 0);
    if (offset.x() < 0 || offset.y() < 0 || offset.x() >= map_.layout.columns - 1 ||
        offset.y() >= map_.layout.rows - 1) {
      return 0;
    }
    const auto column = static_cast<int>(offset.x());
    const auto row = static_cast<int>(offset.y());
    const int half = facet_of(column, row, 0).covers(point.x(), point.y(), 0) ? 0 : 1;
    const Facet& facet = facet_of(column, row, half);
    return facet.normal.dot(point - facet.corners[0]);
  }

  TestMap map_;  // Of 1 m cells, with no voids.
  Terrain terrain_;
  Oracle oracle_;
  Random random_;
};

Tally fire_on(const Layout& layout, std::int64_t rays) {
  constexpr int maps = 16;
  Tally tally;
  for (int index = 0; index < maps; ++index) {
    MapRecipe recipe{static_cast<Relief>(index % 4), layout, static_cast<SampleType>(index % 3)};
    recipe.layout.diagonal = every_diagonal.at(index / 4);
    recipe.layout.up = every_up_axis.at((index + index / 4) % 2);
    recipe.seed = index;
    Gunner gunner(recipe);
    const std::int64_t goal = rays * (index + 1) / maps;
    const auto next_count = [&] {
      return static_cast<std::size_t>(std::min<std::int64_t>(goal - tally.rays, 500));
    };
    while (tally.rays < goal) {
      gunner.fire<float>(next_count(), tally);
      gunner.fire<double>(next_count(), tally);
    }
  }
  return tally;
}

}  // namespace
}  // namespace terrain::test

int main(int argc, char** argv) {
  using namespace terrain::test;
  const std::int64_t rays = argc > 1 ? std::strtoll(argv[1], nullptr, 10) : 100'000'000;
  if (rays <= 0) {
    std::cerr << "usage: count_ray_leaks [RAYS]\n";
    return 2;
  }
  const std::array<Range, 4> ranges = {{
      {"around the origin", {.columns = 101, .rows = 101, .origin_x = -50, .origin_y = -50}},
      {"off the whole numbers", {.columns = 101, .rows = 101, .origin_x = 0.1, .origin_y = -0.7}},
      {"on a map 8 km away", {.columns = 101, .rows = 101, .origin_x = 8000, .origin_y = -8000}},
      {"at the end of a map 8 km long", {.columns = 8193, .rows = 17}},
  }};
  std::int64_t faults = 0;
  for (const Range& range : ranges) {
    std::cout.precision(17);
    const Tally tally = fire_on(range.layout, (rays + 3) / 4);
    faults += tally.leaks + tally.batch_leaks + tally.differences;
    std::cout.precision(2);
    std::cout << range.name << ": " << tally.rays << " rays, " << tally.leaks << " leaks alone and "
              << tally.batch_leaks << " in batches, " << tally.differences
              << " differences, hits within " << tally.farthest_from_ground << " m of the ground\n";
  }
  return faults == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
