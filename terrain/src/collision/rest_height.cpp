// A lowered sphere stops at the highest of its contacts with faces, edges and vertices, each of
// which has a closed form.
#include "collision/rest_height.hpp"

#include "grid/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collision/rest_height.cpp"
#include <hwy/foreach_target.h>

#include "collision/face_scan-inl.hpp"
#include "collision/nearest-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE {
namespace shapes {
namespace {

/// The key is minus the height of the sphere's lowest point.
class RestQuery {
 public:
  HWY_INLINE RestQuery(const Grid& grid, const Shape& sphere, Candidate& best)
      : origin(in_cells(grid, sphere.centre)),
        grid_(grid),
        radius_(static_cast<float>(sphere.radius)),
        rounding_(static_cast<float>(arithmetic_skin(grid, sphere.radius) / 4)),
        best_(best) {}

  HWY_INLINE double limit() const { return best_.key; }

  HWY_INLINE Floats keys(const Boxes& boxes) const {
    const Vectors offset = boxes.offset_to({zero(), zero(), zero()});
    const Floats drop_squared =
        all(radius_ * radius_) - (offset.x * offset.x + offset.y * offset.y);
    const Floats highest = lesser(boxes.max.z, all(4 * greatest_length));
    return pick(drop_squared >= zero(), (all(radius_) - hn::Sqrt(drop_squared)) - highest,
                all(infinity));
  }

  HWY_INLINE void test(const Window& window, const Turn& turn) {
    const Triangles triangles = triangles_of(grid_, window, turn, Frame(origin, window));
    const Vectors& corner = triangles.corner;
    const Floats one = all(1.0F);

    const Planes planes(triangles);
    const PlaneContact face = on_plane(zero() - planes.clearance(corner), planes.normal_squared);
    const Vectors offset = {zero() - planes.slope_x * face.drop,
                            zero() - planes.slope_y * face.drop, face.drop};
    const Floats alpha = (zero() - offset.x - corner.x) * triangles.per_leg_x;
    const Floats beta = (zero() - offset.y - corner.y) * triangles.per_leg_y;
    const Flags off_face = Sides(alpha, beta).beyond_any();
    Rest rest = {pick(off_face, all(-infinity), zero() - face.key), {alpha, beta, offset, zero()}};

    const Floats per_diagonal = all(1 / grid_.cell_shape.diagonal);
    const Floats sign_x = hn::CopySignToAbs(one, triangles.leg_x);
    const Floats sign_y = hn::CopySignToAbs(one, triangles.leg_y);
    Rest edge =
        on_edge(corner, {sign_x, zero(), planes.slope_x * sign_x}, hn::Abs(triangles.leg_x));
    keep_higher(off_face, edge, edge.touches.alpha, zero(), rest);
    edge = on_edge(corner, {zero(), sign_y, planes.slope_y * sign_y}, hn::Abs(triangles.leg_y));
    keep_higher(off_face, edge, zero(), edge.touches.alpha, rest);
    edge = on_edge(
        {corner.x + triangles.leg_x, corner.y, corner.z + triangles.rise_x},
        Vectors{zero() - triangles.leg_x, triangles.leg_y, triangles.rise_y - triangles.rise_x} *
            per_diagonal,
        all(grid_.cell_shape.diagonal));
    keep_higher(off_face, edge, one - edge.touches.alpha, edge.touches.alpha, rest);

    const Floats key =
        rest.touches.rank * (all(rounding_) + hn::Abs(rest.height) * all(float_rounding)) -
        rest.height;
    offer_least(grid_, window, turn, both(triangles.present, rest.height > all(-infinity)), key,
                rest.height, rest.touches, best_);
  }

  HWY_INLINE void search(const Window& window, bool /*is_leaf*/) {
    scan_window(grid_, window, *this);
  }

