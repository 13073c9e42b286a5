#include "support/probes.hpp"

#include <array>
#include <cmath>

#include "support/digest.hpp"
#include "terrain/terrain.hpp"

namespace terrain::test {

void add_to(Digest& digest, const Rotation& rotation) {
  digest.add(rotation.x, rotation.y, rotation.z, rotation.w);
}

namespace {

/// A shot in world coordinates, with the place seen from above.
struct Question : Shot {
  double x = 0;
  double y = 0;
};

template <class T>
Reply reply_of(const Answer<T>& answer) {
  return {answer.status(), digest(answer)};
}

Reply reply_of(const Sight& sight) { return {sight.status, digest(sight)}; }

Reply reply_of(const Reply& reply) { return reply; }

template <class Query>
Probe probe(std::string_view name, Query /*query*/) {
  return {name, [](const Terrain& terrain, const TestMap& map, Random& random) {
            const Shot shot = random_shot(map, random);
            const Question question{
                {map.swap_up(shot.a), map.swap_up(shot.b), shot.radius, map.swap_up(shot.delta)},
                shot.a.x(),
                shot.a.y()};
            return reply_of(Query()(terrain, question));
          }};
}

Reply ask_for_triangles(const Terrain& terrain, const Question& q) {
  std::array<Triangle, 24> triangles;
  const Vec3d reach = Vec3d::Constant(q.radius);
  const auto count =
      triangles_in_box(terrain, q.a.cwiseMin(q.b) - reach, q.a.cwiseMax(q.b) + reach, triangles);
  Digest all;
  all.add(count);
  for (std::size_t i = 0; i < std::min(count.value_or(0), triangles.size()); ++i) {
    all.add(triangles.at(i));
  }
  return {count.status(), all.value()};
}

Reply ask_for_alignment(const Terrain& terrain, const Question& q) {
  const auto surface = surface_at(terrain, q.x, q.y);
  return surface ? reply_of(align_to_ground(terrain, surface->normal, q.delta)) : reply_of(surface);
}

}  // namespace

Shot random_shot(const TestMap& map, Random& random) {
  const double cell = map.cell_size();
  const double radius = random_size(random, 0.02, 8);
  Shot shot;
  shot.radius = static_cast<float>(radius * cell);
  shot.a = map.random_point_above(random, -0.5, 3 + 2 * radius, 1.5);
  if (random.below(8) == 0) {
    const int column = random.below(map.layout.columns);
    shot.a.x() = map.at(column, 0).x();
  }
  const Vec3d axis = random_direction(random);
  shot.b = shot.a + random_size(random, 0.1, 5) * cell * axis;
  Vec3d direction = random_direction(random);
  direction.z() = random.below(4) == 0 ? direction.z() : -std::abs(direction.z());
  if (random.below(4) == 0) {
    direction[random.below(3)] = 0;
  }
  shot.delta = random_size(random, 0.1, 50) * cell * direction;
  return shot;
}

std::span<const Probe> every_probe() {
  using T = const Terrain&;
  using Q = const Question&;
  static const std::array probes = {
      probe("height_at", [](T t, Q q) { return height_at(t, q.x, q.y); }),
      probe("surface_at", [](T t, Q q) { return surface_at(t, q.x, q.y); }),
      probe("slope_at", [](T t, Q q) { return slope_at(t, q.x, q.y); }),
      probe("triangle_at", [](T t, Q q) { return triangle_at(t, q.x, q.y); }),
      probe("smooth_normal_at", [](T t, Q q) { return smooth_normal_at(t, q.x, q.y); }),
      probe("bilinear_height_at", [](T t, Q q) { return bilinear_height_at(t, q.x, q.y); }),
      probe("nearest_height_at", [](T t, Q q) { return nearest_height_at(t, q.x, q.y); }),
      probe("align_to_ground", [](T t, Q q) { return ask_for_alignment(t, q); }),
      probe("closest_point", [](T t, Q q) { return closest_point(t, q.a); }),
      probe("rest_at", [](T t, Q q) { return rest_at(t, q.x, q.y, q.radius); }),
      probe("ground",
            [](T t, Q q) {
              return ground(t, q.a, {GroundMode::vertical, q.radius});
            }),
      probe("overlap_sphere", [](T t, Q q) { return overlap_sphere(t, q.a, q.radius); }),
      probe("overlap_capsule", [](T t, Q q) { return overlap_capsule(t, q.a, q.b, q.radius); }),
      probe("height_range_in",
            [](T t, Q q) {
              return height_range_in(t, {q.x, q.y, q.x + q.radius, q.y + q.radius});
            }),
      probe("triangles_in_box", [](T t, Q q) { return ask_for_triangles(t, q); }),
      probe("raycast", [](T t, Q q) { return raycast(t, q.a, q.delta); }),
      probe("line_of_sight", [](T t, Q q) { return line_of_sight(t, q.a, q.a + q.delta); }),
      probe("cast_sphere", [](T t, Q q) { return cast_sphere(t, q.a, q.radius, q.delta); }),
      probe("cast_capsule", [](T t, Q q) { return cast_capsule(t, q.a, q.b, q.radius, q.delta); }),
  };
  return probes;
}

}  // namespace terrain::test
