#include <cmath>

#include "c_api/errors.hpp"
#include "terrain/coordinates.hpp"

using namespace terrain;
using namespace terrain::detail;

struct TerrainTransform {
  CoordinateTransform transform;
};

namespace {

template <class Direction>
TerrainStatus transform_points(Direction direction, const TerrainTransform* handle, double* xs,
                               double* ys, size_t count, TerrainError* error) {
  return report(error, [&] {
    const CoordinateTransform& transform = required(handle, "transform")->transform;
    if (!(transform.*direction)(span_of<double>(xs, count, "xs"),
                                span_of<double>(ys, count, "ys"))) {
      throw std::bad_alloc();  // The lengths are equal, so nothing else can fail.
    }
  });
}

}  // namespace

TerrainStatus terrain_georeference(const TerrainMap* map, TerrainGeoreference* georeference) {
  if (any_null(map, georeference)) {
    return TERRAIN_ERROR_NULL;
  }
  const Georeference* const place = map->terrain.layout().georeference.get();
  if (place == nullptr) {
    *georeference = {"", "", "", "", 1, 1, {}};
    return TERRAIN_OUTSIDE;
  }
  *georeference = {place->system.c_str(),
                   place->system_name.c_str(),
                   place->ground_unit.name.c_str(),
                   place->height_unit.name.c_str(),
                   place->ground_unit.metres,
                   place->height_unit.metres,
                   {}};
  return TERRAIN_OK;
}

TerrainStatus terrain_wrap_longitude(const TerrainMap* map, double x, double* wrapped) {
  if (any_null(map, wrapped)) {
    return TERRAIN_ERROR_NULL;
  }
  *wrapped = wrap_longitude(map->terrain.layout(), x);
  return TERRAIN_OK;
}

TerrainStatus terrain_step_length(const TerrainMap* map, double x, double y, double dx, double dy,
                                  double* length) {
  if (any_null(map, length)) {
    return TERRAIN_ERROR_NULL;
  }
  *length = step_length(map->terrain.layout(), x, y, dx, dy);
  return std::isnan(*length) ? TERRAIN_ERROR_INVALID : TERRAIN_OK;
}

TerrainStatus terrain_check_slopes(const TerrainMap* map, TerrainError* error) {
  return report(error, [&] { value_of(check_slopes(terrain_of(map).layout())); });
}

TerrainStatus terrain_check_shapes(const TerrainMap* map, TerrainError* error) {
  return report(error, [&] { value_of(check_shapes(terrain_of(map).layout())); });
}

TerrainStatus terrain_transform_between(const char* from, const char* to,
                                        TerrainTransform** transform, TerrainError* error) {
  return report_handle(transform, error, [&] {
    return value_of(CoordinateTransform::between(required(from, "from"), required(to, "to")));
  });
}

TerrainStatus terrain_transform_onto(const TerrainMap* map, const char* from,
                                     TerrainTransform** transform, TerrainError* error) {
  return report_handle(transform, error, [&] {
    return value_of(CoordinateTransform::onto(terrain_of(map).layout(), required(from, "from")));
  });
}

void terrain_destroy_transform(TerrainTransform* transform) { delete transform; }

TerrainStatus terrain_transform_forward(const TerrainTransform* transform, double* xs, double* ys,
                                        size_t count, TerrainError* error) {
  return transform_points(&CoordinateTransform::forward, transform, xs, ys, count, error);
}

TerrainStatus terrain_transform_backward(const TerrainTransform* transform, double* xs, double* ys,
                                         size_t count, TerrainError* error) {
  return transform_points(&CoordinateTransform::backward, transform, xs, ys, count, error);
}
