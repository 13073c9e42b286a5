#include "c_api/navigation.hpp"

#include "c_api/character.hpp"
#include "c_api/errors.hpp"
#include "c_api/props.hpp"

using namespace terrain;
using namespace terrain::detail;

namespace {

// Waypoints are read in place.
static_assert(sizeof(TerrainWaypoint) == sizeof(Waypoint) &&
              offsetof(TerrainWaypoint, is_drop) == offsetof(Waypoint, is_drop) &&
              same_number(TERRAIN_START, RouteEnd::start) &&
              same_number(TERRAIN_GOAL, RouteEnd::goal));

constexpr TerrainNavigationOptions default_navigation_options = {
    0, std::numeric_limits<float>::infinity(), nullptr, nullptr, 0, 0};

template <class T>
T initialised(const std::optional<T>& value, const char* name) {
  if (!value) {
    throw CallError{TERRAIN_ERROR_STRUCT_SIZE,
                    std::string(name) + ": " + terrain_status_message(TERRAIN_ERROR_STRUCT_SIZE)};
  }
  return *value;
}

Extent extent_of(const TerrainExtent& extent) { return std::bit_cast<Extent>(extent); }

TerrainStatus deliver_place(const Answer<Vec3d>& answer, TerrainVec3d& place) {
  place = to_c(answer.value_or_nan());
  return to_c(answer.status());
}

TerrainStatus deliver_route(const Route& found, TerrainRoute& route) {
  route = {reinterpret_cast<const TerrainWaypoint*>(found.waypoints.data()),
           found.waypoints.size(),
           found.length,
           found.cost,
           static_cast<std::int32_t>(found.at_fault),
           {}};
  return found.status == Status::out_of_memory ? TerrainStatus{TERRAIN_ERROR_OUT_OF_MEMORY}
                                               : TerrainStatus{to_c(found.status)};
}

}  // namespace

TerrainStatus terrain_init_navigation_options(TerrainNavigationOptions* options, size_t size) {
  return write_sized(default_navigation_options, options, size);
}

TerrainStatus terrain_build_walkable_ground(const TerrainMap* map,
                                            const TerrainCharacterSettings* settings,
                                            const TerrainNavigationOptions* options,
                                            TerrainWalkableGround** ground, TerrainError* error) {
  return report_handle(ground, error, [&] {
    const TerrainNavigationOptions given = sized(options, default_navigation_options, "options");
    return value_of(WalkableGround::build(
        terrain_of(map), initialised(read_settings(settings), "settings"),
        {initialised(read_environment(given.environment), "environment"), given.max_water_depth,
         span_of<float>(given.material_costs, given.material_count, "material_costs"),
         given.max_drop}));
  });
}

void terrain_destroy_walkable_ground(TerrainWalkableGround* ground) { delete ground; }

TerrainStatus terrain_repair_after_edit(TerrainWalkableGround* ground,
                                        const TerrainDirtyRegion* edit, TerrainError* error) {
  return report(error, [&] {
    value_of(required(ground, "ground")
                 ->ground.repair(DirtyRegion{from_c(required(edit, "edit")->cells), {}}));
  });
}

TerrainStatus terrain_repair_after_prop(TerrainWalkableGround* ground,
                                        const TerrainPropChange* change, TerrainError* error) {
  return report(error, [&] {
    const auto& [id, before, after] = *required(change, "change");
    value_of(required(ground, "ground")
                 ->ground.repair(PropChange{from_c(id), extent_of(before), extent_of(after)}));
  });
}

TerrainStatus terrain_repair_after_tiles(TerrainWalkableGround* ground,
                                         const TerrainTileIndex* tiles, size_t count,
                                         TerrainError* error) {
  return report(error, [&] {
    value_of(required(ground, "ground")->ground.repair(span_of<TileIndex>(tiles, count, "tiles")));
  });
}

TerrainStatus terrain_describe_walkable_ground(const TerrainWalkableGround* ground,
                                               uint64_t* revision, size_t* memory_bytes) {
  if (ground == nullptr) {
    return TERRAIN_ERROR_NULL;
  }
  if (revision != nullptr) {
    *revision = ground->ground.revision();
  }
  if (memory_bytes != nullptr) {
    *memory_bytes = ground->ground.memory_bytes();
  }
  return TERRAIN_OK;
}

