#include "terrain/casts.hpp"

#include "c_api/arrays.hpp"

using namespace terrain;
using namespace terrain::detail;

namespace {

template <class Scalar>
TerrainStatus deliver(const Answer<Hit<Scalar>>& answer, TerrainHit& hit) {
  const Hit<Scalar>& found = answer.value_or_nan();
  hit = {widened(found.point), found.fraction,        found.triangle,       to_c(found.normal),
         found.material,       to_c(answer.status()), found.started_inside, {}};
  return hit.status;
}

/// Runs `cast(hits, vectors...)` on each chunk of the inputs.
template <class Cast, class... Inputs>
TerrainMisses cast_batch(const TerrainMap* map, std::size_t count, TerrainHit* hits, Cast cast,
                         const Inputs&... inputs) {
  const TerrainType type = std::array{inputs.type...}.front();
  BatchArrays arrays(map, count, type);
  return with_scalar(type, [&](auto scalar) {
    using Scalar = decltype(scalar);
    const auto run = [&](auto... vectors) {
      return answer_in_chunks<Answer<Hit<Scalar>>>(
          arrays, hits,
          [&](Chunk chunk, auto answers) { return cast(answers, chunk.of(vectors)...); },
          [](const auto& answer, TerrainHit& hit) { deliver(answer, hit); });
    };
    return run(arrays.input<Vector3<Scalar>>(inputs)...);
  });
}

}  // namespace

TerrainStatus terrain_raycast(const TerrainMap* map, TerrainVec3d from, TerrainVec3d delta,
                              TerrainHit* hit) {
  if (any_null(map, hit)) {
    return TERRAIN_ERROR_NULL;
  }
  return deliver(raycast(map->terrain, position_of(from), displacement_of(delta)), *hit);
}

TerrainStatus terrain_cast_sphere(const TerrainMap* map, TerrainVec3d centre, float radius,
                                  TerrainVec3d delta, TerrainHit* hit) {
  if (any_null(map, hit)) {
    return TERRAIN_ERROR_NULL;
  }
  return deliver(cast_sphere(map->terrain, position_of(centre), radius, displacement_of(delta)),
                 *hit);
}

TerrainStatus terrain_cast_capsule(const TerrainMap* map, TerrainVec3d a, TerrainVec3d b,
                                   float radius, TerrainVec3d delta, TerrainHit* hit) {
  if (any_null(map, hit)) {
    return TERRAIN_ERROR_NULL;
  }
  return deliver(
      cast_capsule(map->terrain, position_of(a), position_of(b), radius, displacement_of(delta)),
      *hit);
}

TerrainStatus terrain_line_of_sight(const TerrainMap* map, TerrainVec3d from, TerrainVec3d to) {
  if (any_null(map)) {
    return TERRAIN_ERROR_NULL;
  }
  return to_c(line_of_sight(map->terrain, position_of(from), position_of(to)).status);
}

TerrainMisses terrain_raycasts(const TerrainMap* map, size_t count, TerrainInput froms,
                               TerrainInput deltas, TerrainHit* hits) {
  const auto cast = [&](auto answers, auto starts, auto moves) {
    return raycasts(map->terrain, starts, moves, answers);
  };
  return cast_batch(map, count, hits, cast, froms, deltas);
}

TerrainMisses terrain_cast_spheres(const TerrainMap* map, size_t count, TerrainInput centres,
                                   float radius, TerrainInput deltas, TerrainHit* hits) {
  const auto cast = [&](auto answers, auto starts, auto moves) {
    return cast_spheres(map->terrain, starts, radius, moves, answers);
  };
  return cast_batch(map, count, hits, cast, centres, deltas);
}

TerrainMisses terrain_cast_capsules(const TerrainMap* map, size_t count, TerrainInput as,
                                    TerrainInput bs, float radius, TerrainInput deltas,
                                    TerrainHit* hits) {
  const auto cast = [&](auto answers, auto starts, auto ends, auto moves) {
    return cast_capsules(map->terrain, starts, ends, radius, moves, answers);
  };
  return cast_batch(map, count, hits, cast, as, bs, deltas);
}

TerrainMisses terrain_lines_of_sight(const TerrainMap* map, size_t count, TerrainInput froms,
                                     TerrainInput tos, int8_t* statuses) {
  BatchArrays arrays(map, count, froms.type);
  return with_scalar(froms.type, [&](auto scalar) {
    const auto eyes = arrays.input<Vector3<decltype(scalar)>>(froms);
    const auto targets = arrays.input<Vector3<decltype(scalar)>>(tos);
    return answer_in_chunks<Sight>(
        arrays, statuses,
        [&](Chunk chunk, Strided<Sight> sights) {
          return lines_of_sight(map->terrain, chunk.of(eyes), chunk.of(targets), sights);
        },
        [](const Sight& sight, std::int8_t& status) { status = to_c(sight.status); });
  });
}
