// Heights and normals, one point at a time, where the caller's inlined code gives up: on maps with
// holes, materials or units of their own, and for points on borders and rims, which go to `locate`.
#include "surface/point_query.hpp"

#include "base/dispatch.hpp"
#include "base/up_axis.hpp"
#include "surface/located_surface-inl.hpp"
#include "terrain/surface.hpp"

namespace terrain::detail {
namespace {

/// `find_facet`, for a triangle that is not a hole.
template <class Scalar>
HWY_INLINE bool find_uncut_facet(const Grid& grid, Scalar x, Scalar y, PointOnFacet& at) {
  if (!find_facet(grid.surface_view(), grid.surface_view().all_steps, x, y, at)) {
    return false;
  }
  if (!grid.has_holes()) {
    return true;
  }
  const auto column = static_cast<std::int32_t>(at.column);
  const auto row = static_cast<std::int32_t>(at.row);
  const unsigned cut =
      grid.is_tiled() ? grid.cut_halves(column, row) : grid.tile(0)->holes.halves(column, row);
  return ((cut >> at.half) & 1U) == 0;
}

template <class Scalar>
HWY_NOINLINE Answer<float> height_with_care(const Grid& grid, Scalar x, Scalar y) {
  const Answer<Location> at = locate(grid, x, y, precision_of<Scalar>);
  return at ? surface_of(grid, *at).height : Answer<float>(at.status());
}

template <class Scalar>
HWY_NOINLINE Answer<Surface> surface_with_care(const Grid& grid, Scalar x, Scalar y) {
  const Answer<Location> at = locate(grid, x, y, precision_of<Scalar>);
  if (!at) {
    return at.status();
  }
  if (!has_true_slopes(grid.layout)) {
    return Status::invalid;
  }
  const SurfacePoint surface = surface_of(grid, *at);
  return Surface{surface.height, to_world<float>(surface.normal, grid.layout.up),
                 grid.triangle_id(at->column, at->row, at->half),
                 grid.material(at->column, at->row)};
}

}  // namespace

template <class Scalar>
Answer<float> height_by_call(const Grid& grid, Scalar x, Scalar y) noexcept {
  if (PointOnFacet at; find_uncut_facet(grid, x, y, at)) [[likely]] {
    return at.height.value;
  }
  return height_with_care(grid, x, y);
}

template <class Scalar>
Answer<Surface> surface_by_call(const Grid& grid, Scalar x, Scalar y) noexcept {
  PointOnFacet at;
  if (grid.layout.units > Units::degrees || !find_uncut_facet(grid, x, y, at)) [[unlikely]] {
    return surface_with_care(grid, x, y);
  }
  const auto column = static_cast<std::int32_t>(at.column);
  const auto row = static_cast<std::int32_t>(at.row);
  const SlopeScale scale = grid.slope_scale(row);
  return Surface{at.height.value,
                 world_normal(grid.surface_view(), at.rise_x * StrictFloat{scale.x},
                              at.rise_y * StrictFloat{scale.y}),
                 grid.triangle_id(column, row, static_cast<int>(at.half)),
                 grid.material(column, row)};
}

template Answer<float> height_by_call(const Grid&, float, float) noexcept;
template Answer<float> height_by_call(const Grid&, double, double) noexcept;
template Answer<Surface> surface_by_call(const Grid&, float, float) noexcept;
template Answer<Surface> surface_by_call(const Grid&, double, double) noexcept;

Answer<float> height_under(const Grid& grid, double x, double y, Precision precision) {
  return precision == Precision::single
             ? height_by_call(grid, static_cast<float>(x), static_cast<float>(y))
             : height_by_call(grid, x, y);
}

void read_surface(const Grid& grid, const Location& at, SurfacePoint& surface) {
  surface = HWY_NAMESPACE::located_surface(grid, at);
}

}  // namespace terrain::detail
