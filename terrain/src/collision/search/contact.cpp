#include "collision/search/contact.hpp"

#include "base/dispatch.hpp"
#include "collision/search/tolerance.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collision/search/contact.cpp"
#include <hwy/foreach_target.h>

#include "collision/search/contact-inl.hpp"
#include "surface/located_surface-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE {
namespace {

// On plain floats, compilers would branch at each of these choices, and mispredict.
constexpr hn::CappedTag<float, 1> one_float;

HWY_INLINE auto lane(float value) { return hn::Set(one_float, value); }

HWY_INLINE Location within_its_triangle(const Grid& grid, const Location& at) {
  auto x = lane(at.x);
  auto y = lane(at.y);
  keep_in_triangle(one_float, lane(static_cast<float>(at.half)),
                   lane(static_cast<float>(grid.diagonals().anti_bit(at.column, at.row))), x, y);
  return {at.column, at.row, hn::GetLane(x), hn::GetLane(y), at.half};
}

HWY_INLINE Point<float> normal_of(const Candidate& candidate, float side, float least_offset,
                                  const Point<float>& of_face) {
  const Point<float>& offset = candidate.offset;
  const auto normal = contact_normal(
      one_float, lane(static_cast<float>(candidate.on_face)) > lane(0),
      {lane(of_face.x), lane(of_face.y), lane(of_face.z)},
      {lane(offset.x), lane(offset.y), lane(offset.z)}, lane(side), lane(least_offset));
  return {hn::GetLane(normal.x), hn::GetLane(normal.y), hn::GetLane(normal.z)};
}

template <class Kind>
HWY_INLINE Answer<Kind> assemble(const Grid& grid, const Location& at, const Point<double>& point,
                                 const Point<float>& normal, double number) {
  return Kind{{point, normal, grid.material(at.column, at.row),
               grid.triangle_id(at.column, at.row, at.half)},
              number};
}

}  // namespace

Answer<Impact> at_location(const Grid& grid, const Location& at, double x, double y,
                           double fraction) {
  const SurfacePoint surface = located_surface(grid, at);
  return assemble<Impact>(grid, at, {x, y, surface.height}, surface.normal, fraction);
}

template <class Kind>
Answer<Kind> of_candidate(const Grid& grid, const Candidate& candidate, float side,
                          float least_offset) {
  const Location at = within_its_triangle(grid, candidate.at);
  const SurfacePoint surface = located_surface(grid, at);
  return assemble<Kind>(grid, at,
                        {grid.x.to_world(at.column + double{at.x}),
                         grid.y.to_world(at.row + double{at.y}), surface.height},
                        normal_of(candidate, side, least_offset, surface.normal),
                        side * candidate.measure + 0.0);
}

}  // namespace terrain::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrain::detail {

TERRAIN_KERNELS(location_contacts, at_location);

bool is_above_bounds(const Grid& grid, const Point<double>& point, Precision precision) {
  const Answer<Location> at = locate_cell(grid, point.x, point.y, precision);
  if (!at) {
    return true;
  }
  BoundsNode spare;
  const BoundsNode& node =
      grid.node(0, at->column >> node_shift(0), at->row >> node_shift(0), spare);
  const float highest = node.highest[at->row / leaf_cells % 4 * 4 + at->column / leaf_cells % 4];
  return point.z - highest > 2 * skin_at(grid, point.z, 0);
}

Answer<Impact> contact_at(const Grid& grid, const Location& at, double x, double y,
                          double fraction) {
  return TERRAIN_DISPATCH(location_contacts)(grid, at, x, y, fraction);
}

template <class Kind>
Answer<Kind> contact_of(const Grid& grid, const Candidate& candidate, float side,
                        float least_offset) {
  static TERRAIN_KERNELS(kernels, of_candidate<Kind>);
  return TERRAIN_DISPATCH(kernels)(grid, candidate, side, least_offset);
}

template Answer<Closest> contact_of(const Grid&, const Candidate&, float, float);
template Answer<Rest> contact_of(const Grid&, const Candidate&, float, float);
template Answer<Impact> contact_of(const Grid&, const Candidate&, float, float);

}  // namespace terrain::detail
#endif
