// Every solid is convex, so its signed distance is a convex function along any line. One formula
// for each shape gives that distance from a point, and all else follows from it.
#include "character/props/solid.hpp"

#include <limits>

#include "base/up_axis.hpp"
#include "geometry/crossing.hpp"

namespace terrain::detail {
namespace {

/// The cosine below which a normal counts as square to a face, and so as not touching it.
constexpr double least_facing = 1e-9;

double side_of(double value) { return value < 0 ? -1 : 1; }

/// The part of each coordinate that lies outside a box.
Vector excess_over(const Vector& local, const Vector& half) {
  return {local.x - std::clamp(local.x, -half.x, half.x),
          local.y - std::clamp(local.y, -half.y, half.y),
          local.z - std::clamp(local.z, -half.z, half.z)};
}

/// A vector's direction and length. One of no length points along `otherwise`.
Separation polar(const Vector& vector, const Vector& otherwise) {
  const double size = length(vector);
  return {size, size > 0 ? Vector(vector / size) : otherwise, {}};
}

Separation from_box(const Vector& local, const Vector& half) {
  const Vector excess = excess_over(local, half);
  if (dot(excess, excess) > 0) {
    return polar(excess, upwards);
  }
  const Vector beyond = {std::abs(local.x) - half.x, std::abs(local.y) - half.y,
                         std::abs(local.z) - half.z};
  if (beyond.z >= beyond.x && beyond.z >= beyond.y) {
    return {beyond.z, {0, 0, side_of(local.z)}, {}};
  }
  return beyond.x >= beyond.y ? Separation{beyond.x, {side_of(local.x), 0, 0}, {}}
                              : Separation{beyond.y, {0, side_of(local.y), 0}, {}};
}

/// A cylinder's section through its axis is a box.
Separation from_cylinder(const Vector& local, const Vector& half) {
  const Separation radial = polar(horizontal(local), {1, 0, 0});
  const Separation section = from_box({radial.distance, 0, local.z}, half);
  return {section.distance, radial.normal * section.normal.x + upwards * section.normal.z, {}};
}

/// The share of a segment at which it is nearest to the origin.
double share_nearest_origin(const Vector& start, const Vector& span) {
  const double squared = dot(span, span);
  return squared > 0 ? std::clamp(-dot(start, span) / squared, 0.0, 1.0) : 0;
}

/// The slope of the squared distance to a box is straight between the planes of its faces.
double share_nearest_box(const Vector& start, const Vector& span, const Vector& half) {
  struct End {
    double share;
    double slope;
  };
  const auto end_at = [&](double share) {
    return End{share, dot(excess_over(start + span * share, half), span)};
  };
  End low = end_at(0);
  End high = end_at(1);
  if (low.slope >= 0 || high.slope < 0) {
    return low.slope >= 0 ? 0 : 1;
  }
  for (const auto axis : {&Vector::x, &Vector::y, &Vector::z}) {
    for (const double face : {-(half.*axis), half.*axis}) {
      const double share = span.*axis == 0 ? 0 : (face - start.*axis) / span.*axis;
      if (share > low.share && share < high.share) {
        const End end = end_at(share);
        (end.slope < 0 ? low : high) = end;
      }
    }
  }
  return low.share + (high.share - low.share) * crossing_fraction(low.slope, high.slope);
}

/// A rim and a line have no closed form, so this halves the segment by the distance's slope.
double share_nearest_cylinder(const Vector& start, const Vector& span, const Vector& half) {
  const auto closes_in = [&](double share) {
    return dot(from_cylinder(start + span * share, half).normal, span) < 0;
  };
  if (!closes_in(0) || closes_in(1)) {
    return closes_in(0) ? 1 : 0;
  }
  double low = 0;
  for (int bit = 1; bit < std::numeric_limits<double>::digits; ++bit) {
    const double middle = low + 1 / static_cast<double>(std::uint64_t{1} << bit);
    low = closes_in(middle) ? middle : low;
  }
  return low;
}

}  // namespace

Solid::Solid(const Prop& prop, UpAxis up)
    : centre_(to_z_up(prop.centre, up)),
      half_(prop.radius, prop.radius,
            prop.shape == PropShape::cylinder ? prop.half_height : prop.radius),
      shape_(prop.shape) {
  if (shape_ != PropShape::box) {
    return;
  }
  half_ = to_z_up(prop.half_extents, up);
  // Swapping two axes mirrors the world, which reverses a turn.
  const Rotation& turn = prop.rotation;
  const auto [x, y, z] = to_z_up(Point<float>{turn.x, turn.y, turn.z}, up);
  const double w = up == UpAxis::z ? turn.w : -turn.w;
  const double scale = 2 / (x * x + y * y + z * z + w * w);
  // One by one, since a copy of a fresh array would stall.
  axes_[0] = {1 - scale * (y * y + z * z), scale * (x * y + z * w), scale * (x * z - y * w)};
  axes_[1] = {scale * (x * y - z * w), 1 - scale * (x * x + z * z), scale * (y * z + x * w)};
  axes_[2] = {scale * (x * z + y * w), scale * (y * z - x * w), 1 - scale * (x * x + y * y)};
  is_upright_ = x == 0 && y == 0;
}

double Solid::reach_along(const Vector& direction) const {
  const Vector local = to_local(direction);
  switch (shape_) {
    case PropShape::box:
      return std::abs(local.x) * half_.x + std::abs(local.y) * half_.y +
             std::abs(local.z) * half_.z;
    case PropShape::cylinder:
      return length(horizontal(local)) * half_.x + std::abs(local.z) * half_.z;
    case PropShape::sphere:
      break;
  }
  return half_.x;
}

Bounds Solid::bounds() const {
  return Bounds::around(centre_,
                        {reach_along({1, 0, 0}), reach_along({0, 1, 0}), reach_along(upwards)});
}

Separation Solid::from_point(const Vector& point) const {
  const Vector offset = point - centre_;
  Separation found;
  if (shape_ == PropShape::box) {
    found = from_box(to_local(offset), half_);
    found.normal = from_local(found.normal);
  } else if (shape_ == PropShape::cylinder) {
    found = from_cylinder(offset, half_);
  } else {
    found = polar(offset, upwards);
    found.distance -= half_.x;
  }
  found.point = point - found.normal * found.distance;
  return found;
}

double Solid::nearest_share(const Vector& start, const Vector& span) const {
  const Vector offset = start - centre_;
  if (shape_ == PropShape::sphere || (is_upright_ && span.x == 0 && span.y == 0)) {
    return share_nearest_origin(offset, span);
  }
  return shape_ == PropShape::box ? share_nearest_box(to_local(offset), to_local(span), half_)
                                  : share_nearest_cylinder(offset, span, half_);
}

Separation Solid::from_segment(const Vector& start, const Vector& span, Exits exits) const {
  const Vector nearest = start + span * nearest_share(start, span);
  const Separation found = from_point(nearest);
  // A segment that enters the solid may be nearest just where it does so.
  const double rounding = double_rounding * (magnitude(start) + magnitude(span) + size());
  return found.distance > rounding || span == Vector{} ? found
                                                       : way_out(start, span, nearest, exits);
}

// The shortest of the moves that separate the two. For a box, one of these is the shortest of all.
Separation Solid::way_out(const Vector& start, const Vector& span, const Vector& inside,
                          Exits exits) const {
  const Vector offset = start - centre_;
  Separation best = {-std::numeric_limits<double>::infinity(), upwards, {}};
  const auto consider = [&](const Vector& line) {
    const Vector direction = unit(line);
    for (const Vector& normal : {direction, Vector(-direction)}) {
      const double distance =
          dot(offset, normal) + std::min(dot(span, normal), 0.0) - reach_along(normal);
      if (distance > best.distance && normal != Vector{} &&
          (exits == Exits::any || normal.z >= 0)) {
        best = {distance, normal, {}};
      }
    }
  };
  for (const Vector& axis : axes_) {
    consider(axis);
    consider(cross(axis, span));
  }
  consider(inside - centre_);
  consider(horizontal(inside - centre_));
  const double lead = dot(span, best.normal);
  const Vector deepest = std::abs(lead) <= least_facing * magnitude(span) ? inside
                         : lead > 0                                       ? start
                                                                          : Vector(start + span);
  best.point = deepest - best.normal * best.distance;
  return best;
}

// Newton's method on a convex function never passes its first root. This is also known as
// conservative advancement.
std::optional<Solid::Approach> Solid::approach(const Vector& start, const Vector& span,
                                               const Vector& delta, double distance) const {
  // Far from the origin, positions along the way would be rounded too coarsely to converge.
  Solid centred = *this;
  centred.centre_ = {};
  const Vector offset = start - centre_;
  const double rounding = 2 * double_rounding * (magnitude(offset) + magnitude(span) + size());
  // A graze is slowest: each round leaves a quarter of the gap, so 22 reach the rounding.
  constexpr int most_rounds = 64;
  Approach found;
  for (int round = 0; round < most_rounds; ++round) {
    const Separation here = centred.from_segment(offset + delta * found.fraction, span);
    // On the surface itself, rounding would choose between the faces of an edge.
    const bool keeps_normal = round > 0 && std::abs(here.distance) <= rounding;
    found.contact = {here.distance, keeps_normal ? found.contact.normal : here.normal,
                     here.point + centre_};
    const double gap = here.distance - distance;
    if (gap <= rounding) {
      break;
    }
    const double closing = -dot(here.normal, delta);
    if (closing * (1 - found.fraction) < gap - rounding) {
      return std::nullopt;
    }
    found.fraction = std::min(found.fraction + gap / closing, 1.0);
  }
  return found;
}

std::optional<Separation> Solid::rest(const Vector& place, double radius) const {
  if (!is_upright_) {
    const double reach = reach_along(upwards) + radius + size();
    const std::optional<Approach> met =
        approach({place.x, place.y, centre_.z + reach}, {}, upwards * (-2 * reach), radius);
    return met ? std::optional(met->contact) : std::nullopt;
  }
  // The rest is a sphere on the nearest point of a flat top, or on another sphere's centre.
  const bool is_sphere = shape_ == PropShape::sphere;
  const Vector level = {place.x, place.y, centre_.z};
  Vector aside = level - centre_;
  if (shape_ == PropShape::box) {
    aside = from_local(excess_over(to_local(aside), half_));
  } else if (!is_sphere) {
    const double out = length(aside);
    aside = aside * (out > half_.x ? 1 - half_.x / out : 0);
  }
  const double reach = radius + (is_sphere ? half_.x : 0);
  const double squared_rise = reach * reach - dot(aside, aside);
  if (squared_rise < 0) {
    return std::nullopt;
  }
  const Vector normal =
      aside == Vector{} ? upwards : Vector((aside + upwards * std::sqrt(squared_rise)) / reach);
  return Separation{radius, normal,
                    is_sphere ? centre_ + normal * half_.x : level - aside + upwards * half_.z};
}

Vector Solid::top_face(const Vector& normal) const {
  if (shape_ == PropShape::sphere) {
    return normal;
  }
  Vector top = -upwards;
  for (const Vector& axis : axes_) {
    const double facing = dot(axis, normal);
    if (std::abs(facing) > least_facing && axis.z * side_of(facing) > top.z) {
      top = axis * side_of(facing);
    }
  }
  return top;
}

}  // namespace terrain::detail
