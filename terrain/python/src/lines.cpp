// Queries along lines: casts, arcs, sight and viewsheds.
#include "batch.hpp"
#include "terrain/terrain.hpp"

namespace terrain::python {
namespace {

using namespace nb::literals;

template <class Scalar>
using WorldHitIn = WorldHit;

/// Runs a cast on the ground alone or with props. `cast` takes those, and then the views.
template <std::size_t count, class Cast>
nb::object run_cast(const World& world, const PropSet* set, std::initializer_list<Value> inputs,
                    const nb::dict& options, const Cast& cast) {
  const Batch batch = shape_batch(world, options);
  const auto against = [&]<template <class> class HitIn>(const auto&... scene) {
    if constexpr (count == 2) {
      return batch.run_in_their_precision(
          inputs, [&]<class S>(In<Vector3<S>> a, In<Vector3<S>> b, Out<Answer<HitIn<S>>> hits) {
            return cast(a, b, hits, scene...);
          });
    } else {
      return batch.run_in_their_precision(
          inputs,
          [&]<class S>(In<Vector3<S>> a, In<Vector3<S>> b, In<Vector3<S>> c,
                       Out<Answer<HitIn<S>>> hits) { return cast(a, b, c, hits, scene...); });
    }
  };
  const Props* const props = props_on(world, set);
  return props == nullptr ? against.template operator()<Hit>(world.terrain)
                          : against.template operator()<WorldHitIn>(world.terrain, *props);
}

/// Has `look` write its sights over the bools that the caller gets, and then converts them.
template <class Look>
BatchResult as_bools(Out<bool> clear, Statuses statuses, const Look& look) {
  static_assert(sizeof(Sight) == sizeof(bool));
  const Out<Sight> sights(clear.empty() ? nullptr : &clear[0], clear.size(), clear.stride());
  const BatchResult result = look(sights);
  for (std::size_t index = 0; result && index < sights.size(); ++index) {
    const Sight sight = sights[index];
    statuses.set(index, sight.status);
    clear[index] = sight.is_clear();
  }
  return result;
}

void bind_casts(nb::class_<World>& world) {
  world.def(
      "raycasts",
      [](const World& self, Value origins, Value deltas, const PropSet* props, Flag underground,
         const nb::dict& options) {
        return run_cast<2>(self, props, {origins, deltas}, options,
                           [&](auto from, auto delta, auto hits, const auto&... scene) {
                             return raycasts(scene..., from, delta, hits, {underground});
                           });
      },
      "origins"_a, "deltas"_a, "props"_a.none(), "underground"_a, "options"_a);
  world.def(
      "cast_spheres",
      [](const World& self, Value centres, float radius, Value deltas, const PropSet* props,
         Flag underground, const nb::dict& options) {
        return run_cast<2>(self, props, {centres, deltas}, options,
                           [&](auto centre, auto delta, auto hits, const auto&... scene) {
                             return cast_spheres(scene..., centre, radius, delta, hits,
                                                 {underground});
                           });
      },
      "centres"_a, "radius"_a, "deltas"_a, "props"_a.none(), "underground"_a, "options"_a);
  world.def(
      "cast_capsules",
      [](const World& self, Value as, Value bs, float radius, Value deltas, const PropSet* props,
         Flag underground, const nb::dict& options) {
        return run_cast<3>(self, props, {as, bs, deltas}, options,
                           [&](auto a, auto b, auto delta, auto hits, const auto&... scene) {
                             return cast_capsules(scene..., a, b, radius, delta, hits,
                                                  {underground});
                           });
      },
      "a"_a, "b"_a, "radius"_a, "deltas"_a, "props"_a.none(), "underground"_a, "options"_a);
  world.def(
      "lines_of_sight",
      [](const World& self, Value eyes, Value targets, const PropSet* set, Flag underground,
         const nb::dict& options) {
        const Props* const props = props_on(self, set);
        return shape_batch(self, options)
            .run_in_their_precision({eyes, targets}, [&]<class S>(
                                                         In<Vector3<S>> from, In<Vector3<S>> to,
                                                         Out<bool> clear, Statuses statuses) {
              return as_bools(clear, statuses, [&](Out<Sight> sights) {
                return props == nullptr
                           ? lines_of_sight(self.terrain, from, to, sights, {underground})
                           : lines_of_sight(self.terrain, *props, from, to, sights, {underground});
              });
            });
      },
      "eyes"_a, "targets"_a, "props"_a.none(), "underground"_a, "options"_a);
  world.def("cast_arcs", [](const World& self, Value origins, Value velocities, double duration,
                            double gravity, float radius, Flag underground,
                            const nb::dict& options) {
    return shape_batch(self, options)
        .run_in_their_precision(
            {origins, velocities},
            [&]<class S>(In<Vector3<S>> from, In<Vector3<S>> velocity, Out<Answer<Hit<S>>> hits) {
              return cast_arcs(self.terrain, from, velocity, duration, hits,
                               {gravity, radius, underground});
            });
  });
  world.def(
      "launches_to", [](const World& self, Value origins, Value targets, double speed,
                        double gravity, float radius, Flag underground, const nb::dict& options) {
        return shape_batch(self, options)
            .each({origins, targets}, [&](const Vec3d& from, const Vec3d& to) {
              return launches_to(self.terrain, from, to, speed, {gravity, radius, underground});
            });
      });
}

void check_view(const ViewResult& result) {
  if (!result) {
    refuse(result.error().message);
  }
}

/// The part of a window that an observer may see. It is never empty, which would mean the whole
/// map.
GridRect part_in_view(const Terrain& terrain, const Observer& observer, const GridRect& window) {
  const GridRect seen = samples_in_view(terrain, observer);
  const auto [column, end_column] = std::pair(
      std::clamp(seen.column, window.column, window.column + window.columns - 1),
      std::clamp(seen.column + seen.columns, window.column, window.column + window.columns));
  const auto [row, end_row] =
      std::pair(std::clamp(seen.row, window.row, window.row + window.rows - 1),
                std::clamp(seen.row + seen.rows, window.row, window.row + window.rows));
  return {column, row, std::max(end_column - column, 1), std::max(end_row - row, 1)};
}

/// What any observer sees, and each one's status. Each is drawn apart, so that threads wait only to
/// merge.
nb::object merged_viewsheds(const World& world, Value x, Value y, Value eye, Value radius,
                            const ViewOptions& view, const nb::dict& options) {
  // They merge by their bits.
  static_assert(visibility::hidden == 0 && visibility::visible == 0xFF);
  const auto merged = Array<std::uint8_t>::empty({view.window.rows, view.window.columns});
  std::ranges::fill(merged.elements, visibility::hidden);
  std::mutex merging;
  const nb::object statuses = Batch{&world, Needs::slopes, options, 1}.run(
      {x, y, eye, radius},
      [&](In<double> xs, In<double> ys, In<double> eyes, In<double> radii, Out<Status> why) {
        std::vector<std::uint8_t> mask;
        const auto draw = [&](const Observer& observer, Out<Status> status) {
          ViewOptions own = view;
          const GridRect& part = own.window = part_in_view(world.terrain, observer, view.window);
          mask.resize(static_cast<std::size_t>(part.columns) * part.rows);
          value_of(viewsheds(world.terrain, {&observer, status.size(), 0}, mask, own, status));
          return part;
        };
        if (why.empty()) {
          draw({.radius = 0}, why);  // It checks the settings.
        }
        for (std::size_t index = 0; index < why.size(); ++index) {
          const GridRect part =
              draw({xs[index], ys[index], eyes[index], radii[index]}, part_of(why, index, 1));
          const std::lock_guard lock(merging);
          for (std::ptrdiff_t row = 0; row < part.rows; ++row) {
            const std::uint8_t* const from = &mask[row * part.columns];
            std::uint8_t* const to =
                &merged.elements[(part.row - view.window.row + row) * view.window.columns +
                                 part.column - view.window.column];
            std::transform(from, from + part.columns, to, to,
                           [](std::uint8_t one, std::uint8_t other) { return one | other; });
          }
        }
      });
  return nb::make_tuple(merged.object, statuses);
}

void bind_visibility(nb::class_<World>& world) {
  world.def("planet_curvature", [](const World& self) { return planet_curvature(self.placement); });
  world.def("refracted_curvature", [](const World& self, double refraction) {
    return planet_curvature(self.placement, refraction);
  });
  world.def("curved_lines_of_sight", [](const World& self, Value eyes, Value targets,
                                        double curvature, const nb::dict& options) {
    return Batch{&self, Needs::slopes, options}.run(
        {eyes, targets}, [&](In<Vec3d> from, In<Vec3d> to, Out<bool> clear, Statuses statuses) {
          return as_bools(clear, statuses, [&](Out<Sight> sights) {
            return curved_lines_of_sight(self.terrain, from, to, curvature, sights);
          });
        });
  });
  world.def("sight_clearances", [](const World& self, Value eyes, Value targets, double curvature,
                                   const nb::dict& options) {
    return Batch{&self, Needs::slopes, options, 32}.each_value(
        {eyes, targets}, [&](const Vec3d& from, const Vec3d& to) {
          return sight_clearance(self.terrain, from, to, curvature);
        });
  });
  world.def("ground_along",
            [](const World& self, Value starts, Value ends, const nb::dict& options) {
              return Batch{&self, Needs::heights, options, 32}.each(
                  {starts, ends}, [&](const Vec3d& from, const Vec3d& to) {
                    return ground_along(self.terrain, from, to);
                  });
            });
  world.def("viewshed", [](const World& self, double x, double y, double eye, double radius,
                           double target, double curvature, Value window) {
    const ViewOptions view = {target, curvature, single<GridRect>(window)};
    const auto mask = Array<std::uint8_t>::empty({view.window.rows, view.window.columns});
    self.check(Needs::slopes);
    self.read([&] {
      check_view(viewshed(self.terrain, {x, y, eye, radius}, mask.elements, view));
    });
    return mask.object;
  });
  world.def("viewsheds",
            [](const World& self, Value xs, Value ys, Value eyes, Value radii, double target,
               double curvature, Value window, const nb::dict& options) {
              return merged_viewsheds(self, xs, ys, eyes, radii,
                                      {target, curvature, single<GridRect>(window)}, options);
            });
  world.def("least_visible_heights", [](const World& self, double x, double y, double eye,
                                        double radius, double curvature, Value window) {
    const ViewOptions view = {0, curvature, single<GridRect>(window)};
    const auto heights = Array<float>::empty({view.window.rows, view.window.columns});
    self.check(Needs::slopes);
    self.read([&] {
      check_view(least_visible_heights(self.terrain, {x, y, eye, radius}, heights.elements, view));
    });
    return heights.object;
  });
}

}  // namespace

void bind_lines(nb::class_<World>& world) {
  bind_casts(world);
  bind_visibility(world);
}

}  // namespace terrain::python
