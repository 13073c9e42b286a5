// The interface of arcs and launches: into the library's frame, and out again.
#include "terrain/arcs.hpp"

#include "collision/answers/reports.hpp"
#include "collision/search/tolerance.hpp"
#include "collision/solid/bent_casts.hpp"

namespace terrain {
namespace {

using detail::Arc;
using detail::greatest_length;
using detail::Grid;
using detail::Impact;
using detail::Point;
using detail::Precision;
using detail::to_z_up;

bool is_flight(double duration, const ArcOptions& options) {
  return duration >= 0 && options.gravity >= 0 &&
         options.gravity * duration * duration / 2 <= greatest_length &&
         detail::is_radius(options.radius);
}

Arc arc_of(const Point<double>& from, const Point<double>& velocity, double duration,
           const ArcOptions& options) {
  return {from, velocity * duration, options.gravity * duration * duration / 2};
}

/// For a flight.
Answer<Impact> first_contact(const Grid& grid, const Arc& arc, Precision precision,
                             const ArcOptions& options) {
  if (grid.layout.units != Units::uniform || !is_finite(arc.from) ||
      !(length(arc.travel) <= greatest_length)) {
    return Status::invalid;
  }
  if (starts_too_far(arc.from) || !grid.has_cell(0, 0)) {
    return Status::clear;
  }
  if (arc.drop < detail::least_drop) {
    return options.radius > 0
               ? cast_shape(grid, {arc.from, {}, options.radius}, arc.travel, precision,
                            {options.underground})
               : cast_ray(grid, arc.from, arc.travel, precision, {options.underground});
  }
  return options.radius > 0
             ? cast_sphere_on_arc(grid, arc, options.radius, precision, {options.underground})
             : cast_point_on_arc(grid, arc, precision, options.underground);
}

template <class Scalar>
Answer<Hit<Scalar>> fly(const Grid& grid, const Position<Scalar>& from,
                        const Displacement& velocity, double duration, const ArcOptions& options) {
  if (!is_flight(duration, options)) {
    return Status::invalid;
  }
  const UpAxis up = grid.layout.up;
  return detail::report_hit<Scalar>(
      first_contact(grid, arc_of(to_z_up(from, up), to_z_up(velocity, up), duration, options),
                    detail::precision_of<Scalar>, options),
      up);
}

template <class Scalar>
BatchResult fly_each(const Grid& grid, Strided<const Vector3<Scalar>> froms,
                     Strided<const Vector3<Scalar>> velocities, double duration,
                     Strided<Answer<Hit<Scalar>>> hits, const ArcOptions& options) {
  if (!detail::is_radius(options.radius)) {
    return detail::bad_radius;
  }
  if (!is_flight(duration, options)) {
    return BatchError{
        "the duration and the gravity must not be negative, nor make a fall of over 1e9"};
  }
  const auto answer = [&](std::size_t index) {
    return fly<Scalar>(grid, froms[index], velocities[index], duration, options);
  };
  return detail::answer_each(grid, hits, detail::GroundUnder<Scalar>{grid, froms}, answer, froms,
                             velocities);
}

/// `ok` if the ground is in the way of an arc that ends at `to`.
Status obstruction_of(const Grid& grid, const Arc& arc, const Point<double>& to,
                      Precision precision, const ArcOptions& options) {
  if (options.radius == 0) {
    return bent_obstruction(grid, arc.from, to, arc.drop, precision, {options.underground});
  }
  const Answer<Impact> hit = first_contact(grid, arc, precision, options);
  if (!hit || hit->started_inside) {
    return hit.status();
  }
  // A sphere may come to rest on the ground there, and touches it within rounding of its end.
  const Point<double> normal = convert<double>(hit->normal);
  const double rounding =
      4 * (skin_at(grid, to.z, options.radius) + position_rounding(to, normal, precision));
  const double rest = 1 - hit->fraction;
  const double depth = rest * std::max(std::abs(dot(arc.velocity_at(hit->fraction), normal)),
                                       std::abs(dot(arc.velocity_at(1), normal)));
  return depth <= rounding ? Status::clear : Status::ok;
}

}  // namespace

Answer<Hit<float>> cast_arc(const Terrain& terrain, Position<float> from, Displacement velocity,
                            double duration, const ArcOptions& options) noexcept {
  return fly(terrain.grid(), from, velocity, duration, options);
}

Answer<Hit<double>> cast_arc(const Terrain& terrain, Position<double> from, Displacement velocity,
                             double duration, const ArcOptions& options) noexcept {
  return fly(terrain.grid(), from, velocity, duration, options);
}

BatchResult cast_arcs(const Terrain& terrain, Strided<const Vec3> froms,
                      Strided<const Vec3> velocities, double duration,
                      Strided<Answer<Hit<float>>> hits, const ArcOptions& options) noexcept {
  return fly_each<float>(terrain.grid(), froms, velocities, duration, hits, options);
}

BatchResult cast_arcs(const Terrain& terrain, Strided<const Vec3d> froms,
                      Strided<const Vec3d> velocities, double duration,
                      Strided<Answer<Hit<double>>> hits, const ArcOptions& options) noexcept {
  return fly_each<double>(terrain.grid(), froms, velocities, duration, hits, options);
}

// The velocity that arrives after t is offset/t + up·g·t/2. Setting its length to the speed gives
// g²·t⁴/4 − (speed² − g·rise)·t² + |offset|² = 0.
Answer<Launches> launches_to(const Terrain& terrain, AnyPosition from, AnyPosition to, double speed,
                             const ArcOptions& options) noexcept {
  const Grid& grid = terrain.grid();
  const UpAxis up = grid.layout.up;
  const Point<double> start = to_z_up(from, up);
  const Point<double> target = to_z_up(to, up);
  const Point<double> offset = target - start;
  const double gravity = options.gravity;
  if (grid.layout.units != Units::uniform || !is_finite(offset) || !(speed > 0 && gravity > 0) ||
      !detail::is_finite(speed + gravity) || !detail::is_radius(options.radius)) {
    return Status::invalid;
  }
  const double distance = length(offset);
  const double energy = speed * speed - gravity * offset.z;
  const double least_energy = gravity * distance;
  // A target at the very limit of the range is not lost to rounding.
  constexpr double range_rounding = 1 + 0x1p-48;
  if (energy * range_rounding < least_energy) {
    return Status::too_far;
  }
  const double sum =
      energy + std::sqrt(std::max(0.0, (energy - least_energy) * (energy + least_energy)));
  const double longer = std::sqrt(2 * sum) / gravity;
  // At a speed whose square underflows, the sum is 0.
  const double shorter = distance > 0 ? distance * std::sqrt(2 / sum) : 0;
  if (!detail::is_finite(shorter) || !is_flight(longer, options) ||
      !(speed * longer <= greatest_length)) {
    return Status::invalid;
  }
  const Precision precision = from.is_float || to.is_float ? Precision::single : Precision::full;
  const auto launch = [&](double duration) {
    const Point<double> velocity =
        duration > 0 ? offset / duration + Point<double>{0, 0, gravity * duration / 2}
                     : Point<double>{0, 0, speed};
    return Launch{detail::to_world<double>(velocity, up),
                  duration,
                  {obstruction_of(grid, arc_of(start, velocity, duration, options), target,
                                  precision, options)}};
  };
  return Launches{launch(shorter), launch(longer)};
}

}  // namespace terrain
