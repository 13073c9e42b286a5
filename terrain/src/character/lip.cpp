#include "character/lip.hpp"

#include "geometry/crossing.hpp"

namespace terrain::detail {
namespace {

/// The horizontal move along the fall line that gains or loses `height`, or is `longest`.
Vector pace_along(const Barrier& steep, Way way, double height, double longest) {
  const double squared_sine = steep.normal.x * steep.normal.x + steep.normal.y * steep.normal.y;
  const double scale =
      std::min(height * steep.normal.z / squared_sine, longest / std::sqrt(squared_sine));
  return horizontal(steep.normal) * (-static_cast<int>(way) * scale);
}

struct SlopeEnd {
  Barrier beyond;  ///< Its point is where the slope ends.
  bool is_rim = false;
};

/// Follows the fall line to walkable ground, a crest or a ditch, at most `limit` away in height.
std::optional<SlopeEnd> end_of_slope(const Surroundings& world, const Barrier& steep, Way way,
                                     double limit) {
  const Body& body = world.body();
  // Short enough to find any tread that the sphere could stand on.
  const double pace_size = std::max(body.radius, limit) / 3;
  const Vector contact = body.contact_with(steep);
  Barrier here = {contact, steep.normal};
  constexpr int most_paces = 24;
  for (int count = 0; count < most_paces && std::abs(here.point.z - contact.z) <= limit; ++count) {
    const Vector ahead = here.under(here.point + pace_along(here, way, pace_size, pace_size));
    const std::optional<Barrier> next = world.triangle_under(ahead);
    if (!next) {
      return SlopeEnd{{here.point}, true};
    }
    if (body.can_stand_on(next->normal) || dot(horizontal(next->normal), here.normal) <= 0) {
      // The slope ends where its plane meets the next.
      const double before = next->clearance(here.point);
      const double after = next->clearance(ahead);
      const double fraction =
          before == after ? 0 : std::clamp(crossing_fraction(before, after), 0.0, 1.0);
      return SlopeEnd{{next->under(here.point + (ahead - here.point) * fraction), next->normal}};
    }
    here = *next;
  }
  return std::nullopt;
}

}  // namespace

bool plainly_goes_on(const Surroundings& world, const Barrier& steep, Way way, double limit) {
  const Body& body = world.body();
  // Half as far again as the face would need, in case it eases off, but short of a second stair.
  const Vector contact = body.contact_with(steep);
  const Vector pace = pace_along(steep, way, 1.5 * limit, std::max(body.radius, limit));
  const std::optional<double> height = world.terrain_height(contact + pace);
  return height && static_cast<int>(way) * (*height - contact.z) > limit + body.touch;
}

bool is_lip(const Surroundings& world, const Barrier& steep, const Vector& sole, double limit) {
  const Body& body = world.body();
  if (limit == 0 || plainly_goes_on(world, steep, Way::up, limit)) {
    return false;
  }
  const double tallest = limit * (1 + Body::hill_allowance);
  const std::optional<SlopeEnd> bottom = end_of_slope(world, steep, Way::down, tallest);
  if (!bottom) {
    return false;
  }
  const Barrier foot = bottom->is_rim ? Barrier{sole} : bottom->beyond;
  const double climbed = body.contact_with(steep).z - foot.point.z;
  const std::optional<SlopeEnd> top = end_of_slope(world, steep, Way::up, tallest - climbed);
  if (!top) {
    return false;
  }
  const Vector span = top->beyond.point - foot.point;
  return span.z - hill_in(foot, span, limit) <= limit + body.touch;
}

}  // namespace terrain::detail
