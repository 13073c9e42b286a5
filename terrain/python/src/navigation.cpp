// Walkable ground, routes, flow fields and crowds.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include "batch.hpp"
#include "records.hpp"
#include "terrain/terrain.hpp"

namespace terrain::python {
namespace {

using namespace nb::literals;

/// Walkable ground that its world keeps repaired. Python keeps that world and the props alive.
class Ground {
 public:
  /// The caller holds the world's lock, so that no edit comes between the build and this.
  Ground(World& owner, WalkableGround built) : world(owner), walkable(std::move(built)) {
    world.keep_repaired(walkable);
  }
  Ground(const Ground&) = delete;
  Ground& operator=(const Ground&) = delete;
  ~Ground() {
    without_gil([&] { world.forget(walkable); });  // It waits for any repair.
  }

  Batch batch(const nb::dict& options, std::size_t grain = 512) const {
    return {&world, Needs::shapes, options, grain};
  }

  /// A search's memory is costly to make, so each is used again.
  RouteSearch borrow_search() {
    const std::lock_guard lock(searches_mutex_);
    if (searches_.empty()) {
      return value_of(RouteSearch::make(walkable));
    }
    RouteSearch search = std::move(searches_.back());
    searches_.pop_back();
    return search;
  }

  void give_back(RouteSearch search) {
    const std::lock_guard lock(searches_mutex_);
    searches_.push_back(std::move(search));
  }

  World& world;
  WalkableGround walkable;

 private:
  std::mutex searches_mutex_;
  std::vector<RouteSearch> searches_;
};

/// A flow field that is built when it is first used after each change of its ground.
class Flow {
 public:
  Flow(const Ground& owner, Value end, double max_cost)
      : ground(owner), goal(single<Vec3d>(end)), max_cost_(max_cost) {}

  /// The field, or why there is none. It lasts while the caller holds the world's lock.
  const Result<FlowField>& current() const {
    const std::lock_guard lock(mutex_);
    if (!field_ || revision_ != ground.walkable.revision()) {
      Result<FlowField> built = FlowField::build(ground.walkable, goal, max_cost_);
      if (!built && built.error().code != ErrorCode::invalid_argument) {
        throw Refusal{built.error()};
      }
      field_.emplace(std::move(built));
      revision_ = ground.walkable.revision();
    }
    return *field_;
  }

  const Ground& ground;
  const Vec3d goal;

 private:
  double max_cost_;
  mutable std::mutex mutex_;
  mutable std::optional<Result<FlowField>> field_;
  mutable std::uint64_t revision_ = 0;
};

struct Steering {
  Steering(const Ground& owner, CrowdSteering made) : ground(owner), steering(std::move(made)) {}

