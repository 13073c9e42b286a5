// The geometry of one prop, in doubles and with z up.
#pragma once

#include <array>
#include <limits>
#include <optional>

#include "geometry/stretch.hpp"
#include "placing/barrier.hpp"
#include "terrain/props.hpp"

namespace terrain::detail {

/// What a few steps of arithmetic in doubles lose, relative to the lengths involved.
constexpr double double_rounding = 0x1p-44;

/// A box along the world's axes. Its borders belong to it.
struct Bounds {
  static Bounds around(const Vector& centre, const Vector& half) {
    return {centre - half, centre + half};
  }

  Bounds grown(double margin) const {
    const Vector all_round = {margin, margin, margin};
    return {low - all_round, high + all_round};
  }
  Bounds joined(const Bounds& other) const {
    return {
        {std::min(low.x, other.low.x), std::min(low.y, other.low.y), std::min(low.z, other.low.z)},
        {std::max(high.x, other.high.x), std::max(high.y, other.high.y),
         std::max(high.z, other.high.z)}};
  }
  /// All that it covers on its way.
  Bounds swept(const Vector& move) const { return joined({low + move, high + move}); }

  bool meets(const Bounds& other) const {
    // One branch is easier to predict than six.
    return std::max({low.x - other.high.x, other.low.x - high.x, low.y - other.high.y,
                     other.low.y - high.y, low.z - other.high.z, other.low.z - high.z}) <= 0;
  }
  /// Whether no plane along `delta` and an axis parts the two, as this one moves by it.
  bool meets_on_the_way(const Bounds& other, const Vector& delta) const {
    const Vector aside = cross(other.low + other.high - low - high, delta);
    const Vector size = other.high - other.low + high - low;
    const Vector run = {std::abs(delta.x), std::abs(delta.y), std::abs(delta.z)};
    return std::abs(aside.z) <= size.x * run.y + size.y * run.x &&
           std::abs(aside.x) <= size.y * run.z + size.z * run.y &&
           std::abs(aside.y) <= size.z * run.x + size.x * run.z;
  }
  /// The part of a move by `delta` during which the two meet.
  Stretch stretch_near(const Bounds& other, const Vector& delta) const {
    Stretch near;
    for (const auto axis : {&Vector::x, &Vector::y, &Vector::z}) {
      near.keep_within(0, delta.*axis, other.low.*axis - high.*axis, other.high.*axis - low.*axis);
    }
    return near;
  }
  bool holds(const Bounds& other) const {
    return std::max({low.x - other.low.x, other.high.x - high.x, low.y - other.low.y,
                     other.high.y - high.y, low.z - other.low.z, other.high.z - high.z}) <= 0;
  }

  Vector low;
  Vector high;
};

/// How a point or a segment lies to a solid.
struct Separation {
  double distance = 0;  ///< Negative inside: then it is how far along the normal the way out is.
  Vector normal;        ///< Unit length, out of the solid.
  Vector point;         ///< On the solid.
};

/// Whether the way out of a solid may lead downwards.
enum class Exits : std::uint8_t { any, not_down };

class Solid {
 public:
  Solid(const Prop& prop, UpAxis up);

  const Vector& centre() const { return centre_; }
  Bounds bounds() const;
  const std::array<Vector, 3>& axes() const { return axes_; }
  /// From the centre of a box to three of its faces.
  std::array<Vector, 3> half_edges() const {
    return {axes_[0] * half_.x, axes_[1] * half_.y, axes_[2] * half_.z};
  }
  /// Half of its greatest and of its least thickness, roughly.
  double size() const { return std::max({half_.x, half_.y, half_.z}); }
  double thinness() const { return std::min({half_.x, half_.y, half_.z}); }

  Separation from_point(const Vector& point) const;
  /// The segment runs from `start` to `start + span`.
  Separation from_segment(const Vector& start, const Vector& span, Exits exits = Exits::any) const;

  /// The contact of a sphere that is lowered from the sky, through the x and y of `place`. Its
  /// centre is then `radius` along the normal.
  std::optional<Separation> rest(const Vector& place, double radius) const;

  /// No contact of `rest` is lower than this.
  double lowest_rest() const {
    if (!is_upright_) {
      return -std::numeric_limits<double>::infinity();
    }
    return shape_ == PropShape::sphere ? centre_.z : centre_.z + half_.z;
  }

  /// When a segment that moves by `delta` first comes within `distance`, as a fraction of `delta`.
  struct Approach {
    double fraction = 0;
    Separation contact;
  };
  std::optional<Approach> approach(const Vector& start, const Vector& span, const Vector& delta,
                                   double distance) const;

  /// Of the faces that meet at a contact with this normal, the one that faces most nearly up.
  Vector top_face(const Vector& normal) const;

 private:
  Vector to_local(const Vector& offset) const {
    return {dot(axes_[0], offset), dot(axes_[1], offset), dot(axes_[2], offset)};
  }
  Vector from_local(const Vector& local) const {
    return axes_[0] * local.x + axes_[1] * local.y + axes_[2] * local.z;
  }
  /// How far it extends from its centre along a unit vector.
  double reach_along(const Vector& direction) const;
  double nearest_share(const Vector& start, const Vector& span) const;
  Separation way_out(const Vector& start, const Vector& span, const Vector& inside,
                     Exits exits) const;

  Vector centre_;
  Vector half_;  ///< Along each of its axes.
  std::array<Vector, 3> axes_ = {Vector{1, 0, 0}, Vector{0, 1, 0}, upwards};
  PropShape shape_;
  bool is_upright_ = true;  ///< Its third axis is straight up.
};

}  // namespace terrain::detail
