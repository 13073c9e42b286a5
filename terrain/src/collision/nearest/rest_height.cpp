// A lowered sphere stops at the highest of its contacts with faces, edges and vertices, each of
// which has a closed form.
#include "collision/nearest/rest_height.hpp"

#include "base/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collision/nearest/rest_height.cpp"
#include <hwy/foreach_target.h>

#include "collision/features/feature_search-inl.hpp"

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

  HWY_INLINE void search(const Window& window, Outline outline) {
    const Frame frame(origin, window);
    const FeatureSearch found(grid_, window, outline, frame, *this);
    if (found.key() < infinity && found.key() <= best_.key) {
      found.offer(grid_, window, frame, {}, found.key(), 0 - found.measure(), best_);
    }
  }

  static HWY_INLINE Vectors travel() { return {zero(), zero(), zero()}; }

  /// A feature that passes d beside the centre meets a section of the sphere whose radius is
  /// ρ = √(r² − d²). With k the length of its simplified normal, the centre rests ρ·k over the
  /// feature, and ρ/k over the contact.
  template <class Kind>
  HWY_INLINE Meeting meet(const Kind& feature, const Vectors& centre,
                          const Vectors& /*travel*/) const {
    const Vectors across = feature.across(centre);
    const Floats section_squared = all(radius_ * radius_) - feature.beside_squared(across);
    const Floats rise = hn::Sqrt(section_squared * feature.normal_squared);
    return {across.z - (rise - all(radius_)), centre, rise * feature.per_normal_squared};
  }

  HWY_INLINE Floats key(Floats measure, Floats rank) const {
    // Written so that an infinite measure stays so.
    const Floats relative = rank * all(float_rounding);
    return greater(measure * (all(1.0F) + relative), measure * (all(1.0F) - relative)) +
           rank * all(rounding_);
  }

  const Origin origin;

 private:
  const Grid& grid_;
  float radius_;
  float rounding_;
  Candidate& best_;
};

}  // namespace
}  // namespace shapes

bool find_rest(const Grid& grid, const Shape& sphere, Candidate& best) {
  return shapes::search<shapes::RestQuery>(grid, cells_around(grid, sphere), sphere, best);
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
  // Float arithmetic cannot tell a smaller sphere from a point.
  if (sphere.radius >= arithmetic_skin(grid, 0) / 4 &&
      !TERRAIN_DISPATCH(rest_searches)(grid, sphere, best)) {
    return Status::not_loaded;
  }
  if (best.found()) {
    best.measure += centre.z;
    return contact_of(grid, best);
  }
  // A point rests on what is under it, and where nothing is, that tells why.
  const Answer<Location> at = locate(grid, centre.x, centre.y, precision);
  if (!at) {
    return at.status();
  }
  Contact contact = *contact_at(grid, *at, centre.x, centre.y, 0);
  contact.measure = contact.point.z;
  return contact;
}

}  // namespace terrain::detail
#endif
