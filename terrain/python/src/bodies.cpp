// Props, characters and balls.
#include <nanobind/stl/optional.h>

#include <limits>

#include "batch.hpp"
#include "terrain/terrain.hpp"

namespace terrain::python {
namespace {

using namespace nb::literals;

/// Refuses the whole of a change for one bad prop, before any of it is made.
void check_props(UpAxis up, std::span<const Prop> props) {
  Props trial(up);
  for (const Prop& prop : props) {
    value_of(trial.remove(value_of(trial.add(prop)).id));
  }
}

std::vector<Prop> find_props(const PropSet& set, std::span<const PropId> ids) {
  std::vector<Prop> found;
  for (const PropId id : ids) {
    const Prop* const prop = set.props.find(id);
    if (prop == nullptr) {
      refuse("an id names no prop: it has been removed, or is from another set");
    }
    found.push_back(*prop);
  }
  return found;
}

PropId add_prop(PropSet& set, const Prop& prop) {
  const PropChange change = value_of(set.props.add(prop));
  if (!set.removed.empty() && set.removed.back().index == change.id.index) {
    set.removed.pop_back();
  }
  set.world.repair(set.props, change);
  return change.id;
}

void remove_prop(PropSet& set, PropId id) {
  set.world.repair(set.props, value_of(set.props.remove(id)));
  set.removed.push_back(id);
}

nb::object add_props(PropSet& set, Value given) {
  const auto props = Array<Prop>::from(given);
  return copy_to_array(set.world.change([&] {
    check_props(set.props.up(), props.elements);
    if (set.props.size() + props.elements.size() > Props::most_props) {
      refuse("a set holds at most " + std::to_string(Props::most_props) + " props");
    }
    std::vector<PropId> ids;
    for (const Prop& prop : props.elements) {
      ids.push_back(add_prop(set, prop));
    }
    return ids;
  }));
}

void replace_props(PropSet& set, Value given_ids, Value given_props) {
  const auto ids = Array<PropId>::from(given_ids);
  const auto props = Array<Prop>::from(given_props);
  if (ids.elements.size() != props.elements.size()) {
    refuse("there must be a prop for each id");
  }
  set.world.change([&] {
    find_props(set, ids.elements);
    check_props(set.props.up(), props.elements);
    for (std::size_t index = 0; index < ids.elements.size(); ++index) {
      set.world.repair(set.props,
                       value_of(set.props.replace(ids.elements[index], props.elements[index])));
    }
  });
}

std::vector<PropId> props_in_box(const PropSet& set, const Vec3d& min, const Vec3d& max) {
  const Answer<std::size_t> count = set.props.in_box(min, max, {});
  if (!count) {
    refuse("the box has a NaN, or is inside out");
  }
  std::vector<PropId> ids(*count);
  static_cast<void>(set.props.in_box(min, max, ids));
  return ids;
}

nb::tuple props_state(const PropSet& set) {
  std::vector<PropId> ids;
  std::vector<Prop> props;
  std::vector<PropId> removed;
  set.world.read([&] {
    const Vec3d far = Vec3d::Constant(std::numeric_limits<double>::infinity());
    ids = props_in_box(set, -far, far);
    props = find_props(set, ids);
    removed = set.removed;
  });
  return nb::make_tuple(copy_to_array(ids), copy_to_array(props), copy_to_array(removed));
}

/// Fills a new set with stand-ins that have these ids: one for each index, in their order. An index
/// gets its next generation each time that it is vacated.
void reserve_ids(PropSet& set, Value given) {
  const auto ids = Array<PropId>::from(given);
  const Prop stand_in = Prop::sphere(Vec3d::Zero(), 1);
  set.world.change([&] {
    for (const PropId wanted : ids.elements) {
      for (PropId id = add_prop(set, stand_in); id.generation < wanted.generation;) {
        remove_prop(set, id);
        id = add_prop(set, stand_in);
      }
    }
  });
}

void bind_props(nb::module_& module) {
  nb::class_<PropSet> props(module, "PropSet");
  props.def(nb::init<World&>(), nb::keep_alive<1, 2>())
      .def("add", add_props)
      .def("replace", replace_props)
      .def("state", props_state)
      .def("reserve_ids", reserve_ids);
  props.def("size",
            [](const PropSet& self) { return self.world.read([&] { return self.props.size(); }); });
  props.def("remove", [](PropSet& self, Value given) {
    const auto ids = Array<PropId>::from(given);
    self.world.change([&] {
      find_props(self, ids.elements);
      for (const PropId id : ids.elements) {
        if (self.props.find(id) != nullptr) {  // It may be listed twice.
          remove_prop(self, id);
        }
      }
    });
  });
  props.def("find", [](const PropSet& self, Value given) {
    const auto ids = Array<PropId>::from(given);
    return copy_to_array(self.world.read([&] { return find_props(self, ids.elements); }));
  });
  props.def("in_box", [](const PropSet& self, Value low, Value high) {
    const auto min = single<Vec3d>(low);
    const auto max = single<Vec3d>(high);
    return copy_to_array(self.world.read([&] { return props_in_box(self, min, max); }));
  });
  props.def("distances_to_points", [](const PropSet& self, Value ids, Value points,
                                      const nb::dict& options) {
    return shape_batch(self.world, options).each({ids, points}, [&](PropId id, const Vec3d& point) {
      return self.props.distance_to_point(id, point);
    });
  });
  props.def("distances_to_capsules", [](const PropSet& self, Value ids, Value soles, float radius,
                                        float height, const nb::dict& options) {
    return shape_batch(self.world, options).each({ids, soles}, [&](PropId id, const Vec3d& sole) {
      return self.props.distance_to_capsule(id, sole, radius, height);
    });
  });
  props.def("rests_on", [](const PropSet& self, Value ids, Value xs, Value ys, float radius,
                           const nb::dict& options) {
    return shape_batch(self.world, options).each({ids, xs, ys}, [&](PropId id, double x, double y) {
      return self.props.rest_on(id, x, y, radius);
    });
  });
}

void refuse_if_any(std::string_view cause) {
  if (!cause.empty()) {
    refuse(cause);
  }
}

/// The library steps states in place, so they are copied to the output first, unless they are it.
/// Callers step none before that, so that a refusal leaves the output as it was.
template <class State>
void copy_states(In<State> from, Out<State> to) {
  for (std::size_t index = 0; index < to.size() && &from[0] != &to[0]; ++index) {
    to[index] = from[index];
  }
}

/// Few enough states to stay in the cache between their copy and their step.
constexpr std::size_t state_block = 256;

nb::object place_characters(const World& world, Value xs, Value ys, Value kind,
                            const PropSet* props, std::optional<double> water_level,
                            const nb::dict& options) {
  const auto settings = single<CharacterSettings>(kind);
  const Environment environment = {props_on(world, props), water_level};
  world.check(Needs::shapes);
  world.read([&] { refuse_if_any(why_invalid(world.terrain, settings, {}, {}, 0, environment)); });
  return shape_batch(world, options).each({xs, ys}, [&](double x, double y) {
    const auto placed = place_character(world.terrain, settings, x, y, environment);
    CharacterState state = placed.value_or_nan();
    state.status = placed.status();
    return state;
  });
}

nb::object step_characters(const World& world, Value states, Value velocity, Value jump,
                           Value impulse, double dt, Value kind, Value given_planes,
                           const PropSet* props, std::optional<double> water_level,
                           const nb::dict& options) {
  const auto settings = single<CharacterSettings>(kind);
  const auto planes = Array<ContactPlane>::from_list(given_planes);
  const Environment environment = {props_on(world, props), water_level};
  return shape_batch(world, options)
      .run({states, velocity, jump, impulse},
           [&](In<CharacterState> before, In<Vec3> velocities, In<bool> jumps, In<Vec3> impulses,
               Out<CharacterState> after) {
             std::vector<CharacterInput> inputs(std::min(after.size(), state_block));
             value_of(move_characters(world.terrain, settings, Out<CharacterState>(),
                                      std::span(inputs).first(0), dt, environment));
             for_each_block(after.size(), state_block, [&](std::size_t first, std::size_t count) {
               for (std::size_t index = 0; index < count; ++index) {
                 const std::size_t at = first + index;
                 inputs[index] = {velocities[at], jumps[at], impulses[at], planes.elements};
               }
               const Out<CharacterState> block = part_of(after, first, count);
               copy_states(part_of(before, first, count), block);
               value_of(move_characters(world.terrain, settings, block,
                                        std::span(inputs).first(count), dt, environment));
             });
           });
}

nb::object step_balls(const World& world, Value states, double dt, Value kind, const PropSet* set,
                      const nb::dict& options) {
  const auto settings = single<BallSettings>(kind);
  const Props* const props = props_on(world, set);
  return shape_batch(world, options).run({states}, [&](In<BallState> before, Out<BallState> after) {
    value_of(move_balls(world.terrain, settings, Out<BallState>(), dt, props));
    copy_states(before, after);
    return move_balls(world.terrain, settings, after, dt, props);
  });
}

}  // namespace

void bind_bodies(nb::module_& module, nb::class_<World>& world) {
  bind_props(module);
  world.def("place_characters", place_characters, "xs"_a, "ys"_a, "settings"_a, "props"_a.none(),
            "water_level"_a.none(), "options"_a);
  world.def("move_characters", step_characters, "states"_a, "velocity"_a, "jump"_a, "impulse"_a,
            "dt"_a, "settings"_a, "planes"_a, "props"_a.none(), "water_level"_a.none(),
            "options"_a);
  world.def("move_balls", step_balls, "states"_a, "dt"_a, "settings"_a, "props"_a.none(),
            "options"_a);
  module.def("characters_to_bytes", [](Value states) {
    return Batch{nullptr, Needs::heights, nb::dict()}.each(
        {states}, [](const CharacterState& state) { return to_bytes(state); });
  });
  module.def("characters_from_bytes", [](Value rows) {
    return Batch{nullptr, Needs::heights, nb::dict()}.each({rows}, [](const CharacterBytes& bytes) {
      const Answer<CharacterState> state = character_from_bytes(bytes);
      if (!state) {
        refuse("these are not the bytes of a character");
      }
      return *state;
    });
  });
}

}  // namespace terrain::python
