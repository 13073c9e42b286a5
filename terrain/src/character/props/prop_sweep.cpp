#include "character/props/prop_sweep.hpp"

#include "collision/search/tolerance.hpp"

namespace terrain::detail {
namespace {

/// A hit's normal is made of floats, so a slide along it sinks by up to 2⁻²⁴ of its length. The
/// skin grows with a prop up to this size, at which it has room for a slide of 2 km.
constexpr double greatest_skin_size = 64;

double rounding_of(const SweptShape& shape, double prop_size) {
  return (shape.is_in_floats ? float_rounding : double_rounding) * magnitude(shape.start) +
         arithmetic_rounding * (shape.radius + std::min(prop_size, greatest_skin_size));
}

/// The depth that rounding explains: 0.001 mm on a crate. A shape gets no way through by it.
double skin_of(const Solid& solid, const SweptShape& shape) {
  return std::min(rounding_of(shape, solid.size()), (shape.radius + solid.thinness()) / 4);
}

/// In skins: enough for a point that touches an edge or a corner to clear each of its faces.
constexpr double clearing = 4;

/// How far rounding can turn a movement that was meant to follow a surface into it.
double stray_of(const SweptShape& shape) { return arithmetic_rounding * length(shape.delta); }

Vector towards_neighbour(int number) {
  const int row = number / 3;
  const int layer = row / 3;
  return unit(Vector{number % 3 - 1.0, row % 3 - 1.0, layer - 1.0});
}

}  // namespace

Bounds StartingSurface::reach_of(const SweptShape& ray) {
  return ray.bounds().grown(rounding_of(ray, greatest_skin_size));
}

void StartingSurface::add(const Solid& solid, const SweptShape& ray) {
  const double skin = skin_of(solid, ray);
  if (solid.from_point(ray.start).distance > skin) {
    return;
  }
  const double step = clearing * skin;
  const auto room_towards = [&](const Vector& way) {
    return solid.from_point(ray.start + way * step).distance / step;
  };
  for (int number = 0; number < std::ssize(room_); ++number) {
    room_[number] = std::clamp(room_towards(towards_neighbour(number)), 0.0, room_[number]);
  }
  for (const Vector& axis : solid.axes()) {
    is_skimmed_ = is_skimmed_ || (std::abs(dot(axis, ray.delta)) <= stray_of(ray) &&
                                  std::abs(room_towards(axis) - room_towards(axis * -1.0)) > 0.5);
  }
  skin_ = std::max(skin_, skin);
}

std::optional<SweptShape> StartingSurface::lifted(SweptShape ray, bool has_hit) const {
  Vector way_out;
  for (int number = 0; skin_ > 0 && number < std::ssize(room_); ++number) {
    way_out = way_out + towards_neighbour(number) * room_[number];
  }
  // Deep in a joint there is none. It is about 4 long on a floor, and 0.6 in the corner of a room.
  if (length(way_out) < 0.1) {
    return std::nullopt;
  }
  const Vector normal = unit(way_out);
  const double closing = -dot(normal, ray.delta);
  if (closing <= stray_of(ray) && !(has_hit && is_skimmed_)) {
    return std::nullopt;
  }
  ray.start = ray.start + normal * (clearing * skin_);
  ray.delta = ray.delta + normal * (2 * stray_of(ray));
  ray.lift = clearing * skin_ + 2 * stray_of(ray);
  return ray;
}

std::optional<PropContact> sweep_against(const Solid& solid, const SweptShape& shape) {
  const auto approach = [&](double gap) {
    return solid.approach(shape.start, shape.span, shape.delta, shape.radius + gap);
  };
  const double skin = skin_of(solid, shape);
  const Separation here = solid.from_segment(shape.start, shape.span);
  const double gap = here.distance - shape.radius;
  if (gap < -2 * skin) {
    return PropContact{0, here, true};
  }
  // A convex thing is never nearer than its tangent plane.
  const double closing = -dot(here.normal, shape.delta);
  const bool touches = gap <= skin;
  if (touches ? closing <= stray_of(shape) : closing < gap) {
    return std::nullopt;
  }
  // A graze is no hit, or a slide would catch on the edge of the next tile. But for a ray it is,
  // or that would pass between two bricks.
  const bool ends_on_it = shape.may_end_on_it &&
                          solid.from_point(shape.start + shape.delta).distance <= skin + shape.lift;
  const bool may_graze = touches || shape.radius > skin || ends_on_it;
  const double graze = ends_on_it ? std::min(skin + shape.lift, solid.thinness() / 4) : skin;
  const std::optional<Solid::Approach> first = approach(0);
  if (!first || (may_graze && !approach(-graze))) {
    return std::nullopt;
  }
  return PropContact{first->fraction, first->contact};
}

}  // namespace terrain::detail
