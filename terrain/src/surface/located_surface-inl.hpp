// The height and normal in a triangle that is known to be there. Compiled once per SIMD target.
#if defined(TERRAIN_LOCATED_SURFACE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_LOCATED_SURFACE_INL
#undef TERRAIN_LOCATED_SURFACE_INL
#else
#define TERRAIN_LOCATED_SURFACE_INL
#endif

#include "surface/facet-inl.hpp"
#include "surface/point_query.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE {

template <class Stored>
HWY_INLINE Facet<float> read_facet(const Grid& grid, const Location& at) {
  const TileView& view = grid.view_at(at.column, at.row);
  const Stored* const first = view.at<Stored>(grid.in_tile(at.column), grid.in_tile(at.row));
  const Stored* const leg_x = first + std::ptrdiff_t{at.half} * view.columns;
  const Stored* const leg_y =
      first + leg_column(at.half, grid.diagonals().anti_bit(at.column, at.row));
  return {grid.coding().value_of(leg_x[0]), static_cast<float>(leg_x[1] - leg_x[0]),
          static_cast<float>(leg_y[view.columns] - leg_y[0])};
}

HWY_INLINE Point<float> normal_on(SlopeScale scale, const Facet<float>& facet) {
  const Normal<float> normal =
      normal_of_slopes(facet.rise_x * scale.x, facet.rise_y * scale.y, 0.0F, 1.0F);
  return {normal.x, normal.y, normal.z};
}

HWY_INLINE float height_on(const SampleCoding& coding, const Facet<float>& facet,
                           const Location& at) {
  return facet.height(at.x, at.y - static_cast<float>(at.half), coding.scale, coding.offset);
}

HWY_INLINE SurfacePoint located_surface(const Grid& grid, const Location& at) {
  const Facet<float> facet =
      grid.coding().is_float() ? read_facet<float>(grid, at) : read_facet<std::uint16_t>(grid, at);
  const Slopes slopes = grid.slopes(at.column, at.row, facet.rise_x, facet.rise_y);
  const Normal<float> normal = normal_of_slopes(slopes.x, slopes.y, 0.0F, 1.0F);
  return {height_on(grid.coding(), facet, at), {normal.x, normal.y, normal.z}};
}

}  // namespace terrain::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