  const Ground& ground;
  CrowdSteering steering;
  std::mutex mutex;
};

std::unique_ptr<Ground> build_ground(World& world, Value kind, const PropSet* props,
                                     std::optional<double> water_level,
                                     std::optional<float> max_water_depth, Value material_costs,
                                     float max_drop) {
  const auto settings = single<CharacterSettings>(kind);
  const auto costs = Array<float>::from_list(material_costs);
  const NavigationOptions options = {.environment = {props_on(world, props), water_level},
                                     .max_water_depth = max_water_depth,
                                     .material_costs = costs.elements,
                                     .max_drop = max_drop};
  world.check(Needs::shapes);
  return world.read([&] {
    return std::make_unique<Ground>(
        world, value_of(WalkableGround::build(world.terrain, settings, options)));
  });
}

/// The routes' records, and all their waypoints.
nb::tuple find_routes(Ground& ground, Value from, Value to, Flag or_nearest,
                      const nb::dict& options) {
  std::vector<Waypoint> waypoints;
  std::mutex appending;
  const nb::object records =
      ground.batch(options, 2)
          .run({from, to}, [&](In<Vec3d> starts, In<Vec3d> goals, Out<RouteRecord> routes) {
            RouteSearch search = ground.borrow_search();
            for (std::size_t index = 0; index < routes.size(); ++index) {
              const Route route =
                  search.find(starts[index], goals[index], {.or_nearest = or_nearest});
              const std::lock_guard lock(appending);
              routes[index] = {route.length,           route.cost,   waypoints.size(),
                               route.waypoints.size(), route.status, route.at_fault};
              waypoints.insert(waypoints.end(), route.waypoints.begin(), route.waypoints.end());
            }
            ground.give_back(std::move(search));
          });
  return nb::make_tuple(records, copy_to_array(waypoints));
}

nb::object follow(const Ground& ground, Value route, Value characters, Value progress, float speed,
                  double dt, const nb::dict& options) {
  const auto waypoints = Array<Waypoint>::from(route);
  return ground.batch(options).run(
      {characters, progress}, [&](In<CharacterState> states, In<std::uint64_t> before,
                                  Out<Vec3> velocities, Out<std::uint64_t> after) {
        for (std::size_t index = 0; index < after.size(); ++index) {
          std::size_t next = std::min<std::size_t>(before[index], waypoints.elements.size());
          velocities[index] =
              follow_route(ground.walkable, waypoints.elements, next, states[index], speed, dt)
                  .velocity;
          after[index] = next;
        }
      });
}

void bind_ground(nb::module_& module) {
  nb::class_<Ground> ground(module, "Ground");
  ground.def_static("build", build_ground, "world"_a, "settings"_a, "props"_a.none(),
                    "water_level"_a.none(), "max_water_depth"_a.none(), "material_costs"_a,
                    "max_drop"_a, nb::keep_alive<0, 1>(), nb::keep_alive<0, 3>());
  ground.def("routes", find_routes).def("follow", follow);
  ground.def("revision", [](const Ground& self) {
    return self.world.read([&] { return self.walkable.revision(); });
  });
  ground.def("standing_places", [](const Ground& self, Value positions, const nb::dict& options) {
    return self.batch(options).each_value({positions}, [&](const Vec3d& position) {
      return standing_place(self.walkable, position);
    });
  });
  ground.def("nearest_standing_places",
             [](const Ground& self, Value positions, double max_distance, const nb::dict& options) {
               return self.batch(options, 32).each_value({positions}, [&](const Vec3d& position) {
                 return nearest_standing_place(self.walkable, position, max_distance);
               });
             });
  ground.def("is_open", [](const Ground& self, Value positions, const nb::dict& options) {
    return self.batch(options).each({positions}, [&](const Vec3d& position) {
      return is_open_ground(self.walkable, position);
    });
  });
  ground.def("check_straight_ways", [](const Ground& self, Value starts, Value goals,
                                       const nb::dict& options) {
    return self.batch(options).each({starts, goals}, [&](const Vec3d& from, const Vec3d& to) {
      return check_straight_way(self.walkable, from, to);
    });
  });
  ground.def(
      "check_reach", [](const Ground& self, Value starts, Value goals, const nb::dict& options) {
        return self.batch(options).each({starts, goals}, [&](const Vec3d& from, const Vec3d& to) {
          return check_reach(self.walkable, from, to);
        });
      });
}

void bind_flow(nb::module_& module) {
  nb::class_<Flow> flow(module, "Flow");
  flow.def(nb::init<const Ground&, Value, double>(), nb::keep_alive<1, 2>());
  flow.def("steps_at", [](const Flow& self, Value positions, const nb::dict& options) {
    return self.ground.batch(options).run(
        {positions}, [&](In<Vec3d> at, Out<Answer<FlowStep>> steps) {
          const Result<FlowField>& field = self.current();
          if (!field) {
            throw Refusal{field.error()};
          }
          for (std::size_t index = 0; index < steps.size(); ++index) {
            steps[index] = field->step_at(at[index]);
          }
        });
  });
}

/// An array that a step changes where it is.
template <class T>
Array<T> in_place(Value given) {
  auto array = Array<T>::from(given);
  if (!array.object.is(given) || !nb::cast<bool>(given.attr("flags").attr("writeable"))) {
    refuse(
        "a crowd's states and members must be writable arrays without gaps, of their own dtypes");
  }
  return array;
}

void take_orders(std::span<MemberRecord> records, const Ground& ground,
                 const std::vector<const Flow*>& flows) {
  for (MemberRecord& record : records) {
    const std::int32_t field = record.field;
    if (field >= std::ssize(flows) || (field >= 0 && &flows[field]->ground != &ground)) {
      refuse("a member's field must be the index of one of the crowd's fields, on its own ground");
    }
    const bool has_goal = !std::all_of(record.goal.data(), record.goal.data() + 3,
                                       [](double value) { return std::isnan(value); });
    record.member.goal = has_goal ? std::optional(record.goal) : std::nullopt;
    record.member.field = nullptr;
    if (field >= 0) {
      if (const Result<FlowField>& flow = flows[field]->current()) {
        record.member.field = &*flow;
      } else {
        // The goal has been built over. The member finds that out, and reports it.
        record.member.goal = flows[field]->goal;
      }
    }
  }
}

/// Runs `advance(states, members)` on a crowd's arrays, and returns the count of lost members.
template <class Advance>
std::size_t run_crowd(Steering& crowd, Value given_states, Value given_members,
                      const std::vector<const Flow*>& flows, const Advance& advance) {
  const auto states = in_place<CharacterState>(given_states);
  const auto members = in_place<MemberRecord>(given_members);
  return crowd.ground.world.read([&] {
    const std::lock_guard lock(crowd.mutex);
    take_orders(members.elements, crowd.ground, flows);
    return value_of(advance(states.elements, strided(members.elements, &MemberRecord::member)));
  });
}

void bind_crowd(nb::module_& module) {
  nb::class_<Steering> crowd(module, "Steering");
  crowd.def_static(
      "make",
      [](const Ground& ground, std::size_t capacity, float spacing, float patience,
         std::uint32_t routes_per_step) {
        return ground.world.read([&] {
          return std::make_unique<Steering>(
              ground, value_of(CrowdSteering::make(ground.walkable, capacity,
                                                   {spacing, patience, routes_per_step})));
        });
      },
      nb::keep_alive<0, 1>());
  crowd.def("step", [](Steering& self, Value states, Value members,
                       const std::vector<const Flow*>& flows, double dt) {
    return run_crowd(self, states, members, flows, [&](auto bodies, auto orders) {
      return self.steering.step(bodies, orders, dt);
    });
  });
  crowd.def("steer", [](Steering& self, Value states, Value members,
                        const std::vector<const Flow*>& flows, double dt) {
    std::vector<Vec3> velocities;
    run_crowd(self, states, members, flows, [&](auto bodies, auto orders) {
      std::vector<CharacterInput> inputs(bodies.size());
      const BatchResult result = self.steering.steer(bodies, orders, inputs, dt);
      for (const CharacterInput& input : inputs) {
        velocities.push_back(input.velocity);
      }
      return result;
    });
    return copy_to_array(velocities);
  });
  // An unpickled ground counts its revisions anew. Members that were behind must stay so.
  module.def("renumber_revisions", [](Value members, std::uint64_t old, std::uint64_t current) {
    for (MemberRecord& record : in_place<MemberRecord>(members).elements) {
      record.member.memory.revision += current - old;
    }
  });
}

}  // namespace

void bind_navigation(nb::module_& module) {
  bind_ground(module);
  bind_flow(module);
  bind_crowd(module);
}

}  // namespace terrain::python
