// A hit's normal, for a caller who advances to the hit and slides along it:
//
//     position += fraction · move
//     move      = (1 − fraction) · (move − (move·normal) normal)
//
// The normal is all that such a caller can be steered by, and the ground's own fails in two cases.
// Rounding sinks the position a little with each step, and nothing lifts it again. And in a crease
// sharper than a right angle, a slide along either side leads into the other, without end.
#pragma once

#include <hwy/base.h>

#include <algorithm>
#include <array>
#include <span>

#include "collision/search/tolerance.hpp"
#include "collision/solid/solid_ground.hpp"

namespace terrain::detail {

/// What is left of a movement after a slide along a unit normal.
inline Point<double> slid(const Point<double>& travel, const Point<double>& normal) {
  return travel - normal * dot(travel, normal);
}

/// If a shape is `depth` into the ground and that is deeper than it rests, leans the contact's
/// normal back against the slide, by just enough for the slide to climb out.
inline void lean_to_climb_out(Point<double> normal, const Point<double>& travel, double depth,
                              const Leeway& leeway, Impact& contact) {
  const double excess = depth - leeway.resting;
  if (!(excess > 0)) {
    return;
  }
  if (dot(travel, normal) > 0) {
    // It was already climbing, but too little for floats to show.
    normal = slid(normal, travel / length(travel));
    normal = normal / length(normal);
  }
  const Point<double> slide = slid(travel, normal);
  const double run = length(slide);
  // At the brink of being inside, it leans by up to 7°, and takes up to half of the slide.
  const double urgency = std::min(excess / (leeway.inside - leeway.resting), 1.0);
  const double tangent =
      std::min({excess / run, urgency / 8, urgency * run / std::abs(2 * dot(travel, normal))});
  const Point<double> leaning = normal - slide * (tangent / run);
  if (const Point<double> unit = leaning / length(leaning); is_finite(unit)) {
    contact.normal = convert<float>(unit);
  }
}

/// Where the caller really gets to. Floats can swallow the level part of a slow slide and leave it
/// the drop, so a cast from the ground checks that this is not inside, and otherwise hits at once.
inline Point<double> landing_of(const Point<double>& from, const Point<double>& moved,
                                Precision precision) {
  const Point<double> end = from + moved;
  const bool is_float =
      precision == Precision::single && magnitude(end) < std::numeric_limits<float>::max();
  return is_float ? convert<double>(convert<float>(end)) : end;
}

/// The longest slide that runs along the last of these planes and into none of the others.
inline Point<double> slide_among(const Point<double>& travel,
                                 std::span<const Point<double>> normals) {
  Point<double> best;
  const auto consider = [&](const Point<double>& slide) {
    const auto allows = [&](const Point<double>& normal) {
      return dot(slide, normal) >= -float_rounding * length(travel);
    };
    if (dot(slide, slide) > dot(best, best) && std::ranges::all_of(normals, allows)) {
      best = slide;
    }
  };
  consider(slid(travel, normals.back()));
  for (const Point<double>& other : normals.first(normals.size() - 1)) {
    const Point<double> crease = cross(other, normals.back());
    consider(crease * (dot(travel, crease) / dot(crease, crease)));
  }
  return best;
}

/// If a cast is stopped at once, and so is its slide by the other side of a sharp crease, gives the
/// hit the normal whose slide leads along the crease, past all the ground that the shape touches.
template <class Cast>
HWY_NOINLINE Answer<Impact> along_crease(const Grid& grid, const Point<double>& from,
                                         const Point<double>& travel, Precision precision,
                                         Impact hit, Cast cast) {
  const auto is_at_once = [&](const Impact& contact, const Point<double>& path) {
    const Point<double> normal = convert<double>(contact.normal);
    return -contact.fraction * dot(path, normal) <=
           4 * (skin_at(grid, from.z, 0) + position_rounding(from, normal, precision));
  };
  // One side of a sharp crease is steeper than 45°.
  constexpr float steep_normal_z = 0.71F;
  if (hit.normal.z >= steep_normal_z || hit.started_inside || !is_at_once(hit, travel)) {
    return hit;
  }
  // Should there be more, the slide meets the next of them in the caller's next cast.
  std::array<Point<double>, 6> normals = {convert<double>(hit.normal)};
  const Point<double> rest = travel * (1 - hit.fraction);
  Point<double> slide = slid(rest, normals[0]);
  for (std::size_t count = 1; count < normals.size(); ++count) {
    const Answer<Impact> other = cast(from + travel * hit.fraction, slide);
    if (other.status() == Status::not_loaded) {
      return other;
    }
    if (!other || other->started_inside || !is_at_once(*other, slide) ||
        (count == 1 && dot(other->normal, hit.normal) >= 0)) {
      break;
    }
    normals[count] = convert<double>(other->normal);
    slide = slide_among(rest, std::span(normals).first(count + 1));
    if (const Point<double> blended = (slide - rest) / length(slide - rest); is_finite(blended)) {
      hit.normal = convert<float>(blended);
    }
  }
  return hit;
}

/// The hit of `cast(from, travel)`, with the normal of a crease if it is in one.
template <class Cast>
HWY_INLINE Answer<Impact> cast_for_sliding(const Grid& grid, const Point<double>& from,
                                           const Point<double>& travel, Precision precision,
                                           Cast cast) {
  Answer<Impact> hit = cast(from, travel);
  if (hit && may_be_stopped_at_once(grid, from, travel, hit->normal, hit->fraction)) [[unlikely]] {
    hit = along_crease(grid, from, travel, precision, *hit, cast);
  }
  return hit;
}

}  // namespace terrain::detail
