#include <cmath>
#include <cstddef>

#include "c_api/arrays.hpp"
#include "c_api/sized_structs.hpp"
#include "terrain/sight.hpp"
#include "terrain/viewshed.hpp"

using namespace terrain;
using namespace terrain::detail;

namespace {

static_assert(sizeof(Observer) == sizeof(TerrainObserver) &&
              offsetof(Observer, radius) == offsetof(TerrainObserver, radius));
static_assert(TERRAIN_VIEW_UNKNOWN == visibility::unknown &&
              TERRAIN_VIEW_VISIBLE == visibility::visible);

std::optional<ViewOptions> view_options_of(const TerrainViewOptions* given) {
  TerrainViewOptions options = {};
  if (!read_sized(given, options)) {
    return std::nullopt;
  }
  return ViewOptions{options.target_height, options.curvature, from_c(options.window),
                     options.merge != 0};
}

/// Unlike `report`, this never allocates.
TerrainStatus with_message(TerrainStatus status, std::string_view message, TerrainError* error) {
  if (error != nullptr) {
    error->message[message.copy(error->message, sizeof error->message - 1)] = '\0';
  }
  return status;
}

template <class Value, class Look>
TerrainStatus view(Look look, const TerrainMap* map, const TerrainObserver& observer,
                   const TerrainViewOptions* given, Value* values, std::size_t size,
                   std::size_t* unknown, TerrainError* error) {
  BatchArrays arrays(map, size, TERRAIN_F64);
  arrays.view<Value>(values, 0);
  const std::optional<ViewOptions> options = view_options_of(given);
  if (!options || arrays.status() != TERRAIN_OK) {
    const TerrainStatus status = options ? arrays.status() : TERRAIN_ERROR_STRUCT_SIZE;
    return with_message(status, terrain_status_message(status), error);
  }
  const ViewResult result =
      look(map->terrain, std::bit_cast<Observer>(observer), std::span(values, size), *options);
  if (!result) {
    return with_message(to_c(result.error().status), result.error().message, error);
  }
  if (unknown != nullptr) {
    *unknown = *result;
  }
  return with_message(TERRAIN_OK, "", error);
}

}  // namespace

TerrainStatus terrain_planet_curvature(const TerrainMap* map, double* curvature) {
  if (any_null(map, curvature)) {
    return TERRAIN_ERROR_NULL;
  }
  *curvature = planet_curvature(map->terrain.layout());
  return TERRAIN_OK;
}

TerrainStatus terrain_planet_curvature_with(const TerrainMap* map, double refraction,
                                            double* curvature) {
  if (any_null(map, curvature)) {
    return TERRAIN_ERROR_NULL;
  }
  *curvature = planet_curvature(map->terrain.layout(), refraction);
  return std::isfinite(refraction) ? TERRAIN_OK : TERRAIN_ERROR_INVALID;
}

TerrainStatus terrain_curved_line_of_sight(const TerrainMap* map, TerrainVec3d from,
                                           TerrainVec3d to, double curvature) {
  if (any_null(map)) {
    return TERRAIN_ERROR_NULL;
  }
  return to_c(
      curved_line_of_sight(map->terrain, position_of(from), position_of(to), curvature).status);
}

TerrainMisses terrain_curved_lines_of_sight(const TerrainMap* map, size_t count, TerrainInput froms,
                                            TerrainInput tos, double curvature, int8_t* statuses) {
  BatchArrays arrays(map, count, TERRAIN_F64);
  const auto eyes = arrays.input<Vec3d>(froms);
  const auto targets = arrays.input<Vec3d>(tos);
  return answer_in_chunks<Sight>(
      arrays, statuses,
      [&](Chunk chunk, Strided<Sight> sights) {
        return curved_lines_of_sight(map->terrain, chunk.of(eyes), chunk.of(targets), curvature,
                                     sights);
      },
      [](const Sight& sight, std::int8_t& status) { status = to_c(sight.status); });
}

TerrainStatus terrain_sight_clearance(const TerrainMap* map, TerrainVec3d from, TerrainVec3d to,
                                      double curvature, double* clearance) {
  if (any_null(map, clearance)) {
    return TERRAIN_ERROR_NULL;
  }
  return deliver(sight_clearance(map->terrain, position_of(from), position_of(to), curvature),
                 *clearance);
}

TerrainStatus terrain_passes_over_map(const TerrainMap* map, TerrainVec3d from, TerrainVec3d to) {
  if (any_null(map)) {
    return TERRAIN_ERROR_NULL;
  }
  // `terrain_ground_along` tells a segment beside the map from an invalid one.
  return passes_over_map(map->terrain, position_of(from), position_of(to))
             ? TERRAIN_OK
             : terrain_ground_along(map, from, to);
}

TerrainStatus terrain_ground_along(const TerrainMap* map, TerrainVec3d from, TerrainVec3d to) {
  if (any_null(map)) {
    return TERRAIN_ERROR_NULL;
  }
  return to_c(ground_along(map->terrain, position_of(from), position_of(to)));
}

TerrainStatus terrain_init_view_options(TerrainViewOptions* options, size_t size) {
  return write_sized(TerrainViewOptions{}, options, size);
}

TerrainStatus terrain_viewshed(const TerrainMap* map, TerrainObserver observer,
                               const TerrainViewOptions* options, uint8_t* mask, size_t size,
                               size_t* unknown, TerrainError* error) {
  return view(viewshed, map, observer, options, mask, size, unknown, error);
}

TerrainStatus terrain_least_visible_heights(const TerrainMap* map, TerrainObserver observer,
                                            const TerrainViewOptions* options, float* heights,
                                            size_t size, size_t* unknown, TerrainError* error) {
  return view(least_visible_heights, map, observer, options, heights, size, unknown, error);
}

TerrainMisses terrain_viewsheds(const TerrainMap* map, size_t count,
                                const TerrainObserver* observers, const TerrainViewOptions* options,
                                uint8_t* mask, size_t size, int8_t* statuses) {
  BatchArrays arrays(map, count, TERRAIN_F64);
  const auto all = arrays.view<const Observer>(observers, 0);
  const auto own = statuses == nullptr ? Strided<Status>() : arrays.view<Status>(statuses, 0);
  const std::optional<ViewOptions> settings = view_options_of(options);
  if (!settings || arrays.status() != TERRAIN_OK) {
    return settings ? arrays.status() : TERRAIN_ERROR_STRUCT_SIZE;
  }
  if (any_null(mask)) {
    return TERRAIN_ERROR_NULL;
  }
  const BatchResult result = viewsheds(map->terrain, all, {mask, size}, *settings, own);
  for (std::size_t index = 0; result && index < own.size(); ++index) {
    statuses[index] = to_c(own[index]);
  }
  return to_c(result);
}

TerrainStatus terrain_samples_in_view(const TerrainMap* map, TerrainObserver observer,
                                      TerrainRect* window) {
  if (any_null(map, window)) {
    return TERRAIN_ERROR_NULL;
  }
  *window = to_c(samples_in_view(map->terrain, std::bit_cast<Observer>(observer)));
  return TERRAIN_OK;
}
