// Queries of the ground under or near a point.
#include "batch.hpp"
#include "terrain/terrain.hpp"

namespace terrain::python {
namespace {

/// A height takes a nanosecond or two.
constexpr std::size_t height_grain = 32768;

template <BatchResult (*resample)(const Terrain&, In<double>, In<double>, Out<float>,
                                  const BatchOptions&) noexcept>
nb::object resampled_heights(const World& world, Value x, Value y, float fallback,
                             const nb::dict& options) {
  return Batch{&world, Needs::heights, options, height_grain}.run(
      {x, y}, [&](In<double> xs, In<double> ys, Out<float> heights, Statuses statuses) {
        return resample(world.terrain, xs, ys, heights, {fallback, statuses});
      });
}

void bind_surface(nb::class_<World>& world) {
  world.def("height_at", [](const World& self, double x, double y) {
    return self.read([&] { return height_at(self.terrain, x, y).value_or_nan(); });
  });
  world.def("heights_at",
            [](const World& self, Value x, Value y, float fallback, const nb::dict& options) {
              return Batch{&self, Needs::heights, options, height_grain}.run_in_their_precision(
                  {x, y}, [&]<class S>(In<S> xs, In<S> ys, Out<float> heights, Statuses statuses) {
                    return heights_at(self.terrain, xs, ys, heights, {fallback, statuses});
                  });
            });
  world.def("bilinear_heights_at", resampled_heights<bilinear_heights_at>);
  world.def("nearest_heights_at", resampled_heights<nearest_heights_at>);
  world.def("surfaces_at", [](const World& self, Value x, Value y, const nb::dict& options) {
    return Batch{&self, Needs::slopes, options, height_grain}.run_in_their_precision(
        {x, y},
        [&]<class S>(In<S> xs, In<S> ys, Out<float> heights, Out<Vec3> normals, Statuses statuses) {
          return surfaces_at(self.terrain, xs, ys, heights, normals, {.statuses = statuses});
        });
  });
  world.def("slopes_at", [](const World& self, Value xs, Value ys, const nb::dict& options) {
    return Batch{&self, Needs::slopes, options}.each_value(
        {xs, ys}, [&](double x, double y) { return slope_at(self.terrain, x, y); });
  });
  world.def(
      "smooth_normals_at", [](const World& self, Value xs, Value ys, const nb::dict& options) {
        return Batch{&self, Needs::slopes, options}.each_value(
            {xs, ys}, [&](double x, double y) { return smooth_normal_at(self.terrain, x, y); });
      });
  world.def("layers_at", [](const World& self, std::int32_t layer, Value xs, Value ys,
                            const nb::dict& options) {
    return Batch{&self, Needs::heights, options}.each_value(
        {xs, ys}, [&](double x, double y) { return layer_at(self.terrain, layer, x, y); });
  });
  world.def("triangles_at", [](const World& self, Value xs, Value ys, const nb::dict& options) {
    return Batch{&self, Needs::heights, options}.each(
        {xs, ys}, [&](double x, double y) { return triangle_at(self.terrain, x, y); });
  });
  world.def("triangles_of", [](const World& self, Value ids, const nb::dict& options) {
    return Batch{&self, Needs::heights, options}.each(
        {ids}, [&](TriangleId id) { return triangle_of(self.terrain, id); });
  });
}

/// The library's batch of rests is that of grounding.
nb::object rests_at(const World& world, Value x, Value y, float radius, const nb::dict& options) {
  constexpr std::size_t block = 256;
  const int up = world.placement.up == UpAxis::z ? 2 : 1;
  return shape_batch(world, options)
      .run({x, y}, [&](In<double> xs, In<double> ys, Out<Answer<Surface>> rests) {
        std::vector<Vec3d> points;
        std::vector<Answer<GroundPoint<double>>> grounded;
        for_each_block(rests.size(), block, [&](std::size_t first, std::size_t count) {
          points.resize(count);
          grounded.resize(count);
          for (std::size_t index = 0; index < count; ++index) {
            const double second = ys[first + index];
            points[index] = {xs[first + index], up == 1 ? 0 : second, up == 1 ? second : 0};
          }
          value_of(ground(world.terrain, points, grounded, {GroundMode::vertical, radius}));
          for (std::size_t index = 0; index < count; ++index) {
            const Answer<GroundPoint<double>>& rest = grounded[index];
            rests[first + index] =
                rest ? Answer<Surface>({static_cast<float>(rest->point[up]), rest->normal,
                                        rest->triangle, rest->material})
                     : rest.status();
          }
        });
      });
}

void bind_proximity(nb::class_<World>& world) {
  world.def("ground", [](const World& self, Value given, bool vertical, float radius,
                         float max_distance, const nb::dict& options) {
    const GroundOptions how = {vertical ? GroundMode::vertical : GroundMode::closest, radius,
                               max_distance};
    return shape_batch(self, options)
        .run_in_their_precision(
            {given}, [&]<class S>(In<Vector3<S>> points, Out<Answer<GroundPoint<S>>> grounded) {
              return ground(self.terrain, points, grounded, how);
            });
  });
  world.def("rests_at", rests_at);
  world.def("overlap_spheres",
            [](const World& self, Value centres, float radius, const nb::dict& options) {
              return shape_batch(self, options).each({centres}, [&](const Vec3d& centre) {
                return overlap_sphere(self.terrain, centre, radius);
              });
            });
  world.def("overlap_capsules",
            [](const World& self, Value as, Value bs, float radius, const nb::dict& options) {
              return shape_batch(self, options).each({as, bs}, [&](const Vec3d& a, const Vec3d& b) {
                return overlap_capsule(self.terrain, a, b, radius);
              });
            });
  world.def("height_ranges_in", [](const World& self, Value areas, const nb::dict& options) {
    return Batch{&self, Needs::heights, options}.each_value(
        {areas}, [&](const Extent& area) { return height_range_in(self.terrain, area); });
  });
  world.def("triangles_in_box", [](const World& self, Value low, Value high) {
    const auto min = single<Vec3d>(low);
    const auto max = single<Vec3d>(high);
    self.check(Needs::shapes);
    return copy_to_array(self.read([&] {
      const Answer<std::size_t> count = triangles_in_box(self.terrain, min, max, {});
      if (count.status() == Status::invalid || count.status() == Status::not_loaded) {
        refuse("the box is not finite, is inside out, or reaches a tile that is not loaded");
      }
      std::vector<Triangle> triangles(count.value_or(0));
      static_cast<void>(triangles_in_box(self.terrain, min, max, triangles));
      return triangles;
    }));
  });
}

}  // namespace

void bind_points(nb::class_<World>& world) {
  bind_surface(world);
  bind_proximity(world);
}

}  // namespace terrain::python
