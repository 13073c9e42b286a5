// A sphere on a parabola, by conservative advancement over straight sweeps.
//
//         .-~~~-.
//       .'   |   '.
//      / arch|     \ arc
//     +------+------+
//          chord
//
// Over a stretch of the flight, the arc is from 0 to `arch` above its chord. A sphere that is
// larger by `arch`, on a chord raised by as much, holds the real one throughout and has no lower
// centre. So the real one is free until the larger one hits. The arch shrinks with the square of
// the stretch, and once it is within the ground's skin the real sphere is swept along the chord.
#include <algorithm>

#include "collision/search/tolerance.hpp"
#include "collision/solid/bent_casts.hpp"
#include "collision/sweep/sweep.hpp"
#include "geometry/stretch.hpp"

namespace terrain::detail {
namespace {

/// The fractions at which a sphere could touch the map.
Stretch stretch_near_ground(const Grid& grid, const Arc& arc, double radius) {
  const double reach = radius + grid.x.spacing + grid.y.spacing;
  Stretch near;
  near.keep_within(arc.from.x, arc.travel.x, grid.x.origin - reach,
                   grid.x.to_world(grid.x.length) + reach);
  near.keep_within(arc.from.y, arc.travel.y, grid.y.origin - reach,
                   grid.y.to_world(grid.y.length) + reach);
  // Once it has fallen beneath all the ground, it never comes back.
  const double fall = arc.from.z - (grid.node(grid.root_level(), 0, 0).range().lowest - reach);
  const double root = std::sqrt(std::max(0.0, arc.travel.z * arc.travel.z + 4 * arc.drop * fall));
  const double beneath =
      arc.travel.z < 0 ? 2 * fall / (root - arc.travel.z) : (arc.travel.z + root) / (2 * arc.drop);
  near.last = std::min(near.last, std::max(beneath, near.first));
  return near;
}

/// How far a sphere is sure to be free, and how long a stretch to try from there.
struct Advance {
  double reached;
  double stretch;
};

/// Sweeps the larger sphere. Its touches count from either side of the surface, because it may
/// come at a rim from beneath where the real one comes from above.
Advance advance_over(const Grid& grid, const Arc& arc, double radius, const Stretch& over) {
  const double span = over.last - over.first;
  const double arch = arc.drop * span * span / 4;
  const Point<double> centre = arc.at(over.first);
  const Point<double> chord = arc.at(over.last) - centre;
  const double altitude = std::abs(centre.z) + std::abs(chord.z);
  // A sweep may sink by a few skins before it hits.
  double larger = radius + arch + 8 * skin_at(grid, altitude, radius + arch);
  while (too_thin_for_floats(grid, larger, altitude)) {
    larger *= 2;
  }
  Candidate touch;
  const Status status =
      first_touch(grid, {{centre + Point<double>{0, 0, arch}, {}, larger}, chord}, touch);
  if (status == Status::clear) {
    return {over.last, 2 * span};
  }
  if (status != Status::ok || !(touch.key > 0)) {
    return {over.first, span / 4};
  }
  // The real sphere takes the last stretch itself, even if that touch is at its very end.
  const double reached = over.at(std::min(touch.measure, 0.999));
  // Next, a little more than the time to the plane that it touched, if it is heading there.
  const Point<double> normal = convert<double>(touch.offset) / larger;
  const double gap = larger - radius;
  const double closing = -dot(arc.velocity_at(reached), normal);
  return {reached, closing > 0 ? std::min(span / 4, 1.5 * gap / closing) : span / 4};
}

}  // namespace

Answer<Impact> cast_sphere_on_arc(const Grid& grid, const Arc& arc, double radius,
                                  Precision precision, CastOptions options) {
  if (!options.underground) {
    const Answer<Impact> inside = cast_shape(grid, {arc.from, {}, radius}, {}, precision);
    if (inside.status() != Status::clear) {
      return inside;
    }
  }
  const auto stretch_with_arch = [&](double arch) { return 2 * std::sqrt(arch / arc.drop); };
  const Stretch near = stretch_near_ground(grid, arc, radius);
  for (Advance free = {near.first, 1}; free.reached < near.last;) {
    const Point<double> centre = arc.at(free.reached);
    const Answer<float> ground = height_under(grid, centre.x, centre.y, precision);
    // A sphere that is much larger than its distance from the ground would only start in it.
    const double greatest_arch =
        radius + grid.cell_shape().diagonal + (ground ? std::abs(centre.z - *ground) / 2 : 0);
    const double finest = stretch_with_arch(skin_at(grid, centre.z, radius) / 2);
    const double stretch = std::min(free.stretch, stretch_with_arch(greatest_arch));
    const Stretch over = {free.reached,
                          std::min(free.reached + std::max(stretch, finest), near.last)};
    if (stretch > finest) {
      free = advance_over(grid, arc, radius, over);
      continue;
    }
    // It did not start inside, so it can be under the surface only by way of a hole.
    const Answer<Impact> hit =
        cast_shape(grid, {centre, {}, radius}, arc.at(over.last) - centre,
                   over.first == 0 ? precision : Precision::full, {.underground = true});
    if (hit) {
      Impact contact = *hit;
      contact.fraction = over.at(contact.fraction);
      return contact;
    }
    if (hit.status() != Status::clear) {
      return hit;
    }
    free = {over.last, 2 * finest};
  }
  return Status::clear;
}

}  // namespace terrain::detail