  /// On a plane of gradient g, with k = √(1 + |g|²), the contact is r·g/k uphill of the centre,
  /// which is r·k over the plane.
  HWY_INLINE PlaneContact on_plane(Floats clearance, Floats normal_squared) const {
    const Floats k = hn::Sqrt(normal_squared);
    return {clearance - all(radius_) * (k - all(1.0F)), all(radius_) / k};
  }

  /// A sphere rises from its tangent plane at least as fast as a parabola.
  HWY_INLINE Floats bound(Floats key, Floats excess_squared) const {
    return key + excess_squared * all(0.5F / radius_);
  }

  static HWY_INLINE double measure_of(float key) { return 0 - key; }
  HWY_INLINE Candidate& best() { return best_; }

  const Origin origin;

 private:
  struct Rest {
    Floats height;
    Touches touches;
  };

  /// The edge runs `length` across the map in a direction whose horizontal part is a unit vector,
  /// and whose z is the slope m. Its vertical plane cuts the sphere in a circle of radius ρ, which
  /// touches it ρ·m/√(1 + m²) uphill of the centre, or else at its end. The height is NaN if they
  /// do not meet, and `alpha` is the fraction along the edge.
  HWY_INLINE Rest on_edge(const Vectors& start, const Vectors& direction, Floats length) const {
    const Floats nearest = zero() - (start.x * direction.x + start.y * direction.y);
    const Floats beside = start.x * direction.y - start.y * direction.x;
    const Floats circle_squared = all(radius_ * radius_) - beside * beside;
    const Floats free_drop = hn::Sqrt(circle_squared / (direction.z * direction.z + all(1.0F)));
    const Floats free_along = nearest + direction.z * free_drop;
    const Floats along = clamp(free_along, zero(), length);
    const Floats drop = pick(along == free_along, free_drop,
                             hn::Sqrt(circle_squared - (along - nearest) * (along - nearest)));
    const Vectors contact = start + direction * along;
    const Floats fraction = along / length;
    return {
        contact.z + (drop - all(radius_)),
        {fraction, zero(), {zero() - contact.x, zero() - contact.y, drop}, rank_on_edge(fraction)}};
  }

  static HWY_INLINE void keep_higher(Flags allowed, const Rest& edge, Floats alpha, Floats beta,
                                     Rest& rest) {
    const Flags higher = both(allowed, edge.height > rest.height);
    rest = {pick(higher, edge.height, rest.height),
            choose(higher, {alpha, beta, edge.touches.offset, edge.touches.rank}, rest.touches)};
  }

  const Grid& grid_;
  float radius_;
  float rounding_;
  Candidate& best_;
};

}  // namespace
}  // namespace shapes

bool find_rest(const Grid& grid, const Shape& sphere, Candidate& best) {
  shapes::RestQuery query(grid, sphere, best);
  return shapes::Search(grid, query).run(cells_under(grid, sphere, {}));
}

}  // namespace terrain::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrain::detail {

TERRAIN_KERNELS(rest_searches, find_rest);

Answer<Contact> rest_on_ground(const Grid& grid, const Shape& sphere, Precision precision) {
  const Point<double>& centre = sphere.centre;
  if (!is_valid(grid, {{}, {}, sphere.radius})) {
    return Status::invalid;
  }
  if (!is_finite(centre) || !grid.has_cell(0, 0)) {
    return Status::outside;
  }
  Candidate best;
  if (sphere.radius >= smallest_radius(grid) &&
      !TERRAIN_DISPATCH(rest_searches)(grid, sphere, best)) {
    return Status::not_loaded;
  }
  if (best.found()) {
    best.measure += centre.z;
    return contact_of(grid, best, 1, 0);
  }
  // A point rests on what is under it, and where nothing is, that tells why.
  const Answer<Location> at = locate(grid, centre.x, centre.y, precision);
  if (!at) {
    return at.status();
  }
  Contact contact = contact_at(grid, *at, centre.x, centre.y);
  contact.measure = contact.point.z;
  return contact;
}

}  // namespace terrain::detail
#endif
