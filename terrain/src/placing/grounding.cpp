#include "terrain/grounding.hpp"

#include "collision/nearest/closest_point.hpp"
#include "collision/nearest/rest_height.hpp"
#include "collision/reports.hpp"

namespace terrain {
namespace {

using detail::Contact;
using detail::Grid;
using detail::Point;

Answer<Contact> snap_vertically(const Grid& grid, const Point<double>& point,
                                const GroundOptions& options, detail::Precision precision) {
  const Answer<Contact> rest =
      detail::rest_on_ground(grid, {{point.x, point.y, 0}, {}, options.radius}, precision);
  if (!rest) {
    return rest;
  }
  if (!(std::abs(point.z) <= 2 * detail::greatest_length)) {
    return Status::outside;
  }
  Contact contact = *rest;
  contact.point = {point.x, point.y, rest->measure};
  contact.measure = point.z - rest->measure;
  return std::abs(contact.measure) <= options.max_distance ? Answer<Contact>(contact)
                                                           : Status::too_far;
}

/// Why these options make no sense, or nothing.
std::string_view fault_in(const GroundOptions& options) {
  if (!(options.max_distance >= 0)) {
    return "max_distance must not be negative or NaN";
  }
  if (options.mode == GroundMode::closest) {
    return options.radius == 0 ? std::string_view() : "a radius needs the vertical mode";
  }
  if (options.mode != GroundMode::vertical) {
    return "the mode is none of the named values";
  }
  return detail::is_radius(options.radius) ? std::string_view() : detail::bad_radius.message;
}

template <class Scalar>
Answer<GroundPoint<Scalar>> ground_one(const Grid& grid, const Position<Scalar>& position,
                                       const GroundOptions& options) {
  const bool closest = options.mode == GroundMode::closest;
  if (!fault_in(options).empty()) {
    return Status::invalid;
  }
  constexpr detail::Precision precision = detail::precision_of<Scalar>;
  const Point<double> point = detail::to_z_up(position, grid.layout.up);
  return detail::report<GroundPoint, Scalar>(
      closest ? detail::closest_ground(grid, point, options.max_distance, options.max_distance,
                                       precision)
              : snap_vertically(grid, point, options, precision),
      grid.layout.up);
}

template <class Scalar>
BatchResult ground_each(const Grid& grid, Strided<const Vector3<Scalar>> points,
                        Strided<Answer<GroundPoint<Scalar>>> grounded,
                        const GroundOptions& options) {
  if (const std::string_view fault = fault_in(options); !fault.empty()) {
    return BatchError{fault};
  }
  const auto answer = [&](std::size_t index) {
    return ground_one<Scalar>(grid, points[index], options);
  };
  return detail::answer_each(grid, grounded, detail::GroundUnder<Scalar>{grid, points}, answer,
                             points);
}

}  // namespace

Answer<GroundPoint<float>> ground(const Terrain& terrain, Position<float> point,
                                  const GroundOptions& options) noexcept {
  return ground_one(terrain.grid(), point, options);
}

Answer<GroundPoint<double>> ground(const Terrain& terrain, Position<double> point,
                                   const GroundOptions& options) noexcept {
  return ground_one(terrain.grid(), point, options);
}

BatchResult ground(const Terrain& terrain, Strided<const Vec3> points,
                   Strided<Answer<GroundPoint<float>>> grounded,
                   const GroundOptions& options) noexcept {
  return ground_each<float>(terrain.grid(), points, grounded, options);
}

BatchResult ground(const Terrain& terrain, Strided<const Vec3d> points,
                   Strided<Answer<GroundPoint<double>>> grounded,
                   const GroundOptions& options) noexcept {
  return ground_each<double>(terrain.grid(), points, grounded, options);
}

}  // namespace terrain
