// A block of a batch's points, located and then fetched. Compiled once per SIMD target.
#if defined(TERRAIN_BATCH_BLOCK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_BATCH_BLOCK_INL
#undef TERRAIN_BATCH_BLOCK_INL
#else
#define TERRAIN_BATCH_BLOCK_INL
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <cmath>
#include <cstring>

#include "grid/sample_lanes-inl.hpp"
#include "surface/batch_kernel.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE {
namespace {  // NOLINT(google-build-namespaces)

constexpr hn::CappedTag<float, batch_granule> floats;
constexpr hn::RebindToSigned<decltype(floats)> ints;
constexpr std::size_t lanes = hn::MaxLanes(floats);
using Floats = hn::Vec<decltype(floats)>;
using Ints = hn::Vec<decltype(ints)>;
using Flags = hn::Mask<decltype(floats)>;

/// Splits coordinates into cells and offsets as `split_into_cells` does, in double precision.
template <class Scalar>
HWY_INLINE void split_axis(const Axis& axis, const Scalar* coordinates, std::size_t count,
                           std::int32_t* HWY_RESTRICT cells, float* HWY_RESTRICT offsets) {
#if HWY_HAVE_FLOAT64
  const hn::CappedTag<double, batch_granule> doubles;
  const hn::Rebind<float, decltype(doubles)> few_floats;
  const hn::Rebind<std::int32_t, decltype(doubles)> few_ints;
  const auto origin = hn::Set(doubles, axis.origin);
  const auto per_unit = hn::Set(doubles, axis.per_unit);
  for (std::size_t index = 0; index < count; index += hn::Lanes(doubles)) {
    auto in_cells = origin;
    if constexpr (std::is_same_v<Scalar, float>) {
      in_cells = hn::PromoteTo(doubles, hn::LoadU(few_floats, coordinates + index));
    } else {
      in_cells = hn::LoadU(doubles, coordinates + index);
    }
    in_cells = (in_cells - origin) * per_unit;
    const auto whole = hn::Floor(in_cells);
    // Huge values saturate. NaN gives any cell, but it also gives a NaN offset.
    hn::Store(hn::DemoteTo(few_ints, whole), few_ints, cells + index);
    hn::Store(hn::DemoteTo(few_floats, in_cells - whole), few_floats, offsets + index);
  }
#else  // 32-bit ARM, and WebAssembly with Debian 12's Highway.
  for (std::size_t index = 0; index < count; ++index) {
    const double in_cells = axis.to_cells(coordinates[index]);
    const double whole = std::floor(in_cells);
    cells[index] = whole >= -1 && whole <= axis.length ? static_cast<std::int32_t>(whole) : -2;
    offsets[index] = static_cast<float>(in_cells - whole);
  }
#endif
}

template <class Stored>
struct LocatedBlock {
  /// A point that is not within the borders gets NaN offsets, and cell (0,0) to read from.
  template <class Scalar>
  HWY_INLINE void locate(const Grid& grid, const Scalar* xs, const Scalar* ys, std::size_t points) {
    count = (points + lanes - 1) / lanes * lanes;
    split_axis(grid.x, xs, count, raw_column, x);
    split_axis(grid.y, ys, count, raw_row, y);
    const Ints last_column = hn::Set(ints, grid.x.cells - 1);
    const Ints last_row = hn::Set(ints, grid.y.cells - 1);
    const Ints stride = hn::Set(ints, grid.whole_view.columns);
    for (std::size_t lane = 0; lane < count; lane += lanes) {
      const Ints c = hn::Load(ints, raw_column + lane);
      const Ints r = hn::Load(ints, raw_row + lane);
      const Ints beyond = hn::Or(hn::BroadcastSignBit(hn::Or(c, r)),
                                 hn::VecFromMask(ints, hn::Or(c > last_column, r > last_row)));
      const Floats offset_x = hn::Load(floats, x + lane);
      const Floats not_a_row = hn::VecFromMask(floats, hn::IsNaN(hn::Load(floats, y + lane)));
      hn::Store(hn::Or(offset_x, hn::Or(hn::BitCast(floats, beyond), not_a_row)), floats, x + lane);
      hn::Store(hn::AndNot(beyond, c), ints, column + lane);
      hn::Store(hn::AndNot(beyond, r), ints, row + lane);
      hn::Store(hn::AndNot(beyond, r) * stride + hn::AndNot(beyond, c), ints, sample + lane);
    }
    if (grid.is_tiled()) {
      find_tiles(grid);
    }
  }