TerrainStatus terrain_standing_place(const TerrainWalkableGround* ground, TerrainVec3d position,
                                     TerrainVec3d* place) {
  if (any_null(ground, place)) {
    return TERRAIN_ERROR_NULL;
  }
  return deliver_place(standing_place(ground->ground, position_of(position)), *place);
}

TerrainStatus terrain_nearest_standing_place(const TerrainWalkableGround* ground,
                                             TerrainVec3d position, double max_distance,
                                             TerrainVec3d* place) {
  if (any_null(ground, place)) {
    return TERRAIN_ERROR_NULL;
  }
  return deliver_place(nearest_standing_place(ground->ground, position_of(position), max_distance),
                       *place);
}

TerrainStatus terrain_is_open_ground(const TerrainWalkableGround* ground, TerrainVec3d position,
                                     bool* is_open) {
  if (any_null(ground, is_open)) {
    return TERRAIN_ERROR_NULL;
  }
  *is_open = is_open_ground(ground->ground, position_of(position));
  return TERRAIN_OK;
}

TerrainStatus terrain_check_straight_way(const TerrainWalkableGround* ground, TerrainVec3d from,
                                         TerrainVec3d to) {
  if (ground == nullptr) {
    return TERRAIN_ERROR_NULL;
  }
  return to_c(check_straight_way(ground->ground, position_of(from), position_of(to)));
}

TerrainStatus terrain_check_reach(const TerrainWalkableGround* ground, TerrainVec3d from,
                                  TerrainVec3d to) {
  if (ground == nullptr) {
    return TERRAIN_ERROR_NULL;
  }
  return to_c(check_reach(ground->ground, position_of(from), position_of(to)));
}

TerrainStatus terrain_create_route_search(const TerrainWalkableGround* ground,
                                          TerrainRouteSearch** search, TerrainError* error) {
  return report_handle(search, error, [&] {
    return value_of(RouteSearch::make(required(ground, "ground")->ground));
  });
}

void terrain_destroy_route_search(TerrainRouteSearch* search) { delete search; }

TerrainStatus terrain_find_route(TerrainRouteSearch* search, TerrainVec3d start, TerrainVec3d goal,
                                 bool or_nearest, size_t budget, TerrainRoute* route) {
  if (any_null(search, route)) {
    return TERRAIN_ERROR_NULL;
  }
  return deliver_route(
      search->search.find(position_of(start), position_of(goal), {or_nearest, budget}), *route);
}

TerrainStatus terrain_resume_route(TerrainRouteSearch* search, TerrainRoute* route) {
  if (any_null(search, route)) {
    return TERRAIN_ERROR_NULL;
  }
  return deliver_route(search->search.resume(), *route);
}

TerrainStatus terrain_follow_route(const TerrainWalkableGround* ground,
                                   const TerrainWaypoint* waypoints, size_t count, size_t* next,
                                   const TerrainCharacterState* state, float speed, double dt,
                                   TerrainVec3* velocity) {
  if (any_null(ground, next, state, velocity) || (count != 0 && waypoints == nullptr)) {
    return TERRAIN_ERROR_NULL;
  }
  *velocity =
      to_c(follow_route(ground->ground, {reinterpret_cast<const Waypoint*>(waypoints), count},
                        *next, state_from_c(*state), speed, dt)
               .velocity);
  return TERRAIN_OK;
}

TerrainStatus terrain_build_flow_field(const TerrainWalkableGround* ground, TerrainVec3d goal,
                                       double max_cost, TerrainFlowField** field,
                                       TerrainError* error) {
  return report_handle(field, error, [&] {
    return value_of(
        FlowField::build(required(ground, "ground")->ground, position_of(goal), max_cost));
  });
}

void terrain_destroy_flow_field(TerrainFlowField* field) { delete field; }

TerrainStatus terrain_flow_step_at(const TerrainFlowField* field, TerrainVec3d position,
                                   TerrainFlowStep* step) {
  if (any_null(field, step)) {
    return TERRAIN_ERROR_NULL;
  }
  const Answer<FlowStep> answer = field->field.step_at(position_of(position));
  const auto& [direction, target, cost] = answer.value_or_nan();
  *step = {{to_c(target.position), target.is_drop, {}}, cost, to_c(direction), 0};
  return to_c(answer.status());
}
