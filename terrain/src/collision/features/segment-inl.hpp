// The point of a triangle that is nearest to a segment, for a triangle in each lane. Compiled once
// per SIMD target.
#if defined(TERRAIN_SEGMENT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_SEGMENT_INL
#undef TERRAIN_SEGMENT_INL
#else
#define TERRAIN_SEGMENT_INL
#endif

#include "collision/features/triangles-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE::shapes {

/// The plane of each triangle, whose simplified normal is (−slope_x, −slope_y, 1).
struct Planes {
  HWY_INLINE explicit Planes(const Triangles& triangles)
      : slope_x(triangles.rise_x * triangles.per_leg_x),
        slope_y(triangles.rise_y * triangles.per_leg_y),
        normal_squared(slope_x * slope_x + slope_y * slope_y + all(1.0F)),
        per_normal_squared(all(1.0F) / normal_squared) {}

  /// A vector's dot product with the normal: how far its tip is over the plane through its tail.
  HWY_INLINE Floats clearance(const Vectors& vector) const {
    return vector.z - (vector.x * slope_x + vector.y * slope_y);
  }

  Floats slope_x;
  Floats slope_y;
  Floats normal_squared;
  Floats per_normal_squared;
};

/// Which edges a point of the plane lies beyond. One within rounding of an edge is on the face,
/// so that no point falls between two triangles of one plane.
struct Sides {
  HWY_INLINE Sides(Floats alpha, Floats beta)
      : beyond_x_leg(beta < all(-arithmetic_rounding)),
        beyond_y_leg(alpha < all(-arithmetic_rounding)),
        beyond_diagonal(alpha + beta > all(1 + arithmetic_rounding)) {}

  HWY_INLINE Flags beyond_any() const {
    return either(either(beyond_x_leg, beyond_y_leg), beyond_diagonal);
  }

  Flags beyond_x_leg;
  Flags beyond_y_leg;
  Flags beyond_diagonal;
};

HWY_INLINE Floats magnitude_of(const Vectors& vector) {
  return hn::Abs(vector.x) + hn::Abs(vector.y) + hn::Abs(vector.z);
}

/// 1 inside an edge, and 2 at its ends.
HWY_INLINE Floats rank_on_edge(Floats along) {
  return pick(both(along > zero(), along < all(1.0F)), all(1.0F), all(2.0F));
}

/// Projects a point, given from the right angle, onto the plane. If that leaves the triangle, the
/// nearest point is on an edge that the projection lies beyond.
HWY_INLINE Touches nearest_to_point(const Triangles& triangles, const Planes& planes,
                                    const Vectors& point) {
  const Floats one = all(1.0F);
  const Floats along_normal = planes.clearance(point) * planes.per_normal_squared;
  const Vectors to_plane = {planes.slope_x * along_normal, planes.slope_y * along_normal,
                            zero() - along_normal};
  const Floats alpha = (point.x + to_plane.x) * triangles.per_leg_x;
  const Floats beta = (point.y + to_plane.y) * triangles.per_leg_y;
  const Sides sides(alpha, beta);

  // Projections onto the edges, as numerator and denominator.
  const Floats on_x = point.x * triangles.leg_x + point.z * triangles.rise_x;
  const Floats on_y = point.y * triangles.leg_y + point.z * triangles.rise_y;
  const Floats x_squared = triangles.leg_x * triangles.leg_x + triangles.rise_x * triangles.rise_x;
  const Floats y_squared = triangles.leg_y * triangles.leg_y + triangles.rise_y * triangles.rise_y;
  const Vectors diagonal = {zero() - triangles.leg_x, triangles.leg_y,
                            triangles.rise_y - triangles.rise_x};
  const Floats on_diagonal =
      dot({point.x - triangles.leg_x, point.y, point.z - triangles.rise_x}, diagonal);

  // Beyond two edges, one gives way if the point is past the vertex that they share.
  const Flags takes_x =
      unless(sides.beyond_x_leg, either(both(sides.beyond_y_leg, on_x <= zero()),
                                        both(sides.beyond_diagonal, on_x >= x_squared)));
  const Flags takes_y = unless(sides.beyond_y_leg, both(sides.beyond_diagonal, on_y >= y_squared));
  const Floats along =
      clamp(pick(takes_x, on_x, pick(takes_y, on_y, on_diagonal)) /
                pick(takes_x, x_squared, pick(takes_y, y_squared, dot(diagonal, diagonal))),
            zero(), one);
  const Floats edge_alpha = pick(takes_x, along, hn::IfThenZeroElse(takes_y, one - along));
  const Floats edge_beta = hn::IfThenZeroElse(takes_x, along);
  const Vectors on_edge = {edge_alpha * triangles.leg_x, edge_beta * triangles.leg_y,
                           edge_alpha * triangles.rise_x + edge_beta * triangles.rise_y};

  const Flags off_face = sides.beyond_any();
  return {pick(off_face, edge_alpha, alpha), pick(off_face, edge_beta, beta),
          pick(off_face, point - on_edge, Vectors{zero(), zero(), zero()} - to_plane),
          hn::IfThenElseZero(off_face, rank_on_edge(along))};
}

