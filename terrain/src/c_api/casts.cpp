#include "terrain/casts.hpp"

#include "c_api/hits.hpp"

using namespace terrain;
using namespace terrain::detail;

TerrainStatus terrain_init_cast_options(TerrainCastOptions* options, size_t size) {
  return write_sized(TerrainCastOptions{}, options, size);
}

TerrainStatus terrain_raycast_with(const TerrainMap* map, TerrainVec3d from, TerrainVec3d delta,
                                   const TerrainCastOptions* options, TerrainHit* hit) {
  return with_options(options, [&](CastOptions settings, const auto&... props) -> TerrainStatus {
    if (any_null(map, hit)) {
      return TERRAIN_ERROR_NULL;
    }
    return deliver(
        raycast(map->terrain, props..., position_of(from), displacement_of(delta), settings), *hit);
  });
}

TerrainStatus terrain_cast_sphere_with(const TerrainMap* map, TerrainVec3d centre, float radius,
                                       TerrainVec3d delta, const TerrainCastOptions* options,
                                       TerrainHit* hit) {
  return with_options(options, [&](CastOptions settings, const auto&... props) -> TerrainStatus {
    if (any_null(map, hit)) {
      return TERRAIN_ERROR_NULL;
    }
    return deliver(cast_sphere(map->terrain, props..., position_of(centre), radius,
                               displacement_of(delta), settings),
                   *hit);
  });
}

TerrainStatus terrain_cast_capsule_with(const TerrainMap* map, TerrainVec3d a, TerrainVec3d b,
                                        float radius, TerrainVec3d delta,
                                        const TerrainCastOptions* options, TerrainHit* hit) {
  return with_options(options, [&](CastOptions settings, const auto&... props) -> TerrainStatus {
    if (any_null(map, hit)) {
      return TERRAIN_ERROR_NULL;
    }
    return deliver(cast_capsule(map->terrain, props..., position_of(a), position_of(b), radius,
                                displacement_of(delta), settings),
                   *hit);
  });
}

TerrainStatus terrain_line_of_sight_with(const TerrainMap* map, TerrainVec3d from, TerrainVec3d to,
                                         const TerrainCastOptions* options) {
  return with_options(options, [&](CastOptions settings, const auto&... props) -> TerrainStatus {
    if (any_null(map)) {
      return TERRAIN_ERROR_NULL;
    }
    return to_c(
        line_of_sight(map->terrain, props..., position_of(from), position_of(to), settings).status);
  });
}

TerrainMisses terrain_raycasts_with(const TerrainMap* map, size_t count, TerrainInput froms,
                                    TerrainInput deltas, const TerrainCastOptions* options,
                                    TerrainHit* hits) {
  return with_options(options, [&](CastOptions settings, const auto&... props) -> TerrainMisses {
    const auto cast = [&](auto answers, auto starts, auto moves) {
      return raycasts(map->terrain, props..., starts, moves, answers, settings);
    };
    return cast_batch<sizeof...(props) != 0>(map, count, hits, cast, froms, deltas);
  });
}

TerrainMisses terrain_cast_spheres_with(const TerrainMap* map, size_t count, TerrainInput centres,
                                        float radius, TerrainInput deltas,
                                        const TerrainCastOptions* options, TerrainHit* hits) {
  return with_options(options, [&](CastOptions settings, const auto&... props) -> TerrainMisses {
    const auto cast = [&](auto answers, auto starts, auto moves) {
      return cast_spheres(map->terrain, props..., starts, radius, moves, answers, settings);
    };
    return cast_batch<sizeof...(props) != 0>(map, count, hits, cast, centres, deltas);
  });
}

TerrainMisses terrain_cast_capsules_with(const TerrainMap* map, size_t count, TerrainInput as,
                                         TerrainInput bs, float radius, TerrainInput deltas,
                                         const TerrainCastOptions* options, TerrainHit* hits) {
  return with_options(options, [&](CastOptions settings, const auto&... props) -> TerrainMisses {
    const auto cast = [&](auto answers, auto starts, auto ends, auto moves) {
      return cast_capsules(map->terrain, props..., starts, ends, radius, moves, answers, settings);
    };
    return cast_batch<sizeof...(props) != 0>(map, count, hits, cast, as, bs, deltas);
  });
}

TerrainMisses terrain_lines_of_sight_with(const TerrainMap* map, size_t count, TerrainInput froms,
                                          TerrainInput tos, const TerrainCastOptions* options,
                                          int8_t* statuses) {
  return with_options(options, [&](CastOptions settings, const auto&... props) -> TerrainMisses {
    BatchArrays arrays(map, count, froms.type);
    return with_scalar(froms.type, [&](auto scalar) {
      const auto eyes = arrays.input<Vector3<decltype(scalar)>>(froms);
      const auto targets = arrays.input<Vector3<decltype(scalar)>>(tos);
      return answer_in_chunks<Sight>(
          arrays, statuses,
          [&](Chunk chunk, Strided<Sight> sights) {
            return lines_of_sight(map->terrain, props..., chunk.of(eyes), chunk.of(targets), sights,
                                  settings);
          },
          [](const Sight& sight, std::int8_t& status) { status = to_c(sight.status); });
    });
  });
}

TerrainStatus terrain_raycast(const TerrainMap* map, TerrainVec3d from, TerrainVec3d delta,
                              TerrainHit* hit) {
  return terrain_raycast_with(map, from, delta, nullptr, hit);
}

TerrainStatus terrain_cast_sphere(const TerrainMap* map, TerrainVec3d centre, float radius,
                                  TerrainVec3d delta, TerrainHit* hit) {
  return terrain_cast_sphere_with(map, centre, radius, delta, nullptr, hit);
}

TerrainStatus terrain_cast_capsule(const TerrainMap* map, TerrainVec3d a, TerrainVec3d b,
                                   float radius, TerrainVec3d delta, TerrainHit* hit) {
  return terrain_cast_capsule_with(map, a, b, radius, delta, nullptr, hit);
}

TerrainStatus terrain_line_of_sight(const TerrainMap* map, TerrainVec3d from, TerrainVec3d to) {
  return terrain_line_of_sight_with(map, from, to, nullptr);
}

TerrainMisses terrain_raycasts(const TerrainMap* map, size_t count, TerrainInput froms,
                               TerrainInput deltas, TerrainHit* hits) {
  return terrain_raycasts_with(map, count, froms, deltas, nullptr, hits);
}

TerrainMisses terrain_cast_spheres(const TerrainMap* map, size_t count, TerrainInput centres,
                                   float radius, TerrainInput deltas, TerrainHit* hits) {
  return terrain_cast_spheres_with(map, count, centres, radius, deltas, nullptr, hits);
}

TerrainMisses terrain_cast_capsules(const TerrainMap* map, size_t count, TerrainInput as,
                                    TerrainInput bs, float radius, TerrainInput deltas,
                                    TerrainHit* hits) {
  return terrain_cast_capsules_with(map, count, as, bs, radius, deltas, nullptr, hits);
}

TerrainMisses terrain_lines_of_sight(const TerrainMap* map, size_t count, TerrainInput froms,
                                     TerrainInput tos, int8_t* statuses) {
  return terrain_lines_of_sight_with(map, count, froms, tos, nullptr, statuses);
}
