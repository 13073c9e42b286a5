// The triangle under a point, and its height, as code to inline. Not part of the interface.
//
// It takes points that lie inside a cell, on a triangle with no void corner. Borders, rims and
// misses are left to the library. No branch depends on the point's triangle, and instructions are
// few, because a processor overlaps the cache misses of as many queries as its window holds.
// The arithmetic is that of the batch kernel, in the same order.
#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "terrain/detail/strict_float.hpp"
#include "terrain/detail/surface_view.hpp"

namespace terrain::detail {

/// A point on a triangle, and that triangle's plane in sample values and cells.
struct PointOnFacet {
  std::size_t column;
  std::size_t row;
  std::size_t half;
  StrictFloat x;  ///< The offset into the cell, from 0 to 1.
  StrictFloat y;
  StrictFloat anchor;  ///< The value at the start of the leg along x.
  StrictFloat rise_x;
  StrictFloat rise_y;
  StrictFloat height;
};

#if defined(TERRAIN_STRICT_X86)

// Here x and y are worked on as a pair, which takes a third fewer instructions.

/// Takes a point's coordinates in cells as their truncations, their sign bits and their fractions.
TERRAIN_INLINE bool take_cell(const SurfaceView& view, __m128i cells, int signs, __m128 offsets,
                              PointOnFacet& at) noexcept {
  const auto both = static_cast<std::uint64_t>(_mm_cvtsi128_si64(cells));
  const auto column = static_cast<std::uint32_t>(both);
  const auto row = static_cast<std::uint32_t>(both >> 32U);
  at.column = column;
  at.row = row;
  at.x = {offsets[0]};
  at.y = {_mm_castsi128_ps(_mm_shuffle_epi32(_mm_castps_si128(offsets), 1))[0]};
  // NaN and huge numbers are truncated to 2³¹.
  return signs == 0 && column < view.cells[0] && row < view.cells[1];
}

TERRAIN_INLINE bool find_cell(const SurfaceView& view, __m128d point, PointOnFacet& at) noexcept {
  const __m128d in_cells = barrier(barrier(barrier(point) - _mm_load_pd(view.origin.data())) *
                                   _mm_load_pd(view.cells_per_unit.data()));
  const __m128i cells = _mm_cvttpd_epi32(in_cells);
  const __m128d offsets = barrier(in_cells - barrier(_mm_cvtepi32_pd(cells)));
  return take_cell(view, cells, _mm_movemask_pd(in_cells), barrier(_mm_cvtpd_ps(offsets)), at);
}

/// Sets the cell and the offset. False for a point beyond the borders, or on a far one.
template <class Scalar>
TERRAIN_INLINE bool find_cell(const SurfaceView& view, unsigned wanted, Scalar x, Scalar y,
                              PointOnFacet& at) noexcept {
  if constexpr (std::is_same_v<Scalar, float>) {
    const __m128 point = barrier(_mm_setr_ps(x, y, 0, 0));
    if ((wanted & steps::locate_in_floats) != 0) [[likely]] {
      const __m128 in_cells = barrier(point * _mm_load_ps(view.float_cells_per_unit.data()));
      const __m128i cells = _mm_cvttps_epi32(in_cells);
      return take_cell(view, cells, _mm_movemask_ps(in_cells),
                       barrier(in_cells - barrier(_mm_cvtepi32_ps(cells))), at);
    }
    return wanted != 0 && find_cell(view, _mm_cvtps_pd(point), at);
  } else {
    return wanted != 0 && find_cell(view, _mm_setr_pd(x, y), at);
  }
}

#else

TERRAIN_INLINE bool find_on_axis(const SurfaceView& view, std::size_t axis, double coordinate,
                                 std::size_t& cell, StrictFloat& offset) noexcept {
  const double in_cells =
      barrier(barrier(barrier(coordinate) - view.origin[axis]) * view.cells_per_unit[axis]);
  // As integers, negative doubles and NaN are the largest.
  if (std::bit_cast<std::uint64_t>(in_cells) >=
      std::bit_cast<std::uint64_t>(static_cast<double>(view.cells[axis]))) {
    return false;
  }
  const auto whole = static_cast<std::int32_t>(in_cells);
  cell = static_cast<std::size_t>(whole);
  offset = {barrier(static_cast<float>(barrier(in_cells - barrier(static_cast<double>(whole)))))};
  return true;
}

template <class Scalar>
TERRAIN_INLINE bool find_cell(const SurfaceView& view, unsigned wanted, Scalar x, Scalar y,
                              PointOnFacet& at) noexcept {
  return wanted != 0 && find_on_axis(view, 0, static_cast<double>(barrier(x)), at.column, at.x) &&
         find_on_axis(view, 1, static_cast<double>(barrier(y)), at.row, at.y);
}

#endif

/// Where a triangle's samples are, counted in samples.
struct FacetPlace {
  const std::byte* samples;
  std::ptrdiff_t first;  ///< Of the cell.
  std::ptrdiff_t stride;
  std::ptrdiff_t leg_x;  ///< The legs' starts, from `first`.
  std::ptrdiff_t leg_y;
};

/// Sets the half, on a plain, untiled map.
TERRAIN_INLINE FacetPlace find_plain_half(const SurfaceView& view, PointOnFacet& at) noexcept {
  const PlainLegs& legs = view.plain_legs;
  at.half = at.y.value > at.x.value ? 1 : 0;
  return {
      view.whole.samples,
      static_cast<std::ptrdiff_t>(at.row) * legs.stride + static_cast<std::ptrdiff_t>(at.column),
      legs.stride, legs.along_x[at.half], legs.along_y[at.half]};
}

/// The same on any map. The samples are null where the tile has none.
TERRAIN_INLINE FacetPlace find_half(const SurfaceView& view, unsigned wanted,
                                    PointOnFacet& at) noexcept {
  const TileView* tile = &view.whole;
  std::size_t column = at.column;
  std::size_t row = at.row;
  if ((wanted & steps::find_tile) != 0) {
    tile = view.tiles + (row >> view.tile_shift) * view.tiles_in_row + (column >> view.tile_shift);
    column &= view.tile_mask;
    row &= view.tile_mask;
  }
  const CellCut* cut = view.cuts.data();
  StrictFloat diagonal = at.x;
  if ((wanted & steps::find_diagonal) != 0) {
    cut += column % 2 + 2 * (row % 2);
    diagonal = {std::abs((at.x - StrictFloat{cut->anti}).value)};
  }
  at.half = at.y.value > diagonal.value ? 1 : 0;
  const std::ptrdiff_t stride = tile->columns;
  return {tile->samples,
          static_cast<std::ptrdiff_t>(row) * stride + static_cast<std::ptrdiff_t>(column), stride,
          static_cast<std::ptrdiff_t>(at.half) * stride, cut->leg_columns[at.half]};
}

/// Sets the plane and the height. False if a corner is void.
template <class Stored>
TERRAIN_INLINE bool read_facet(const SurfaceView& view, const FacetPlace& place, std::int32_t bias,
                               bool has_void_code, PointOnFacet& at) noexcept {
  const Stored* const first = reinterpret_cast<const Stored*>(place.samples) + place.first;
#if defined(__GNUC__)
  // The cell is known some 20 cycles before the half is.
  __builtin_prefetch(first);
  __builtin_prefetch(first + place.stride);
#endif
  const Stored x_start = first[place.leg_x];
  const Stored x_end = first[place.leg_x + 1];
  const Stored y_start = first[place.leg_y];
  const Stored y_end = first[place.leg_y + place.stride];
  if constexpr (std::is_same_v<Stored, float>) {
    at.anchor = {x_start};
    at.rise_x = StrictFloat{x_end} - StrictFloat{x_start};
    at.rise_y = StrictFloat{y_end} - StrictFloat{y_start};
  } else {
    const std::int32_t none = view.void_code;
    if (has_void_code && (x_start == none || x_end == none || y_start == none || y_end == none))
        [[unlikely]] {
      return false;
    }
    at.anchor = to_float(x_start - bias);
    at.rise_x = to_float(x_end - x_start);
    at.rise_y = to_float(y_end - y_start);
  }
  const StrictFloat scale = {view.scale};
  const StrictFloat from_anchor = at.y - StrictFloat{view.anchor_y[at.half]};
  at.height = (StrictFloat{view.offset} + scale * at.anchor) +
              scale * (at.x * at.rise_x + from_anchor * at.rise_y);
  return std::is_integral_v<Stored> || is_number(at.height);
}

/// Fills in `at` by the `steps` that are wanted, or returns false. It does not look for holes.
template <class Scalar>
TERRAIN_INLINE bool find_facet(const SurfaceView& view, unsigned wanted, Scalar x, Scalar y,
                               PointOnFacet& at) noexcept {
  if (!find_cell(view, wanted, x, y, at)) [[unlikely]] {
    return false;
  }
  if ((wanted & steps::plain_integers) != 0) [[likely]] {
    return read_facet<std::uint16_t>(view, find_plain_half(view, at), 0, false, at);
  }
  if ((wanted & steps::plain_floats) != 0) [[likely]] {
    return read_facet<float>(view, find_plain_half(view, at), 0, false, at);
  }
  if ((wanted & steps::plain_integer_tiles) != 0) {
    const FacetPlace place = find_half(view, steps::find_tile, at);
    return place.samples != nullptr && read_facet<std::uint16_t>(view, place, 0, false, at);
  }
  const FacetPlace place = find_half(view, wanted, at);
  if (place.samples == nullptr) [[unlikely]] {
    return false;
  }
  if ((wanted & steps::read_floats) != 0) {
    return read_facet<float>(view, place, 0, false, at);
  }
  return read_facet<std::uint16_t>(view, place, view.bias, (wanted & steps::test_void_code) != 0,
                                   at);
}

}  // namespace terrain::detail
