#include "terrain/posing.hpp"

#include "c_api/arrays.hpp"
#include "c_api/sized_structs.hpp"

using namespace terrain;
using namespace terrain::detail;

namespace {

constexpr TerrainFootOptions default_foot_options = {
    0, FootOptions{}.max_rise, FootOptions{}.max_drop, FootOptions{}.max_tilt};
constexpr TerrainPoseOptions default_pose_options = {0, PoseOptions{}.wheel_radius,
                                                     PoseOptions{}.suspension, nullptr};

TerrainFoothold foothold_to_c(const Foothold& foot) {
  return {to_c(foot.target), foot.triangle,     to_c(foot.normal),
          foot.material,     to_c(foot.status), {}};
}

}  // namespace

TerrainStatus terrain_init_foot_options(TerrainFootOptions* options, size_t size) {
  return write_sized(default_foot_options, options, size);
}

TerrainStatus terrain_place_feet(const TerrainMap* map, TerrainVec3d position, size_t count,
                                 const TerrainVec3d* soles, const TerrainFootOptions* options,
                                 TerrainFoothold* footholds, float* pelvis_drop) {
  if (any_null(map, pelvis_drop) || (count != 0 && any_null(soles, footholds))) {
    return TERRAIN_ERROR_NULL;
  }
  TerrainFootOptions reach = default_foot_options;
  if (!read_sized(options, reach)) {
    return TERRAIN_ERROR_STRUCT_SIZE;
  }
  const Answer<float> drop = place_feet(
      map->terrain, from_c(position), {soles, count, sizeof *soles},
      {footholds, count, sizeof *footholds}, {reach.max_rise, reach.max_drop, reach.max_tilt});
  if (drop) {
    convert_in_place<Foothold>(footholds, count, sizeof *footholds, foothold_to_c);
  }
  return deliver(drop, *pelvis_drop);
}

TerrainStatus terrain_init_pose_options(TerrainPoseOptions* options, size_t size) {
  return write_sized(default_pose_options, options, size);
}

TerrainStatus terrain_resting_pose(const TerrainMap* map, double x, double y, TerrainVec3d heading,
                                   size_t count, const TerrainVec3* contacts,
                                   const TerrainPoseOptions* options, TerrainRestingPose* pose) {
  if (any_null(map, contacts, pose)) {
    return TERRAIN_ERROR_NULL;
  }
  TerrainPoseOptions wheels = default_pose_options;
  if (!read_sized(options, wheels)) {
    return TERRAIN_ERROR_STRUCT_SIZE;
  }
  const Strided<float> gaps(wheels.gaps, wheels.gaps == nullptr ? 0 : count, sizeof(float));
  const Answer<RestingPose> rest =
      resting_pose(map->terrain, x, y, from_c(heading), {contacts, count, sizeof *contacts},
                   {wheels.wheel_radius, wheels.suspension, gaps});
  const RestingPose& found = rest.value_or_nan();
  *pose = {to_c(found.position), to_c(found.tilt), to_c(found.normal), to_c(rest.status()), {}};
  return pose->status;
}
