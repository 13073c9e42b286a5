// The first contact of a moving sphere or capsule with the surface, with z up.
#pragma once

#include "collision/search/contact.hpp"
#include "geometry/stretch.hpp"

namespace terrain::detail {

struct Sweep {
  Sweep part(const Stretch& stretch) const {
    return {{shape.centre + travel * stretch.first, shape.axis, shape.radius},
            travel * (stretch.last - stretch.first)};
  }

  Shape shape;
  Point<double> travel;
};

/// Unlike `&&` this has no branch, which would keep a loop from being vectorised.
template <class... Conditions>
constexpr bool all_of(Conditions... conditions) {
  return (static_cast<unsigned>(conditions) & ...) != 0;
}

/// The key of a contact that floats leave to an exact sweep: the shape starts in that triangle, or
/// they could not close in on it. It comes before any time.
constexpr double unsettled = -1;

inline bool is_unsettled(const Candidate& candidate) { return candidate.key < 0; }

/// Whether floats can count a whole path from its start, for a shape of this size.
inline bool is_brief(const Grid& grid, const Point<double>& travel, double size) {
  const double longest = 2 * (grid.x.spacing + grid.y.spacing + size);
  return dot(travel, travel) <= longest * longest;
}

/// The skin of the float kernels, at the height `z`.
inline float sweep_skin(const Grid& grid, double z, double radius, double size) {
  return static_cast<float>(std::min(skin_at(grid, z, size), radius / 4));
}

/// Whether a sphere passes its contact so flatly that, off a face, it takes Newton's method.
inline bool grazes(const Grid& grid, const Sweep& sweep, const Point<float>& offset) {
  const double radius = sweep.shape.radius;
  const double closing = dot(convert<double>(offset), sweep.travel);
  return closing * closing <
         radius * arithmetic_skin(grid, radius) * dot(sweep.travel, sweep.travel);
}

/// A shape at the time when a search found it sunk through the skin, `offset` from its contact.
struct Sunk {
  Sunk(const Sweep& sweep, const Point<float>& offset, double its_time)
      : time(its_time),
        radius(sweep.shape.radius),
        excess(
            std::max(radius * radius - dot(convert<double>(offset), convert<double>(offset)), 0.0)),
        closing(std::abs(2 * dot(convert<double>(offset), sweep.travel))),
        speed_squared(dot(sweep.travel, sweep.travel)),
        along_tangent(excess / closing) {}

  double earlier_by(double back) const { return std::min(std::max(0.0, time - back), 1.0); }

  /// Over so short a way the contact hardly moves: its normal turns by under half a degree.
  bool is_near_first_touch() const {
    constexpr double short_way = 1.0 / 128;  // Of the radius.
    return along_tangent * along_tangent * speed_squared <= short_way * short_way * radius * radius;
  }
  /// The time of impact, if that is near.
  double first_touch() const { return earlier_by(along_tangent); }

  double time;
  double radius;
  double excess;   ///< Of the radius's square over the offset's.
  double closing;  ///< The rate at which that grows.
  double speed_squared;
  double along_tangent;  ///< How much earlier it touched the plane of the contact.
};

/// Whether a contact at this time of impact is from above, and not with ground that the shape
/// starts on.
inline bool is_from_open_air(const Grid& grid, const Sweep& sweep, const Point<float>& offset,
                             double time) {
  const double radius = sweep.shape.radius;
  const bool has_come_far = -time * dot(convert<double>(offset), sweep.travel) >
                            skins_of_error * skin_at(grid, sweep.shape.centre.z, radius) * radius;
  return all_of(offset.z > 0, has_come_far);
}

/// The part of a long path that is near the map, and all of a short one. Only that goes into
/// floats.
Stretch stretch_near_map(const Grid& grid, const Sweep& sweep);

/// Fills in `best`, whose measure is the fraction of `travel`, and whose key may be `unsettled`.
/// `clear` or `not_loaded` if there is no contact. The shape must not be `too_thin_for_floats`.
Status first_touch(const Grid& grid, const Sweep& sweep, Candidate& best);

/// The searches behind `first_touch`, whose measure is the time of sinking into the ground. False
/// if a missing tile might hold the contact.
bool sweep_sphere(const Grid& grid, const Sweep& sweep, Candidate& best);
bool sweep_capsule(const Grid& grid, const Sweep& sweep, Candidate& best);

}  // namespace terrain::detail
