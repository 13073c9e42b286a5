// Spheres and capsules against solid ground.
//
// A cast from the open air is settled by the float kernels. Any other goes to `cast_exactly`.
#include "collision/solid/burial.hpp"
#include "collision/solid/exact_cast.hpp"
#include "collision/solid/slide_normal.hpp"
#include "collision/solid/solid_ground.hpp"

namespace terrain::detail {
namespace {

bool is_as_good_as_a_point(const Grid& grid, const Shape& sphere, Precision precision) {
  const Point<double>& centre = sphere.centre;
  return sphere.radius < thinnest_radius(grid, centre.z) &&
         sphere.radius <
             thinnest_radius(grid, height_under(grid, centre.x, centre.y, precision).value_or(0));
}

HWY_INLINE Answer<Impact> cast_in_floats(const Grid& grid, const Sweep& sweep, Precision precision,
                                         CastOptions options) {
  // Asked first, since whatever follows the sweep waits for a branch that cannot be predicted.
  const Status buried = burial(grid, sweep.shape, precision);
  Candidate touch;
  const Status status = buried == Status::clear ? first_touch(grid, sweep, touch) : buried;
  if (buried != Status::clear ||
      (status == Status::ok &&
       (is_unsettled(touch) || !is_from_open_air(grid, sweep, touch.offset, touch.measure)))) {
    return cast_exactly(grid, sweep, buried, precision, options);
  }
  return status == Status::ok ? contact_of<Impact>(grid, touch) : status;
}

HWY_NOINLINE Answer<Impact> cast_thin_shape(const Grid& grid, const Shape& shape,
                                            const Point<double>& travel, Precision precision,
                                            CastOptions options) {
  if (shape.is_sphere() && is_as_good_as_a_point(grid, shape, precision)) {
    return cast_ray(grid, shape.centre, travel, precision, options);
  }
  return cast_for_sliding(grid, shape.centre, travel, precision,
                          [&](const Point<double>& from, const Point<double>& path) {
                            const Shape moved = {from, shape.axis, shape.radius};
                            return cast_exactly(grid, {moved, path}, burial(grid, moved, precision),
                                                precision, options);
                          });
}

}  // namespace

Answer<Impact> cast_shape(const Grid& grid, const Shape& shape, const Point<double>& travel,
                          Precision precision, CastOptions options) {
  if (!(magnitude(travel) <= longest_travel)) [[unlikely]] {
    return cast_shortened(travel, [&](const Point<double>& path) {
      return cast_shape(grid, shape, path, precision, options);
    });
  }
  if (!is_valid(grid, shape)) {
    return Status::invalid;
  }
  if (starts_too_far(shape.centre) || !grid.has_cell(0, 0)) {
    return Status::clear;
  }
  if (too_thin_for_floats(grid, shape.radius, shape.centre.z)) [[unlikely]] {
    return cast_thin_shape(grid, shape, travel, precision, options);
  }
  return cast_for_sliding(grid, shape.centre, travel, precision,
                          [&](const Point<double>& from, const Point<double>& path) {
                            // Copied number by number, since a wider load would stall on the
                            // caller's fresh stores.
                            const Sweep sweep = {
                                {convert<double>(from), convert<double>(shape.axis), shape.radius},
                                convert<double>(path)};
                            return cast_in_floats(grid, sweep, precision, options);
                          });
}

}  // namespace terrain::detail
