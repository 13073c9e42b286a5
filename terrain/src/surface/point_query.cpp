// Heights and normals, one point at a time.
//
// Nearly every point is inside a triangle that is there. Those take a short path that works on x
// and y as a pair, and picks the triangle with a shuffle, so that no branch depends on the point.
// The rest go to `locate`.
#include "surface/point_query.hpp"

#include "base/dispatch.hpp"
#include "base/up_axis.hpp"
#include "terrain/surface.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "surface/point_query.cpp"
#include <hwy/foreach_target.h>

#include "grid/sample_lanes-inl.hpp"
#include "surface/located_surface-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE {
namespace {

HWY_INLINE Surface describe(const Grid& grid, const Location& at, const SurfacePoint& surface,
                            MaterialId material) {
  return {surface.height, to_world<float>(surface.normal, grid.layout.up),
          grid.triangle_id(at.column, at.row, at.half), material};
}

}  // namespace

void write_surface(const Grid& grid, const Location& at, SurfacePoint& surface) {
  surface = located_surface(grid, at);
}

namespace {

template <class Value, class Scalar>
HWY_NOINLINE Answer<Value> query_with_care(const Grid& grid, Scalar x, Scalar y) noexcept {
  const Answer<Location> at = locate(grid, x, y, precision_of<Scalar>);
  if (!at) {
    return at.status();
  }
  if constexpr (std::is_same_v<Value, float>) {
    return surface_of(grid, *at).height;
  } else {
    if (!has_true_slopes(grid.layout)) {
      return Status::invalid;
    }
    return describe(grid, *at, surface_of(grid, *at), grid.material(at->column, at->row));
  }
}

#if HWY_TARGET != HWY_SCALAR && HWY_HAVE_FLOAT64

constexpr hn::FixedTag<float, 4> four_floats;
constexpr hn::FixedTag<float, 2> two_floats;
constexpr hn::FixedTag<double, 2> two_doubles;
constexpr hn::FixedTag<std::int32_t, 4> four_ints;
constexpr hn::FixedTag<std::uint8_t, 16> bytes;
using FourFloats = hn::Vec<decltype(four_floats)>;

/// A half vector as the lower half of a whole one, whose upper half means nothing.
template <class D, class Half>
HWY_INLINE hn::Vec<D> widened(D d, Half half) {
#if HWY_ARCH_X86
  (void)d;
  return hn::Vec<D>{half.raw};
#else
  return hn::ZeroExtendVector(d, half);
#endif
}

/// What the short path needs to know of a diagonal.
struct DiagonalLanes {
  /// For each half, moves a cell's samples, packed in the order of their corners, to the lanes of
  /// `leg_corners`.
  alignas(16) std::uint8_t shuffles[2][16];
  alignas(16) float anti[4];
};

template <class Stored>
constexpr DiagonalLanes lanes_for(int anti) {
  constexpr int zero_byte = 0x80;
  constexpr int size = sizeof(Stored);
  DiagonalLanes lanes{};
  for (int byte = 0; byte < 16; ++byte) {
    lanes.anti[byte / 4] = static_cast<float>(anti);
    for (int half = 0; half < 2; ++half) {
      lanes.shuffles[half][byte] = static_cast<std::uint8_t>(
          byte % 4 < size ? leg_corners(half, anti)[byte / 4] * size + byte % 4 : zero_byte);
    }
  }
  return lanes;
}

template <class Stored>
constexpr std::array<DiagonalLanes, 2> diagonal_lanes = {lanes_for<Stored>(0),
                                                         lanes_for<Stored>(1)};

template <class Stored, bool general>
HWY_INLINE FourFloats load_legs(const SampleCoding& coding, const Stored* near, const Stored* far,
                                hn::Vec<decltype(bytes)> shuffle) {
  const hn::Full128<std::conditional_t<std::is_same_v<Stored, float>, std::uint64_t, std::uint32_t>>
      pairs;
  const hn::Full64<std::uint8_t> eight_bytes;
  // Eight bytes are safe to load from any sample, and only the first two samples are kept.
  const auto load = [&](const Stored* row) HWY_ATTR {
    return hn::BitCast(
        pairs, widened(bytes, hn::LoadU(eight_bytes, reinterpret_cast<const std::uint8_t*>(row))));
  };
  const auto legs = hn::TableLookupBytesOr0(
      hn::BitCast(bytes, hn::InterleaveLower(pairs, load(near), load(far))), shuffle);
  if constexpr (std::is_same_v<Stored, float>) {
    return hn::BitCast(four_floats, legs);
  } else if constexpr (general) {
    return values_of(four_floats, coding, hn::BitCast(four_ints, legs));
  } else {
    return hn::ConvertTo(four_floats, hn::BitCast(four_ints, legs));
  }
}

template <class Scalar>
HWY_INLINE hn::Vec<decltype(two_doubles)> pair_of(Scalar x, Scalar y) {
  const hn::FixedTag<Scalar, 2> two;
  const auto pair = hn::InterleaveLower(two, hn::Set(two, x), hn::Set(two, y));
  if constexpr (std::is_same_v<Scalar, float>) {
    return hn::PromoteTo(two_doubles, pair);
  } else {
    return pair;
  }
}

/// Independent queries overlap in the processor only as far as their instructions fit, so each
/// set of traits has a copy of this without the steps that it does not need.
template <class Value, class Scalar, unsigned bits>
Answer<Value> query(const Grid& grid, Scalar x, Scalar y) noexcept {
  using Stored = std::conditional_t<(bits & trait::floats) != 0, float, std::uint16_t>;
  constexpr bool whole = (bits & trait::tiles) == 0;
  constexpr bool general = (bits & trait::extras) != 0;
  const auto in_cells = (pair_of(x, y) - hn::Load(two_doubles, grid.origins().data())) *
                        hn::Load(two_doubles, grid.per_units().data());
  const auto floors = hn::Floor(in_cells);
  const auto cell = hn::GetLane(
      hn::BitCast(hn::Full64<std::uint64_t>(), hn::DemoteTo(hn::Full64<std::int32_t>(), floors)));
  const auto column = static_cast<std::int32_t>(cell);
  const auto row = static_cast<std::int32_t>(cell >> 32U);
  // As unsigned numbers, negative cells are huge. A NaN shows in the height at the latest.
  if (HWY_UNLIKELY(static_cast<std::uint32_t>(column) >= static_cast<std::uint32_t>(grid.x.cells) ||
                   static_cast<std::uint32_t>(row) >= static_cast<std::uint32_t>(grid.y.cells))) {
    return query_with_care<Value>(grid, x, y);
  }
  const TileView& view = whole ? grid.whole_view() : grid.view(grid.tile_slot(column, row));
  if (HWY_UNLIKELY(!whole && view.samples == nullptr)) {
    return query_with_care<Value>(grid, x, y);
  }
  const Stored* const near = whole ? view.at<Stored>(column, row)
                                   : view.at<Stored>(grid.in_tile(column), grid.in_tile(row));

  const FourFloats offsets = widened(four_floats, hn::DemoteTo(two_floats, in_cells - floors));
  const FourFloats offset_y = hn::Broadcast<1>(offsets);
  const DiagonalLanes& diagonal =
      diagonal_lanes<Stored>[general ? grid.diagonals.anti_bit(column, row) : 0];
  const FourFloats offset_x = hn::Broadcast<0>(offsets);
  const auto in_half_1 =
      offset_y > (general ? hn::Abs(offset_x - hn::Load(four_floats, diagonal.anti)) : offset_x);
  const FourFloats shuffle =
      hn::IfThenElse(in_half_1, hn::BitCast(four_floats, hn::Load(bytes, diagonal.shuffles[1])),
                     hn::BitCast(four_floats, hn::Load(bytes, diagonal.shuffles[0])));
  const FourFloats legs = load_legs<Stored, general>(grid.coding, near, near + view.columns,
                                                     hn::BitCast(bytes, shuffle));
  const FourFloats rises = hn::Shuffle1032(legs) - legs;
  const Facet<float> facet = {hn::GetLane(legs), hn::GetLane(rises),
                              hn::GetLane(hn::Broadcast<1>(rises))};
  const float from_anchor =
      hn::GetLane(offset_y - hn::IfThenElseZero(in_half_1, hn::Set(four_floats, 1)));
  const float height =
      facet.height(hn::GetLane(offsets), from_anchor, grid.coding.scale, grid.coding.offset);

  const Location at = {column, row, 0, 0, static_cast<int>(bits_of(four_floats, in_half_1) & 1U)};
  unsigned cut = 0;
  if (general && view.has_holes) {
    cut = whole ? grid.tile(0)->holes.halves(column, row) : grid.cut_halves(column, row);
  }
  if (HWY_UNLIKELY(is_nan(height) || ((cut >> at.half) & 1U) != 0)) {
    return query_with_care<Value>(grid, x, y);
  }
  if constexpr (std::is_same_v<Value, float>) {
    return height;
  } else {
    if (HWY_UNLIKELY(general && grid.layout.units > Units::degrees)) {
      return query_with_care<Value>(grid, x, y);
    }
    return describe(
        grid, at,
        {height, normal_on(general ? grid.slope_scale(row) : grid.uniform_scale(), facet)},
        general ? grid.material(column, row) : 0);
  }
}

#else

template <class Value, class Scalar, unsigned bits>
constexpr auto query = query_with_care<Value, Scalar>;

#endif

/// Indexed by `Grid::traits`.
template <class Value, class Scalar>
constexpr std::array<Answer<Value> (*)(const Grid&, Scalar, Scalar) noexcept, 8> queries = {
    query<Value, Scalar, 0>, query<Value, Scalar, 1>, query<Value, Scalar, 2>,
    query<Value, Scalar, 3>, query<Value, Scalar, 4>, query<Value, Scalar, 5>,
    query<Value, Scalar, 6>, query<Value, Scalar, 7>};

constexpr auto height_at_floats = queries<float, float>;
constexpr auto height_at_doubles = queries<float, double>;
constexpr auto surface_at_floats = queries<Surface, float>;
constexpr auto surface_at_doubles = queries<Surface, double>;

}  // namespace
}  // namespace terrain::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrain {
namespace detail {

TERRAIN_KERNELS(float_heights, height_at_floats);
TERRAIN_KERNELS(double_heights, height_at_doubles);
TERRAIN_KERNELS(float_surfaces, surface_at_floats);
TERRAIN_KERNELS(double_surfaces, surface_at_doubles);
TERRAIN_KERNELS(located_surfaces, write_surface);

Answer<float> height_under(const Grid& grid, double x, double y, Precision precision) {
  return precision == Precision::single
             ? (*TERRAIN_DISPATCH(float_heights))[grid.traits()](grid, static_cast<float>(x),
                                                                 static_cast<float>(y))
             : (*TERRAIN_DISPATCH(double_heights))[grid.traits()](grid, x, y);
}

void read_surface(const Grid& grid, const Location& at, SurfacePoint& surface) {
  TERRAIN_DISPATCH(located_surfaces)(grid, at, surface);
}

}  // namespace detail

Answer<float> height_at(const Terrain& terrain, float x, float y) noexcept {
  return (*TERRAIN_DISPATCH(detail::float_heights))[terrain.grid().traits()](terrain.grid(), x, y);
}

Answer<float> height_at(const Terrain& terrain, double x, double y) noexcept {
  return (*TERRAIN_DISPATCH(detail::double_heights))[terrain.grid().traits()](terrain.grid(), x, y);
}

Answer<Surface> surface_at(const Terrain& terrain, float x, float y) noexcept {
  return (*TERRAIN_DISPATCH(detail::float_surfaces))[terrain.grid().traits()](terrain.grid(), x, y);
}

Answer<Surface> surface_at(const Terrain& terrain, double x, double y) noexcept {
  return (*TERRAIN_DISPATCH(detail::double_surfaces))[terrain.grid().traits()](terrain.grid(), x,
                                                                               y);
}

}  // namespace terrain
#endif
