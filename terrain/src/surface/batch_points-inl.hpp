// One vector of a batch's points, located and then fetched. Compiled once per SIMD target.
#if defined(TERRAIN_BATCH_POINTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_BATCH_POINTS_INL
#undef TERRAIN_BATCH_POINTS_INL
#else
#define TERRAIN_BATCH_POINTS_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cmath>
#include <cstring>

#include "grid/sample_lanes-inl.hpp"
#include "surface/batch_kernel.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE::batches {

constexpr hn::CappedTag<float, batch_granule> floats;
constexpr hn::RebindToSigned<decltype(floats)> ints;
constexpr std::size_t lanes = hn::MaxLanes(floats);
using Floats = hn::Vec<decltype(floats)>;
using Ints = hn::Vec<decltype(ints)>;
using Flags = hn::Mask<decltype(floats)>;

/// Coordinates along one axis, split as `split_into_cells` does. A huge one saturates its cell. A
/// NaN has any cell, and a NaN offset.
struct Split {
  Ints cells;
  Floats offsets;
};

template <class Scalar>
HWY_INLINE Split split_axis(const Axis& axis, const Scalar* coordinates) {
  // Highway's scalar target converts a NaN with a cast, which is undefined.
#if HWY_TARGET != HWY_SCALAR
  if constexpr (std::is_same_v<Scalar, float>) {
    if (axis.is_exact_in_floats) {
      const Floats in_cells =
          hn::LoadU(floats, coordinates) * hn::Set(floats, static_cast<float>(axis.per_unit));
      const Floats whole = hn::Floor(in_cells);
      return {hn::ConvertTo(ints, whole), in_cells - whole};
    }
  }
#endif
  // 32-bit ARM has no vectors of doubles, and nor has WebAssembly with Debian 12's Highway.
#if HWY_TARGET == HWY_SCALAR || !HWY_HAVE_FLOAT64
  HWY_ALIGN std::int32_t cells[lanes];
  HWY_ALIGN float offsets[lanes];
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    const double in_cells = axis.to_cells(coordinates[lane]);
    const double whole = std::floor(in_cells);
    cells[lane] = whole >= -1 && whole <= axis.length ? static_cast<std::int32_t>(whole) : -2;
    offsets[lane] = static_cast<float>(in_cells - whole);
  }
  return {hn::Load(ints, cells), hn::Load(floats, offsets)};
#else
  const hn::CappedTag<double, lanes / 2> doubles;
  const hn::Rebind<float, decltype(doubles)> few_floats;
  const hn::Rebind<std::int32_t, decltype(doubles)> few_ints;
  const auto in_cells = [&](const Scalar* some) HWY_ATTR {
    const auto loaded = hn::LoadU(hn::Rebind<Scalar, decltype(doubles)>(), some);
    if constexpr (std::is_same_v<Scalar, float>) {
      return (hn::PromoteTo(doubles, loaded) - hn::Set(doubles, axis.origin)) *
             hn::Set(doubles, axis.per_unit);
    } else {
      return (loaded - hn::Set(doubles, axis.origin)) * hn::Set(doubles, axis.per_unit);
    }
  };
  const auto low = in_cells(coordinates);
  const auto low_whole = hn::Floor(low);
  const auto high = in_cells(coordinates + lanes / 2);
  const auto high_whole = hn::Floor(high);
  return {hn::Combine(ints, hn::DemoteTo(few_ints, high_whole), hn::DemoteTo(few_ints, low_whole)),
          hn::Combine(floats, hn::DemoteTo(few_floats, high - high_whole),
                      hn::DemoteTo(few_floats, low - low_whole))};
#endif
}

/// The sample values at the corners of each point's cell. Near is row r, and far is row r+1.
struct Corners {
  Floats near_left;
  Floats near_right;
  Floats far_left;
  Floats far_right;
};

template <class Stored, bool tiled>
class BatchPoints {
 public:
  /// A point that is not within the borders gets a NaN for `x`, and cell (0,0) to read from.
  template <class Scalar>
  HWY_INLINE void locate(const Grid& grid, const Scalar* xs, const Scalar* ys) {
    const Split across = split_axis(grid.x, xs);
    const Split down = split_axis(grid.y, ys);
    const Ints beyond =
        hn::Or(hn::BroadcastSignBit(hn::Or(across.cells, down.cells)),
               hn::VecFromMask(ints, hn::Or(across.cells > hn::Set(ints, grid.x.cells - 1),
                                            down.cells > hn::Set(ints, grid.y.cells - 1))));
    const Floats not_a_row = hn::VecFromMask(floats, hn::IsNaN(down.offsets));
    x = hn::Or(across.offsets, hn::Or(hn::BitCast(floats, beyond), not_a_row));
    y = down.offsets;
    unclipped_column_ = across.cells;
    unclipped_row_ = down.cells;
    const Ints column = hn::AndNot(beyond, across.cells);
    const Ints row = hn::AndNot(beyond, down.cells);
    hn::Store(column, ints, columns);
    hn::Store(row, ints, rows);
    if constexpr (!tiled) {
      hn::Store(row * hn::Set(ints, grid.whole_view().columns) + column, ints, near_indices_);
      if (grid.whole_view().has_holes) {
        find_hole_pages(grid.tile(0)->holes, column, row);
      }
    } else {
      find_tiles(grid, column, row);
    }
  }

