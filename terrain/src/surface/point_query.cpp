// Heights and normals, one point at a time. Nearly every point is inside a triangle that is there,
// and takes a short path whose branches depend only on the terrain. The rest go to `locate`.
#include "surface/point_query.hpp"

#include "grid/dispatch.hpp"
#include "surface/facet-inl.hpp"
#include "surface/up_axis.hpp"
#include "terrain/surface.hpp"

namespace terrain {
namespace detail {
namespace {

using Facet = HWY_NAMESPACE::Facet<float>;

constexpr Facet no_facet = {no_height, no_height, no_height};

/// Reads the two legs of a triangle, choosing them by address instead of by a branch.
template <class Stored>
HWY_INLINE Facet read_legs(const SampleCoding& coding, const Stored* corner, std::ptrdiff_t stride,
                           int half, int anti) {
  const Stored* const leg_x = corner + (stride & -std::ptrdiff_t{half});
  const Stored* const leg_y = corner + (half ^ anti ^ 1);
  if constexpr (std::is_same_v<Stored, float>) {
    return {leg_x[0], leg_x[1] - leg_x[0], leg_y[stride] - leg_y[0]};
  } else {
    const std::int32_t code = coding.void_code;
    if (code >= 0 &&
        (leg_x[0] == code || leg_x[1] == code || leg_y[0] == code || leg_y[stride] == code)) {
      return no_facet;
    }
    return {static_cast<float>(leg_x[0] - coding.bias), static_cast<float>(leg_x[1] - leg_x[0]),
            static_cast<float>(leg_y[stride] - leg_y[0])};
  }
}

HWY_INLINE Facet read_facet(const Grid& grid, const TileView& view, std::int32_t column,
                            std::int32_t row, int half) {
  // Tiles are an even number of cells wide, so their own coordinates give the same diagonal.
  const int anti = grid.diagonals.anti_bit(column, row);
  return grid.coding.is_float()
             ? read_legs(grid.coding, view.at<float>(column, row), view.columns, half, anti)
             : read_legs(grid.coding, view.at<std::uint16_t>(column, row), view.columns, half,
                         anti);
}

/// Holds a NaN if the triangle is not there.
HWY_INLINE Facet facet_at(const Grid& grid, const Location& at) {
  if (HWY_LIKELY(grid.is_plain)) {
    return read_facet(grid, grid.whole_view, at.column, at.row, at.half);
  }
  const TileView& view = grid.view(grid.tile_slot(at.column, at.row));
  if (view.samples == nullptr ||
      (view.has_holes && ((grid.cut_halves(at.column, at.row) >> at.half) & 1U) != 0)) {
    return no_facet;
  }
  return read_facet(grid, view, grid.in_tile(at.column), grid.in_tile(at.row), at.half);
}

HWY_INLINE float height_on(const Grid& grid, const Facet& facet, const Location& at) {
  return facet.height(at.x, at.y - static_cast<float>(at.half), grid.coding.scale,
                      grid.coding.offset);
}

HWY_INLINE Point<float> normal_on(const Grid& grid, const Facet& facet, const Location& at) {
  const SlopeScale scale = grid.slope_scale(at.row);
  const auto normal =
      HWY_NAMESPACE::normal_of_slopes(facet.rise_x * scale.x, facet.rise_y * scale.y, 0.0F, 1.0F);
  return {normal.x, normal.y, normal.z};
}

template <class Value>
HWY_INLINE Value describe(const Grid& grid, const Facet& facet, const Location& at, float height) {
  if constexpr (std::is_same_v<Value, float>) {
    return height;
  } else {
    return {height, to_world<float>(normal_on(grid, facet, at), grid.layout.up),
            grid.triangle_id(at.column, at.row, at.half), grid.material(at.column, at.row)};
  }
}

template <class Value>
HWY_NOINLINE Answer<Value> query_with_care(const Grid& grid, double x, double y,
                                           Precision precision) noexcept {
  const Answer<Location> at = locate(grid, x, y, precision);
  if (!at) {
    return at.status();
  }
  const Facet facet = facet_at(grid, *at);
  return describe<Value>(grid, facet, *at, height_on(grid, facet, *at));
}

template <class Value>
HWY_INLINE Answer<Value> query(const Grid& grid, double x, double y, Precision precision) {
  const double in_columns = grid.x.to_cells(x);
  const double in_rows = grid.y.to_cells(y);
  if (HWY_LIKELY(is_below(in_columns, grid.x.length) && is_below(in_rows, grid.y.length))) {
    const Location at = split_into_cells(grid, in_columns, in_rows);
    const Facet facet = facet_at(grid, at);
    const float height = height_on(grid, facet, at);
    if (HWY_LIKELY(!is_nan(height))) {
      return describe<Value>(grid, facet, at, height);
    }
  }
  return query_with_care<Value>(grid, x, y, precision);
}

}  // namespace

Answer<float> height_under(const Grid& grid, double x, double y, Precision precision) {
  return query<float>(grid, x, y, precision);
}

SurfacePoint surface_of(const Grid& grid, const Location& at) {
  const Facet facet = facet_at(grid, at);
  return {height_on(grid, facet, at), normal_on(grid, facet, at)};
}

}  // namespace detail

Answer<float> height_at(const Terrain& terrain, float x, float y) noexcept {
  return detail::query<float>(terrain.grid(), x, y, detail::Precision::single);
}

Answer<float> height_at(const Terrain& terrain, double x, double y) noexcept {
  return detail::query<float>(terrain.grid(), x, y, detail::Precision::full);
}

Answer<Surface> surface_at(const Terrain& terrain, float x, float y) noexcept {
  return detail::query<Surface>(terrain.grid(), x, y, detail::Precision::single);
}

Answer<Surface> surface_at(const Terrain& terrain, double x, double y) noexcept {
  return detail::query<Surface>(terrain.grid(), x, y, detail::Precision::full);
}

}  // namespace terrain
