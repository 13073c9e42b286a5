#include "grid/leaf_bounds.hpp"

#include <algorithm>

#include "base/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "grid/leaf_bounds.cpp"
#include <hwy/foreach_target.h>

#include "grid/sample_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE {
namespace {

/// Measures a run of leaves in one row: first down each column of samples, then across.
template <class Stored>
class LeafRun {
 public:
  static constexpr std::int32_t longest = 64;

  LeafRun(const Tile& tile, const SampleCoding& coding, std::int32_t first, std::int32_t count,
          std::int32_t row) {
    const auto stride = static_cast<std::size_t>(tile.columns());
    const Stored* const corner = reinterpret_cast<const Stored*>(tile.samples()) +
                                 (static_cast<std::size_t>(row) * stride + first) * leaf_cells;
    const std::int32_t columns =
        std::min(count * leaf_cells + 1, tile.columns() - first * leaf_cells);
    const std::int32_t rows = std::min(leaf_cells + 1, tile.rows() - row * leaf_cells);
    for (std::int32_t column = 0; column < columns; column += lanes) {
      auto low = hn::Set(Floats(), infinity);
      auto high = hn::Set(Floats(), -infinity);
      for (std::int32_t down = 0; down < rows; ++down) {
        const auto heights = heights_of(
            Floats(), coding, load_values(Floats(), coding, corner + down * stride + column));
        low = lesser(heights, low);
        high = greater(heights, high);
      }
      hn::StoreU(low, Floats(), lowest_ + column);
      hn::StoreU(high, Floats(), highest_ + column);
    }
    // The tile may end inside the last leaf.
    std::fill_n(lowest_ + columns, leaf_cells, infinity);
    std::fill_n(highest_ + columns, leaf_cells, -infinity);
  }

  HeightRange leaf(std::int32_t index) const {
    const float* const low = lowest_ + std::ptrdiff_t{index} * leaf_cells;
    const float* const high = highest_ + std::ptrdiff_t{index} * leaf_cells;
    return {std::min(std::min(std::min(low[0], low[1]), std::min(low[2], low[3])), low[4]),
            std::max(std::max(std::max(high[0], high[1]), std::max(high[2], high[3])), high[4])};
  }

 private:
  using Floats = hn::ScalableTag<float>;
  static constexpr auto lanes = static_cast<std::int32_t>(hn::MaxLanes(Floats()));

  float lowest_[(longest + 2) * leaf_cells + lanes];
  float highest_[(longest + 2) * leaf_cells + lanes];
};

template <class Stored>
void measure(const Tile& tile, const SampleCoding& coding, const GridRect& leaves,
             BoundsTree& bounds) {
  const std::int32_t end = leaves.column + leaves.columns;
  for (std::int32_t row = leaves.row; row < leaves.row + leaves.rows; ++row) {
    for (std::int32_t first = leaves.column; first < end; first += LeafRun<Stored>::longest) {
      const std::int32_t count = std::min(LeafRun<Stored>::longest, end - first);
      const LeafRun<Stored> run(tile, coding, first, count, row);
      for (std::int32_t index = 0; index < count; ++index) {
        bounds.set_child(0, first + index, row, run.leaf(index));
      }
    }
  }
}

}  // namespace

void measure_leaves(const Tile& tile, const SampleCoding& coding, const GridRect& leaves,
                    BoundsTree& bounds) {
  (coding.is_float() ? measure<float> : measure<std::uint16_t>)(tile, coding, leaves, bounds);
}

}  // namespace terrain::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrain::detail {

TERRAIN_KERNELS(leaf_kernels, measure_leaves);

void measure_leaves(const Tile& tile, const SampleCoding& coding, const GridRect& leaves,
                    BoundsTree& bounds) {
  choose_simd_target();
  TERRAIN_DISPATCH(leaf_kernels)(tile, coding, leaves, bounds);
}

}  // namespace terrain::detail
#endif