  HWY_INLINE void find_tiles(const Grid& grid) {
    HWY_ALIGN std::int32_t slots[batch_block];
    HWY_ALIGN std::int32_t rows_in_tile[batch_block];
    const Ints mask = hn::Set(ints, grid.tile_mask);
    for (std::size_t lane = 0; lane < count; lane += lanes) {
      const Ints c = hn::Load(ints, column + lane);
      const Ints r = hn::Load(ints, row + lane);
      hn::Store(hn::ShiftRightSame(r, grid.tile_shift) * hn::Set(ints, grid.tile_counts.column) +
                    hn::ShiftRightSame(c, grid.tile_shift),
                ints, slots + lane);
      hn::Store(hn::And(c, mask), ints, sample + lane);
      hn::Store(hn::And(r, mask), ints, rows_in_tile + lane);
    }
    const TileView* const views = &grid.view(0);
    any_missing = false;
    for (std::size_t lane = 0; lane < count; ++lane) {
      const TileView& view = views[slots[lane]];
      if (HWY_LIKELY(view.samples != nullptr)) {
        near_in_tile[lane] = view.at<Stored>(sample[lane], rows_in_tile[lane]);
      } else {
        near_in_tile[lane] = grid.whole_view.at<Stored>(0, 0);
        any_missing = true;
      }
      far_in_tile[lane] = near_in_tile[lane] + view.columns;
    }
  }

  /// Calls `visit(lane, near, far)` with the two rows of samples of each point in a run.
  template <class Visit>
  HWY_INLINE void for_each_cell(const Grid& grid, std::size_t first, Visit visit) const {
    if (grid.is_tiled()) {
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        visit(first + lane, near_in_tile[first + lane], far_in_tile[first + lane]);
      }
      return;
    }
    const Stored* const near = grid.whole_view.at<Stored>(0, 0);
    const Stored* const far = grid.whole_view.at<Stored>(0, 1);
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const std::ptrdiff_t index = sample[first + lane];
      visit(first + lane, near + index, far + index);
    }
  }

  HWY_INLINE void prefetch(const Grid& grid, std::size_t first) const {
    for_each_cell(grid, first,
                  [](std::size_t /*lane*/, const Stored* near, const Stored* far) HWY_ATTR {
                    hwy::Prefetch(near);
                    hwy::Prefetch(far);
                  });
  }

  /// `DiagonalPattern::anti_bit`, as a mask.
  HWY_INLINE Flags anti(const Grid& grid, std::size_t lane) const {
    const DiagonalPattern& pattern = grid.diagonals;
    const Ints parity =
        hn::Xor(hn::And(hn::Load(ints, column + lane), hn::Set(ints, pattern.columns)),
                hn::And(hn::Load(ints, row + lane), hn::Set(ints, pattern.rows)));
    return hn::RebindMask(floats, parity == hn::Set(ints, pattern.all ^ 1));
  }

  /// A bit for each point that might be on a border, or wrap round onto the map.
  HWY_INLINE std::uint32_t near_border(const Grid& grid, std::size_t lane) const {
    if (grid.borders_need_care) {
      return ~0U;
    }
    const Ints c = hn::Load(ints, raw_column + lane);
    const Ints r = hn::Load(ints, raw_row + lane);
    return ~bits_of(
        ints, hn::Or(hn::Min(c, r) < hn::Set(ints, -1),
                     hn::Or(c > hn::Set(ints, grid.x.cells), r > hn::Set(ints, grid.y.cells))));
  }

  HWY_ALIGN float x[batch_block];
  HWY_ALIGN float y[batch_block];
  HWY_ALIGN std::int32_t raw_column[batch_block];
  HWY_ALIGN std::int32_t raw_row[batch_block];
  HWY_ALIGN std::int32_t column[batch_block];
  HWY_ALIGN std::int32_t row[batch_block];
  HWY_ALIGN std::int32_t sample[batch_block];  ///< Its index in an untiled map.
  const Stored* near_in_tile[batch_block];
  const Stored* far_in_tile[batch_block];
  std::size_t count;  ///< Rounded up to whole vectors.
  bool any_missing;
};

