#include "character/steps.hpp"

#include "character/lip.hpp"
#include "character/stride.hpp"
#include "geometry/crossing.hpp"

namespace terrain::detail {
namespace {

/// The cosine of 25°. Seen from above, a wall that faces as a step does is the next riser, and any
/// other is a wall beside the stairs.
constexpr double riser_alignment = 0.9;

/// The point that a character stands on, and the hill that it is part of. An edge is on no hill.
Barrier base_of(const Perch& perch) {
  return {perch.contact, perch.is_on_face() ? perch.face : upwards};
}

Barrier base_of(const Surroundings& world, const Footing& footing) {
  const std::optional<Perch> perch = world.obstacles.is_prop(footing)
                                         ? world.obstacles.perch_on(footing, footing.point)
                                         : std::nullopt;
  if (perch) {
    return base_of(*perch);
  }
  // A low contact may be the foot of a long ramp, so nothing counts from it but from its own foot.
  const double over_foot = footing.plane >= 0 ? footing.over_foot : 0;
  return {world.body().contact_with(footing) - upwards * over_foot, footing.normal};
}

/// The point that the sphere gets onto by rolling up from a perch, if that is walkable. It is the
/// edge itself, or on something rounded or steep, what it would stand on right over its contact.
std::optional<Vector> top_of(const Surroundings& world, const Perch& perch) {
  const Body& body = world.body();
  if (body.can_stand_on(perch.face)) {
    return perch.contact;
  }
  const std::optional<Perch> over = world.obstacles.perch_on(perch, perch.contact);
  return over && body.can_stand_on(over->normal) ? std::optional(over->contact) : std::nullopt;
}

bool is_within(const Body& body, const Barrier& base, const Vector& top, double limit) {
  const Vector span = top - base.point;
  return span.z - hill_in(base, span, limit) <= limit + body.touch;
}

/// Whether the sphere can roll on until its contact is walkable, or meets only steps before that.
/// A wall whose courses stick out a little is no stair.
bool has_a_tread(const Surroundings& world, const Perch& edge, const Barrier& base, double limit) {
  const Body& body = world.body();
  if (body.can_stand_on(edge.normal) || !world.obstacles.is_prop(edge)) {
    return true;
  }
  const Vector outwards = unit(horizontal(edge.normal));
  const double cosine = body.least_normal_z;
  const Vector rolled = edge.contact + outwards * (body.radius * std::sqrt(1 - cosine * cosine)) -
                        upwards * (body.radius * (1 - cosine));
  const std::optional<Barrier> riser = world.obstacles.nearest_wall(rolled, -body.touch);
  if (!riser || riser->plane == edge.plane ||
      dot(unit(horizontal(riser->normal)), outwards) < riser_alignment) {
    return true;
  }
  const std::optional<Perch> next = world.obstacles.perch_on(*riser, rolled);
  const std::optional<Vector> top = next ? top_of(world, *next) : std::nullopt;
  // What is overhead is a ceiling, which is met when it is met.
  return riser->normal.z < -Body::sheer_normal_z || (top && is_within(body, base, *top, limit));
}

bool is_step(const Surroundings& world, const Perch& edge, const Barrier& base, double limit) {
  const std::optional<Vector> top = top_of(world, edge);
  return top && is_within(world.body(), base, *top, limit) && has_a_tread(world, edge, base, limit);
}

/// The highest perch in a range of heights that `counts`.
template <class Counts>
std::optional<Perch> highest_perch(const Surroundings& world, const Vector& place, double lowest,
                                   double highest, Counts counts) {
  std::optional<Perch> found;
  world.obstacles.for_each_perch(place, lowest, highest, [&](const Perch& perch) {
    if ((!found || is_higher(perch, *found)) && counts(perch)) {
      found = perch;
    }
  });
  return found;
}

/// What the sphere comes down on if it rolls off an edge: walkable ground, or another prop.
std::optional<Barrier> foot_of(Surroundings& world, const Perch& edge) {
  const Body& body = world.body();
  const double lowest = edge.point.z - body.deepest_step();
  const Vector pace = unit(horizontal(edge.normal)) * (body.radius / 4);
  constexpr int most_paces = 32;
  Vector place = edge.point;
  for (int count = 0; count < most_paces; ++count) {
    place = place + pace;
    const std::optional<Perch> perch =
        highest_perch(world, place, lowest, edge.contact.z + body.radius, [&](const Perch& one) {
          return one.plane == edge.plane ||
                 (world.obstacles.is_prop(one) && world.obstacles.is_prop(edge));
        });
    const std::optional<Barrier> ground = world.ground_at(place);
    if (!perch || (ground && ground->point.z > perch->point.z)) {
      return ground && body.can_stand_on(ground->normal)
                 ? std::optional(Barrier{body.contact_with(*ground), ground->normal})
                 : std::nullopt;
    }
    if (perch->plane != edge.plane || body.can_stand_on(perch->normal)) {
      return base_of(*perch);
    }
    place = perch->point;
  }
  return std::nullopt;
}

/// The highest perch at the x and y of `place` that is at most a step up from a footing.
std::optional<Perch> step_from(Surroundings& world, const Footing& from, const Vector& place) {
  const Body& body = world.body();
  const double range = body.deepest_step() + body.radius;
  std::optional<Barrier> base;
  return highest_perch(
      world, place, from.point.z - range, from.point.z + range, [&](const Perch& perch) {
        if (!base) {
          base = base_of(world, from);
        }
        // A contact plane has no end, but its point shows how high the real thing is known to be.
        const bool is_past_its_point = !world.obstacles.is_prop(perch) &&
                                       std::min(from.point.z, perch.point.z) > perch.contact.z;
        // It can always come down the edge that it is on.
        const bool leads_down = perch.plane == from.plane && perch.point.z <= from.point.z;
        return leads_down ||
               (!is_past_its_point && is_step(world, perch, *base, body.settings.step_height));
      });
}

bool is_over(const Perch& edge, const std::optional<Barrier>& ground) {
  return !ground || edge.point.z > ground->point.z;
}

std::optional<Crossing> crossing_at(Surroundings& world, const Footing& from, const Vector& place) {
  const std::optional<Perch> edge = step_from(world, from, place);
  const std::optional<Barrier> ground = world.ground_at(place);
  if (edge && is_over(*edge, ground)) {
    return Crossing{*edge, edge};
  }
  return ground ? std::optional(Crossing{*ground, std::nullopt}) : std::nullopt;
}

}  // namespace

bool meets_step(Surroundings& world, const Footing& from, const Vector& place) {
  const std::optional<Perch> edge = step_from(world, from, place);
  return edge && is_over(*edge, world.ground_at(place));
}

std::optional<Footing> footing_on_step(Surroundings& world, const Perch& edge) {
  const CharacterSettings& settings = world.body().settings;
  const std::optional<Barrier> foot = top_of(world, edge) ? foot_of(world, edge) : std::nullopt;
  if (!foot ||
      !is_step(world, edge, *foot, std::max(settings.step_height, settings.snap_distance))) {
    return std::nullopt;
  }
  return Footing{{edge.point, upwards, 0, edge.plane, edge.material},
                 std::max(edge.point.z - foot->point.z, 0.0)};
}

std::optional<Footing> footing_on_step_at(Surroundings& world, const Vector& position) {
  const Body& body = world.body();
  // Where an edge is nearly sheer, rounding across it is a long way up or down.
  const double range = std::sqrt(2 * body.radius * body.standing_gap());
  std::optional<Footing> footing;
  highest_perch(world, position, position.z - range, position.z + range, [&](const Perch& edge) {
    const bool touches =
        !body.can_stand_on(edge.normal) && gap_over(body, edge, position) <= body.standing_gap();
    const std::optional<Footing> found = touches ? footing_on_step(world, edge) : std::nullopt;
    footing = found ? found : footing;
    return found.has_value();
  });
  if (footing) {
    footing->point = position;
  }
  return footing;
}

std::optional<Footing> footing_on_step_below(Surroundings& world, const Vector& position) {
  const std::optional<Perch> edge =
      highest_perch(world, position, position.z - world.body().settings.snap_distance, position.z,
                    [](const Perch&) { return true; });
  return edge ? footing_at(world, edge->point) : std::nullopt;
}

// The chord grows with the share of the way, but abruptly where an edge is sheer. So the search
// keeps a bracket, and halves it whenever interpolation has not.
std::optional<Crossing> cross_steps(Surroundings& world, const Footing& from, const Vector& target,
                                    double distance) {
  struct End {
    double share = 0;
    double excess = 0;  ///< Of the chord over the distance.
    std::optional<Crossing> crossing;
  };
  const Body& body = world.body();
  const Vector way = target - from.point;
  const auto end_at = [&](double share) {
    End end = {share, body.radius, crossing_at(world, from, from.point + way * share)};
    if (end.crossing) {
      end.excess = length(end.crossing->ground.point - from.point) - distance;
    }
    return end;
  };
  const double tolerance = stride_tolerance * distance;
  End near = {0, -distance, std::nullopt};
  End far = end_at(1);
  if (far.excess <= tolerance) {
    return far.crossing;
  }
  const double narrowest = arithmetic_rounding * body.radius / length(way);
  for (bool interpolates = true; far.share - near.share > narrowest;) {
    const double width = far.share - near.share;
    const End end = end_at(
        near.share + width * (interpolates ? crossing_fraction(near.excess, far.excess) : 0.5));
    if (std::abs(end.excess) <= tolerance) {
      return end.crossing;
    }
    (end.excess < 0 ? near : far) = end;
    interpolates = far.share - near.share <= width / 2 || !interpolates;
  }
  // The ground is sheer there. It goes up or down at once if that is a step's doing.
  const double rise = far.crossing ? far.crossing->ground.point.z - from.point.z : 0;
  const bool is_step_edge =
      far.crossing && (rise > 0 ? far.crossing->edge.has_value() : -rise <= body.deepest_step());
  return is_step_edge ? far.crossing : std::nullopt;
}

}  // namespace terrain::detail
