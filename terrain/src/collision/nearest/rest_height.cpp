// A lowered sphere stops at the highest of its contacts with faces, edges and vertices, each of
// which has a closed form.
#include "collision/nearest/rest_height.hpp"

#include "base/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collision/nearest/rest_height.cpp"
#include <hwy/foreach_target.h>

#include "collision/features/feature_search-inl.hpp"
#include "collision/nearest/formulas-inl.hpp"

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
        formula_(grid, sphere.radius),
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

  static HWY_INLINE float tightened(const Window& /*window*/, float key) { return key; }
  static constexpr bool depends_on_window() { return false; }

  HWY_INLINE bool sieve(const GridRect& cells, SievedCells& kept) const {
    return sieve_cells(grid_, cells, origin, formula_, {infinity, 0}, kept);
  }

  HWY_INLINE void search(const Window& window, Outline outline) {
    const FeatureSearch found(grid_, window, outline, origin, formula_);
    if (found.key() < infinity && found.key() <= best_.key) {
      found.offer(grid_, window, {}, found.key(), 0 - found.measure(), best_);
    }
  }

  const Origin origin;

 private:
  const Grid& grid_;
  float radius_;
  RestFormula formula_;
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

Answer<Rest> rest_on_ground(const Grid& grid, const Shape& sphere, Precision precision) {
  const Point<double>& centre = sphere.centre;
  if (!is_valid(grid, {{}, {}, sphere.radius})) {
    return Status::invalid;
  }
  if (!is_finite(centre) || !grid.has_cell(0, 0)) {
    return Status::outside;
  }
  Candidate best;
  if (!rests_as_a_point(grid, sphere.radius) &&
      !TERRAIN_DISPATCH(rest_searches)(grid, sphere, best)) {
    return Status::not_loaded;
  }
  if (best.found()) {
    best.measure += centre.z;
    return contact_of<Rest>(grid, best);
  }
  // A point rests on what is under it, and where nothing is, that tells why.
  const Answer<Location> at = locate(grid, centre.x, centre.y, precision);
  if (!at) {
    return at.status();
  }
  const Contact under = *contact_at(grid, *at, centre.x, centre.y, 0);
  return Rest{under, under.point.z};
}

}  // namespace terrain::detail
#endif
