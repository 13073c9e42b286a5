#include "character/props/prop_sweep.hpp"

#include "collision/search/tolerance.hpp"

namespace terrain::detail {
namespace {

/// A hit's normal is made of floats, so a slide along it sinks by up to 2⁻²⁴ of its length. The
/// skin grows with a prop up to this size, at which it has room for a slide of 2 km.
constexpr double greatest_skin_size = 64;

/// The depth that rounding explains: 0.001 mm on a crate. A shape gets no way through by it.
double skin_of(const Solid& solid, const SweptShape& shape) {
  const double position =
      (shape.is_in_floats ? float_rounding : double_rounding) * magnitude(shape.start);
  const double sliding =
      arithmetic_rounding * (shape.radius + std::min(solid.size(), greatest_skin_size));
  return std::min(position + sliding, (shape.radius + solid.thinness()) / 4);
}

/// In skins: enough for a point that touches an edge or a corner to clear each of its faces.
constexpr double clearing = 4;

/// How far rounding can turn a movement that was meant to follow a surface into it.
double stray_of(const SweptShape& shape) { return arithmetic_rounding * length(shape.delta); }

}  // namespace

void StartingSurface::add(const Solid& solid, const SweptShape& ray, double skin) {
  // The slope of the distance over a few skins, which at an edge lies between the faces' normals.
  const double step = clearing * skin;
  for (const Vector& axis : solid.axes()) {
    const double slope = (solid.from_point(ray.start + axis * step).distance -
                          solid.from_point(ray.start - axis * step).distance) /
                         (2 * step);
    normals_ = normals_ + axis * slope;
    is_skimmed_ |= std::abs(slope) > 0.25 && std::abs(dot(axis, ray.delta)) <= stray_of(ray);
  }
  skin_ = std::max(skin_, skin);
}

std::optional<SweptShape> StartingSurface::lifted(SweptShape ray, bool has_hit) const {
  // Deep in a joint there is no way up. At its mouth each side gives a half.
  if (dot(normals_, normals_) < 0.25) {
    return std::nullopt;
  }
  const Vector normal = unit(normals_);
  const double closing = -dot(normal, ray.delta);
  if (closing <= stray_of(ray) && !(has_hit && is_skimmed_)) {
    return std::nullopt;
  }
  ray.start = ray.start + normal * (clearing * skin_);
  ray.delta = ray.delta + normal * (2 * stray_of(ray));
  return ray;
}

std::optional<PropContact> sweep_against(const Solid& solid, const SweptShape& shape,
                                         StartingSurface* surface) {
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
  if (touches && surface != nullptr) {
    surface->add(solid, shape, skin);
  }
  if (touches ? closing <= stray_of(shape) : closing < gap) {
    return std::nullopt;
  }
  // A graze is no hit, or a slide would catch on the edge of the next tile. But for a ray it is,
  // or that would pass between two bricks.
  const bool may_graze =
      touches || shape.radius > skin ||
      (shape.may_end_on_it && solid.from_point(shape.start + shape.delta).distance <= skin);
  const std::optional<Solid::Approach> first = approach(0);
  if (!first || (may_graze && !approach(-skin))) {
    return std::nullopt;
  }
  return PropContact{first->fraction, first->contact};
}

}  // namespace terrain::detail