/// The sample values at the corners of each point's cell. Near is row r, and far is row r+1.
struct Corners {
  Floats near_left;
  Floats near_right;
  Floats far_left;
  Floats far_right;
};

template <class Stored>
struct FetchedBlock {
  HWY_INLINE void fetch(const Grid& grid, const LocatedBlock<Stored>& block) {
    for (std::size_t first = 0; first < block.count; first += lanes) {
      block.for_each_cell(grid, first,
                          [this](std::size_t lane, const Stored* near, const Stored* far) HWY_ATTR {
                            std::memcpy(near_pairs + 2 * lane, near, 2 * sizeof(Stored));
                            std::memcpy(far_pairs + 2 * lane, far, 2 * sizeof(Stored));
                          });
    }
    any_cut = grid.has_holes || (grid.is_tiled() && block.any_missing);
    for (std::size_t lane = 0; any_cut && lane < block.count; ++lane) {
      const bool loaded =
          grid.view(grid.tile_slot(block.column[lane], block.row[lane])).samples != nullptr;
      cut[lane] = static_cast<std::int32_t>(
          loaded ? grid.cut_halves(block.column[lane], block.row[lane]) : 3U);
    }
  }

  HWY_INLINE Corners corners(const SampleCoding& coding, std::size_t lane) const {
    Corners at;
    unpack(coding, near_pairs + 2 * lane, at.near_left, at.near_right);
    unpack(coding, far_pairs + 2 * lane, at.far_left, at.far_right);
    return at;
  }

  /// Whether each point's half is a hole, or is in a missing tile.
  HWY_INLINE Flags is_cut(std::size_t lane, Flags half) const {
    const Ints bit = hn::IfThenElse(hn::RebindMask(ints, half), hn::Set(ints, 2), hn::Set(ints, 1));
    return hn::RebindMask(floats, hn::TestBit(hn::Load(ints, cut + lane), bit));
  }

  static HWY_INLINE void unpack(const SampleCoding& /*coding*/, const float* pairs, Floats& left,
                                Floats& right) {
    hn::LoadInterleaved2(floats, pairs, left, right);
  }

  static HWY_INLINE void unpack(const SampleCoding& coding, const std::uint16_t* pairs,
                                Floats& left, Floats& right) {
    const hn::RebindToUnsigned<decltype(floats)> words;
    HWY_ALIGN std::uint32_t packed[lanes];
    std::memcpy(packed, pairs, sizeof packed);
    const auto both = hn::Load(words, packed);
    left = values_of(floats, coding, hn::BitCast(ints, hn::And(both, hn::Set(words, 0xFFFF))));
    right = values_of(floats, coding, hn::BitCast(ints, hn::ShiftRight<16>(both)));
  }

  HWY_ALIGN Stored near_pairs[2 * batch_block];
  HWY_ALIGN Stored far_pairs[2 * batch_block];
  HWY_ALIGN std::int32_t cut[batch_block];  ///< As `Grid::cut_halves`, if `any_cut`.
  bool any_cut;
};

}  // namespace
}  // namespace terrain::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
