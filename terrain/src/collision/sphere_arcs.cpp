// A sphere on a parabola, by conservative advancement over straight sweeps.
//
//         .-~~~-.          Over a stretch of the flight, the arc is from 0 to `arch` above its
//         chord.
//       .'   |arch         A sphere that is larger by `arch`, on a chord raised by as much, holds
//       the
//      +-----+-----+       real one throughout and has no lower centre. So the real one is free
//      until
//                          that one hits. The arch shrinks with the square of the stretch, and once
// it is within the ground's skin the real sphere is swept along the chord itself.
#include <algorithm>

#include "collision/bent_casts.hpp"
#include "collision/search/tolerance.hpp"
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

}  // namespace

Answer<Contact> cast_sphere_on_arc(const Grid& grid, const Arc& arc, double radius,
                                   Precision precision, CastOptions options) {
  const auto stretch_with_arch = [&](double arch) { return 2 * std::sqrt(arch / arc.drop); };
  const Stretch near = stretch_near_ground(grid, arc, radius);
  double reached = near.first;
  double stretch = 1;
  for (bool is_over = near.empty(); !is_over;) {
    const Point<double> centre = arc.at(reached);
    const double height =
        centre.z -
        height_under(grid, centre.x, centre.y, precision).value_or(static_cast<float>(centre.z));
    const double skin = skin_at(grid, centre.z, radius);
    // A sphere that is much larger than its height over the ground would only start inside it.
    const double greatest_arch =
        height < 0 ? radius / 4 : radius + grid.cell_shape.diagonal + height / 2;
    const double finest = stretch_with_arch(skin / 2);
    stretch = std::min(stretch, stretch_with_arch(greatest_arch));
    const bool is_fine = stretch <= finest;
    const double end = std::min(reached + std::max(stretch, finest), near.last);
    const Point<double> chord = arc.at(end) - centre;
    // What is not inside at the start can get under the surface only through a hole.
    const bool may_be_underground = options.underground || reached > 0;

    const double arch = is_fine ? 0 : arc.drop * (end - reached) * (end - reached) / 4;
    // A sweep may sink by a few skins before it hits.
    const double margin =
        is_fine ? 0 : 8 * skin_at(grid, std::abs(centre.z) + std::abs(chord.z), radius + arch);
    const Answer<Contact> hit =
        cast_shape(grid, {centre + Point<double>{0, 0, arch}, {}, radius + arch + margin}, chord,
                   reached == 0 ? precision : Precision::full,
                   {may_be_underground && (is_fine || height < 0)});
    if (hit.status() == Status::clear) {
      is_over = end == near.last;
      reached = end;
      stretch = 2 * std::max(stretch, finest);
    } else if (is_fine) {
      if (!hit) {
        return hit;
      }
      Contact contact = *hit;
      contact.measure = Stretch{reached, end}.at(contact.measure);
      return contact;
    } else {
      stretch = (end - reached) / 4;
      if (hit && !hit->started_inside) {
        reached = Stretch{reached, end}.at(hit->measure);
        // A little more than the time to the plane that was hit, if it is heading there.
        const Point<double> normal = convert<double>(hit->normal);
        const double gap = dot(arc.at(reached) - hit->point, normal) - radius;
        const double closing = -dot(arc.velocity_at(reached), normal);
        stretch = closing > 0 ? std::min(stretch, 1.5 * gap / closing) : stretch;
      }
    }
  }
  return Status::clear;
}

}  // namespace terrain::detail