/// A plane between a box and a segment.
struct Parting {
  Vectors normal;  ///< Unit length, towards the segment.
  Floats gap;      ///< No more than their distance along it. NaN for an endless box.
};

/// The axis of a capsule. It may have no length.
class Segment {
 public:
  explicit Segment(const Shape& shape) : axis_(convert<float>(shape.axis)) {}

  HWY_INLINE Boxes widen(const Boxes& boxes) const { return boxes.widened_for(all(axis_)); }

  /// Square to the way from each box's middle to the segment. Where the segment is slanted and
  /// longer than the boxes, that parts it from far more of them than widening does.
  HWY_INLINE Parting parting_from(const Boxes& boxes, const Vectors& start) const {
    const Vectors axis = all(axis_);
    const Vectors half = (boxes.max - boxes.min) * all(0.5F);
    const Vectors to_start = start - (boxes.min + half);
    const Vectors away =
        to_start + axis * clamp(negated(dot(to_start, axis)) / dot(axis, axis), zero(), all(1.0F));
    const Vectors normal = away * (all(1.0F) / hn::Sqrt(dot(away, away)));
    const Floats box_reach = dot(half, {hn::Abs(normal.x), hn::Abs(normal.y), hn::Abs(normal.z)});
    const Floats rounding = all(skins_of_error * arithmetic_rounding) *
                            (magnitude_of(start) + magnitude_of(to_start) + magnitude_of(axis));
    return {normal,
            dot(to_start, normal) + lesser(dot(axis, normal), zero()) - box_reach - rounding};
  }

  HWY_INLINE Floats clearance(const Planes& planes, const Vectors& start) const {
    return planes.clearance(start) + lesser(planes.clearance(all(axis_)), zero());
  }

  /// Unless the segment pierces the triangle, the nearest pair holds an end of it or is on an edge.
  HWY_NOINLINE Touches nearest(const Triangles& triangles, const Planes& planes,
                               const Vectors& start, Floats rounding) const {
    const Vectors axis = all(axis_);
    const Vectors x_end = {triangles.leg_x, zero(), triangles.rise_x};
    const Vectors y_end = {zero(), triangles.leg_y, triangles.rise_y};
    Touches best = nearest_to_point(triangles, planes, start);
    Floats best_key = key_of(best, rounding);
    keep_nearer(nearest_to_point(triangles, planes, start + axis), rounding, best, best_key);

    Touches edge = nearest_on_edge(start, x_end);
    keep_nearer({edge.alpha, zero(), edge.offset, edge.rank}, rounding, best, best_key);
    edge = nearest_on_edge(start, y_end);
    keep_nearer({zero(), edge.alpha, edge.offset, edge.rank}, rounding, best, best_key);
    edge = nearest_on_edge(start - x_end, y_end - x_end);
    keep_nearer({all(1.0F) - edge.alpha, edge.alpha, edge.offset, edge.rank}, rounding, best,
                best_key);

    const Floats crossing = (zero() - planes.clearance(start)) / planes.clearance(axis);
    const Floats alpha = (start.x + axis.x * crossing) * triangles.per_leg_x;
    const Floats beta = (start.y + axis.y * crossing) * triangles.per_leg_y;
    const Flags pierces =
        unless(both(crossing >= zero(), crossing <= all(1.0F)), Sides(alpha, beta).beyond_any());
    return choose(pierces, {alpha, beta, {zero(), zero(), zero()}, zero()}, best);
  }

 private:
  static HWY_INLINE Floats key_of(const Touches& touches, Floats rounding) {
    return hn::Sqrt(dot(touches.offset, touches.offset)) + touches.rank * rounding;
  }

  static HWY_INLINE void keep_nearer(const Touches& other, Floats rounding, Touches& best,
                                     Floats& best_key) {
    const Floats key = key_of(other, rounding);
    best = choose(key < best_key, other, best);
    best_key = lesser(key, best_key);
  }

  /// For an edge that starts at 0, with `alpha` as the fraction along it.
  HWY_INLINE Touches nearest_on_edge(const Vectors& start, const Vectors& edge) const {
    const Floats one = all(1.0F);
    const Vectors axis = all(axis_);
    const Floats per_axis_squared = one / dot(axis, axis);
    // Seen along the axis, the segment is a point, and the lines' nearest pair is its projection.
    const Vectors edge_across = edge - axis * (dot(edge, axis) * per_axis_squared);
    const Vectors start_across = start - axis * (dot(start, axis) * per_axis_squared);
    const Floats first_guess =
        clamp(dot(start_across, edge_across) / dot(edge_across, edge_across), zero(), one);
    const Vectors on_axis =
        start + axis * clamp(dot(edge * first_guess - start, axis) * per_axis_squared, zero(), one);
    const Floats along = clamp(dot(on_axis, edge) / dot(edge, edge), zero(), one);
    return {along, zero(), on_axis - edge * along, rank_on_edge(along)};
  }

  Point<float> axis_;
};

}  // namespace terrain::detail::HWY_NAMESPACE::shapes
HWY_AFTER_NAMESPACE();

#endif