  HWY_INLINE void fetch(const Grid& grid) {
    if constexpr (!tiled) {
      const Stored* const near = grid.whole_view().at<Stored>(0, 0);
      const Stored* const far = grid.whole_view().at<Stored>(0, 1);
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        const std::ptrdiff_t index = near_indices_[lane];
        copy_pairs(lane, near + index, far + index);
      }
      may_be_cut_ = grid.whole_view().has_holes;
      if (may_be_cut_) {
        fetch_holes(grid.tile(0)->holes);
      }
    } else {
      fetch_from_tiles(grid);
    }
  }

  HWY_INLINE Corners corners(const SampleCoding& coding) const {
    Corners at;
    unpack(coding, near_pairs_, at.near_left, at.near_right);
    unpack(coding, far_pairs_, at.far_left, at.far_right);
    return at;
  }

  /// `DiagonalPattern::anti_bit`, as a mask.
  HWY_INLINE Flags anti(const DiagonalPattern& pattern) const {
    const Ints parity = hn::Xor(hn::And(unclipped_column_, hn::Set(ints, pattern.columns)),
                                hn::And(unclipped_row_, hn::Set(ints, pattern.rows)));
    return hn::RebindMask(floats, parity == hn::Set(ints, pattern.all ^ 1));
  }

  /// Whether some point is in a missing tile, or in one with holes.
  HWY_INLINE bool may_be_cut() const { return may_be_cut_; }

  /// Whether each point's half is a hole, or is in a missing tile.
  HWY_INLINE Flags is_cut(Flags half) const {
    const hn::RebindToUnsigned<decltype(floats)> words;
    const Ints column = hn::And(unclipped_column_, hn::Set(ints, HoleMask::page_mask));
    const Ints bit = column + column - hn::VecFromMask(ints, hn::RebindMask(ints, half));
    return hn::RebindMask(
        floats, hn::TestBit(hn::Load(words, cut_), hn::Set(words, 1) << hn::BitCast(words, bit)));
  }

  /// A bit for each point that might be on a border, or wrap round onto the map.
  HWY_INLINE std::uint32_t near_border(const Grid& grid) const {
    if (grid.borders_need_care()) {
      return ~0U;
    }
    return ~bits_of(ints, hn::Or(hn::Min(unclipped_column_, unclipped_row_) < hn::Set(ints, -1),
                                 hn::Or(unclipped_column_ > hn::Set(ints, grid.x.cells),
                                        unclipped_row_ > hn::Set(ints, grid.y.cells))));
  }

  Floats x;
  Floats y;
  HWY_ALIGN std::int32_t columns[lanes];
  HWY_ALIGN std::int32_t rows[lanes];

 private:
  /// Two neighbouring samples, which one load fetches.
  using Pair =
      std::conditional_t<std::is_same_v<Stored, float>, std::array<float, 2>, std::uint32_t>;

  HWY_INLINE void find_tiles(const Grid& grid, Ints column, Ints row) {
    const Ints tile_column = hn::ShiftRightSame(column, grid.tile_shift());
    hn::Store(
        hn::ShiftRightSame(row, grid.tile_shift()) * hn::Set(ints, grid.tile_counts().column) +
            tile_column,
        ints, slots_);
    // The last tile in a row may be narrower than the others.
    const Ints mask = hn::Set(ints, grid.tile_mask());
    const Ints stride =
        hn::Min(hn::Set(ints, grid.x.cells) - hn::AndNot(mask, column), mask + hn::Set(ints, 1)) +
        hn::Set(ints, 1);
    const Ints index = hn::And(row, mask) * stride + hn::And(column, mask);
    hn::Store(index, ints, near_indices_);
    hn::Store(index + stride, ints, far_indices_);
    may_be_cut_ = grid.has_holes();
    // Every instruction in a burst of fetches lets fewer cache misses overlap.
    if (grid.outgrows_caches()) {
      for_each_cell(grid, [this](std::size_t lane, const Stored* near, const Stored* far) {
        nears_[lane] = near;
        fars_[lane] = far;
      });
    }
  }

  /// Calls `use(lane, near, far)` with the addresses of each point's two pairs of samples.
  template <class Use>
  HWY_INLINE void for_each_cell(const Grid& grid, Use use) {
    const TileView* const views = &grid.view(0);
    const auto* const blank = reinterpret_cast<const Stored*>(blank_samples.data());
    HWY_UNROLL(16)
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      if (const Stored* const first = views[slots_[lane]].template at<Stored>(0, 0);
          HWY_LIKELY(first != nullptr)) {
        use(lane, first + near_indices_[lane], first + far_indices_[lane]);
      } else {
        use(lane, blank, blank);
        may_be_cut_ = true;
      }
    }
  }

  HWY_INLINE void fetch_from_tiles(const Grid& grid) {
    if (grid.outgrows_caches()) {
      HWY_UNROLL(16)
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        copy_pairs(lane, nears_[lane], fars_[lane]);
      }
    } else {
      for_each_cell(grid, [this](std::size_t lane, const Stored* near, const Stored* far)
                              HWY_ATTR { copy_pairs(lane, near, far); });
    }
    for (std::size_t lane = 0; may_be_cut_ && lane < lanes; ++lane) {
      const TileView& view = grid.view(slots_[lane]);
      const std::uint32_t without_holes = view.samples == nullptr ? ~0U : 0;
      cut_[lane] = view.has_holes ? grid.tile(slots_[lane])
                                        ->holes.row_of_page_at(grid.in_tile(columns[lane]),
                                                               grid.in_tile(rows[lane]))
                                  : without_holes;
    }
  }

  HWY_INLINE void find_hole_pages(const HoleMask& holes, Ints column, Ints row) {
    const Ints page_columns = hn::Set(ints, static_cast<std::int32_t>(holes.page_columns()));
    hn::Store(hn::ShiftRight<HoleMask::page_shift>(row) * page_columns +
                  hn::ShiftRight<HoleMask::page_shift>(column),
              ints, pages_);
    hn::Store(hn::And(row, hn::Set(ints, HoleMask::page_mask)), ints, page_rows_);
  }

  /// Out of line, since amid the rest it runs out of registers.
  HWY_NOINLINE void fetch_holes(const HoleMask& holes) {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      cut_[lane] = holes.row_of_page(pages_[lane], page_rows_[lane]);
    }
  }

  HWY_INLINE void copy_pairs(std::size_t lane, const Stored* near, const Stored* far) {
    std::memcpy(near_pairs_ + lane, near, sizeof(Pair));
    std::memcpy(far_pairs_ + lane, far, sizeof(Pair));
  }

  static HWY_INLINE void unpack(const SampleCoding& coding, const Pair* pairs, Floats& left,
                                Floats& right) {
    if constexpr (std::is_same_v<Stored, float>) {
      hn::LoadInterleaved2(floats, pairs->data(), left, right);
    } else {
      const hn::RebindToUnsigned<decltype(floats)> words;
      const auto both = hn::Load(words, pairs);
      const Ints low = hn::BitCast(ints, hn::And(both, hn::Set(words, 0xFFFF)));
      const Ints high = hn::BitCast(ints, hn::ShiftRight<16>(both));
      const bool as_stored = coding.bias == 0 && coding.void_code < 0;
      left = as_stored ? hn::ConvertTo(floats, low) : values_of(floats, coding, low);
      right = as_stored ? hn::ConvertTo(floats, high) : values_of(floats, coding, high);
    }
  }

  Ints unclipped_column_;
  Ints unclipped_row_;
  HWY_ALIGN std::int32_t near_indices_[lanes];  ///< Of the first sample, in its tile.
  HWY_ALIGN Pair near_pairs_[lanes];
  HWY_ALIGN Pair far_pairs_[lanes];

  // Unused on a map without tiles or holes.
  HWY_ALIGN std::int32_t slots_[lanes];
  HWY_ALIGN std::int32_t far_indices_[lanes];
  const Stored* nears_[lanes];
  const Stored* fars_[lanes];
  HWY_ALIGN std::int32_t pages_[lanes];
  HWY_ALIGN std::int32_t page_rows_[lanes];
  HWY_ALIGN std::uint32_t cut_[lanes];  ///< From `HoleMask::row_of_page`, if `may_be_cut_`.
  bool may_be_cut_;
};

}  // namespace terrain::detail::HWY_NAMESPACE::batches
HWY_AFTER_NAMESPACE();

#endif
