#include "c_api/props.hpp"

#include "c_api/errors.hpp"

using namespace terrain;
using namespace terrain::detail;

namespace {

// Ids are written in place.
static_assert(sizeof(TerrainPropId) == sizeof(PropId) &&
              offsetof(TerrainPropId, generation) == offsetof(PropId, generation));
static_assert(same_number(TERRAIN_PROP_CYLINDER, PropShape::cylinder) &&
              same_number(TERRAIN_PROP_SPHERE, PropShape::sphere));

TerrainProp prop_to_c(const Prop& prop) {
  return {0,
          static_cast<std::int32_t>(prop.shape),
          to_c(prop.centre),
          to_c(prop.half_extents),
          to_c(prop.rotation),
          prop.radius,
          prop.half_height,
          to_c(prop.velocity),
          prop.material,
          0};
}

Prop prop_from_c(const TerrainProp* given) {
  const TerrainProp prop = sized(required(given, "prop"), prop_to_c({}), "prop");
  if (!is_up_to(prop.material, std::numeric_limits<MaterialId>::max())) {
    throw CallError{TERRAIN_ERROR_INVALID, "a prop's material must be from 0 to 255"};
  }
  return {enumerator(prop.shape, PropShape::sphere, "shape"),
          from_c(prop.centre),
          from_c(prop.half_extents),
          std::bit_cast<Rotation>(prop.rotation),
          prop.radius,
          prop.half_height,
          from_c(prop.velocity),
          static_cast<MaterialId>(prop.material)};
}

template <class Change>
TerrainStatus report_change(TerrainProps* props, TerrainPropChange* out, TerrainError* error,
                            Change change) {
  return report(error, [&] {
    const PropChange made = value_of(change(required(props, "props")->props));
    if (out != nullptr) {
      *out = {to_c(made.id), std::bit_cast<TerrainExtent>(made.before),
              std::bit_cast<TerrainExtent>(made.after)};
    }
  });
}

}  // namespace

TerrainStatus terrain_init_prop(TerrainProp* prop, size_t size) {
  return write_sized(prop_to_c({}), prop, size);
}

TerrainStatus terrain_create_props(const TerrainMap* map, const TerrainAllocator* allocator,
                                   TerrainProps** props, TerrainError* error) {
  return report_handle(props, error,
                       [&] { return Props(terrain_of(map).layout().up, from_c(allocator)); });
}

TerrainStatus terrain_clone_props(const TerrainProps* props, TerrainProps** copy,
                                  TerrainError* error) {
  return report_handle(copy, error,
                       [&] { return value_of(required(props, "props")->props.clone()); });
}

void terrain_destroy_props(TerrainProps* props) { delete props; }

TerrainStatus terrain_add_prop(TerrainProps* props, const TerrainProp* prop,
                               TerrainPropChange* change, TerrainError* error) {
  return report_change(props, change, error, [&](Props& set) {
    required(change, "change");
    return set.add(prop_from_c(prop));
  });
}

TerrainStatus terrain_move_prop(TerrainProps* props, TerrainPropId id, TerrainVec3d centre,
                                TerrainPropChange* change, TerrainError* error) {
  return report_change(props, change, error,
                       [&](Props& set) { return set.move(from_c(id), from_c(centre)); });
}

TerrainStatus terrain_replace_prop(TerrainProps* props, TerrainPropId id, const TerrainProp* prop,
                                   TerrainPropChange* change, TerrainError* error) {
  return report_change(props, change, error,
                       [&](Props& set) { return set.replace(from_c(id), prop_from_c(prop)); });
}

TerrainStatus terrain_remove_prop(TerrainProps* props, TerrainPropId id, TerrainPropChange* change,
                                  TerrainError* error) {
  return report_change(props, change, error, [&](Props& set) { return set.remove(from_c(id)); });
}

TerrainStatus terrain_find_prop(const TerrainProps* props, TerrainPropId id, TerrainProp* prop) {
  if (any_null(props, prop)) {
    return TERRAIN_ERROR_NULL;
  }
  const Prop* const found = props->props.find(from_c(id));
  return found != nullptr ? write_sized(prop_to_c(*found), prop, prop->size)
                          : TerrainStatus{TERRAIN_ERROR_INVALID};
}

TerrainStatus terrain_props_in_box(const TerrainProps* props, TerrainVec3d min, TerrainVec3d max,
                                   size_t capacity, TerrainPropId* ids, size_t* count) {
  if (any_null(props, count) || (capacity != 0 && ids == nullptr)) {
    return TERRAIN_ERROR_NULL;
  }
  const Answer<std::size_t> found =
      props->props.in_box(from_c(min), from_c(max), {reinterpret_cast<PropId*>(ids), capacity});
  *count = found.value_or(0);
  return to_c(found.status());
}

TerrainStatus terrain_distance_to_prop(const TerrainProps* props, TerrainPropId id,
                                       TerrainVec3d sole, float radius, float height,
                                       TerrainGroundPoint* nearest) {
  if (any_null(props, nearest)) {
    return TERRAIN_ERROR_NULL;
  }
  const Answer<PropDistance> answer =
      props->props.distance_to_capsule(from_c(id), from_c(sole), radius, height);
  const PropDistance& found = answer.value_or_nan();
  const MaterialId material = answer ? props->props.find(from_c(id))->material : 0;
  *nearest = {to_c(found.point), found.distance,        0, to_c(found.normal),
              material,          to_c(answer.status()), {}};
  return nearest->status;
}

TerrainStatus terrain_rest_on_prop(const TerrainProps* props, TerrainPropId id, double x, double y,
                                   float radius, double* height, TerrainVec3* normal) {
  if (any_null(props, height)) {
    return TERRAIN_ERROR_NULL;
  }
  const Answer<PropRest> rest = props->props.rest_on(from_c(id), x, y, radius);
  *height = rest.value_or_nan().height;
  if (normal != nullptr) {
    *normal = to_c(rest.value_or_nan().normal);
  }
  return to_c(rest.status());
}
