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

}  // namespace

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
  if (touches ? closing <= arithmetic_rounding * length(shape.delta) : closing < gap) {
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
