#include "character/crease.hpp"

#include "character/sliding.hpp"

namespace terrain::detail {
namespace {

/// The cosine between a heading and a crease, below which the heading is straight across it.
constexpr double least_alignment = 0.01;

/// Likewise the one below which it stops at a crease's end, and does not walk off it.
constexpr double least_alignment_to_leave = 0.25;

/// Goes straight along the crease's line, and then sinks back into it, for it may bend.
std::optional<Stride> follow(Surroundings& world, const Footing& from, const Barrier& one,
                             const Barrier& other, const Vector& heading, double distance) {
  const Body& body = world.body();
  Barriers sides;
  sides.add(one);
  sides.add(other);
  const std::optional<Footing> crease = support_from(body, sides);
  const Vector line = unit(cross(one.normal, other.normal));
  const double alignment = dot(unit(horizontal(line)), heading);
  if (!crease || !crease->in_crease || std::abs(alignment) < least_alignment) {
    return std::nullopt;
  }
  const bool deflected = std::abs(alignment) < 1 - stride_tolerance;

  constexpr int most_attempts = 4;
  double spent = distance;
  for (int attempt = 1; attempt <= most_attempts; ++attempt, spent /= 2) {
    const Vector move = line * (alignment * spent);
    const Vector end = slide(world, from.point, move, Lift::allowed).end;
    const std::optional<Footing> footing =
        sink(world, end, crease->normal, std::min(2 * length(move), body.stride));
    if (footing) {
      const Vector moved = footing->point - from.point;
      if (length(moved) <= distance * (1 + stride_tolerance) &&
          dot(moved, heading) > dot(move, heading) / 8) {
        return Stride{Stride::Outcome::stood, *footing, std::max(spent, length(moved)), deflected};
      }
    } else if (attempt == most_attempts && from.in_crease &&
               std::abs(alignment) >= least_alignment_to_leave &&
               length(end - from.point - move) <= body.touch) {
      Footing air = from;
      air.point = end;
      return Stride{Stride::Outcome::left, air, spent, deflected};
    }
  }
  return std::nullopt;
}

}  // namespace

Stride stride_along_crease(Surroundings& world, const Footing& from, const Barriers& walls,
                           const Vector& heading, double distance) {
  const Barriers& sides =
      from.in_crease
          ? slide(world, from.point, from.normal * -light_press(world.body()), Lift::allowed)
                .touching
          : walls;
  for (std::size_t one = 0; one < sides.size(); ++one) {
    for (std::size_t other = 0; other < one; ++other) {
      if (const std::optional<Stride> stride =
              follow(world, from, sides[one], sides[other], heading, distance)) {
        return *stride;
      }
    }
  }
  return {Stride::Outcome::stopped, from, distance, true};
}

}  // namespace terrain::detail
