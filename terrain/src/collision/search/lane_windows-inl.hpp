// A window of its own for the query in each lane, read a row of samples at a time. Compiled once
// per SIMD target.
#if defined(TERRAIN_LANE_WINDOWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_LANE_WINDOWS_INL
#undef TERRAIN_LANE_WINDOWS_INL
#else
#define TERRAIN_LANE_WINDOWS_INL
#endif

#include <hwy/cache_control.h>

#include <cstring>

#include "collision/search/window-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE::shapes {

/// The most cells that such a window has a side.
constexpr int widest_lane_window = 15;

constexpr int bytes_per_load = 16;

/// The sample values along one row of each lane's window.
using SampleRow = std::array<Floats, widest_lane_window + 1>;

/// The windows all have one size. Each lies in one tile.
class LaneWindows {
 public:
  /// Each window holds the cells from `first` to `last`, in the lanes that are `wanted`, where
  /// those must be on the map and must fit.
  HWY_INLINE void place(const Grid& grid, Flags wanted, const CellLanes& first,
                        const CellLanes& last, int its_columns, int its_rows) {
    columns = its_columns;
    rows = its_rows;
    const Ints mask = all(grid.tile_mask());
    const auto along = [&](const Axis& axis, Ints from, Ints to, int size, Ints& start) HWY_ATTR {
      // A window that would stick out of the tile is moved back into it.
      const Ints tile_start = hn::AndNot(mask, from);
      const Ints tile_end = hn::Min(hn::Or(from, mask), all(axis.cells - 1));
      start = hn::Min(from, tile_end - all(size - 1));
      return hn::RebindMask(floats, hn::Or(to > tile_end, start < tile_start));
    };
    const Flags fits =
        unless(wanted, either(along(grid.x, first.column, last.column, columns, corner.column),
                              along(grid.y, first.row, last.row, rows, corner.row)));
    placed = bits_of(floats, fits);
    corner = {pick(fits, corner.column, all(0)), pick(fits, corner.row, all(0))};
    if (placed != 0) {
      find_samples(grid);
    }
  }

  HWY_INLINE void prefetch(const Grid& grid) const {
    for (int row = 0; placed != 0 && row <= rows; ++row) {
      HWY_UNROLL(16)
      for (int lane = 0; lane < lanes; ++lane) {
        hwy::Prefetch(next_[lane] + row * row_bytes_[lane]);
      }
    }
    // A row's load may run into the next cache line.
    for (int row = 0; placed != 0 && grid.outgrows_caches() && row <= rows; ++row) {
      for (int lane = 0; lane < lanes; ++lane) {
        hwy::Prefetch(next_[lane] + row * row_bytes_[lane] + (bytes_per_load - 1));
      }
    }
  }

  /// Calls `visit(column, row, values)` for each cell in order. Voids have the value NaN.
  template <class Visit>
  HWY_INLINE void for_each_cell(const SampleCoding& coding, Visit visit) {
    std::array<SampleRow, 2> both_rows;
    read_row(coding, both_rows[0]);
    for (int row = 0; row < rows; ++row) {
      const SampleRow& near = both_rows[row % 2];
      SampleRow& far = both_rows[1 - row % 2];
      read_row(coding, far);
      for (int column = 0; column < columns; ++column) {
        visit(column, row, Corners{near[column], near[column + 1], far[column], far[column + 1]});
      }
    }
  }

  /// The values of the first cell alone.
  HWY_INLINE Corners first_cell(const SampleCoding& coding) {
    const auto read_pair = [&]() HWY_ATTR {
      const std::array<Ints, 4> words = read_words(0);
      return coding.is_float()
                 ? std::array{hn::BitCast(floats, words[0]), hn::BitCast(floats, words[1])}
                 : pair_in(coding, words[0]);
    };
    const std::array<Floats, 2> near = read_pair();
    go_to_next_row();
    const std::array<Floats, 2> far = read_pair();
    return {near[0], near[1], far[0], far[1]};
  }

  CellLanes corner;      ///< The first cell of each window.
  std::uint32_t placed;  ///< The lanes that have one. The others read samples of no meaning.
  int columns;
  int rows;

 private:
  HWY_INLINE void find_samples(const Grid& grid) {
    alignas(64) std::int32_t column[lanes];
    alignas(64) std::int32_t row[lanes];
    hn::Store(corner.column, ints, column);
    hn::Store(corner.row, ints, row);
    const auto sample_bytes = static_cast<std::ptrdiff_t>(grid.coding().sample_bytes());
    const auto aim = [&](int lane, const TileView& view, std::int32_t x, std::int32_t y) {
      next_[lane] = view.samples + (y * view.columns + x) * sample_bytes;
      row_bytes_[lane] = view.columns * sample_bytes;
    };
    if (!grid.is_tiled()) {
      const TileView whole = grid.whole_view();
      HWY_UNROLL(1)  // Or it would not be vectorised.
      for (int lane = 0; lane < lanes; ++lane) {
        aim(lane, whole, column[lane], row[lane]);
      }
      return;
    }
    static constexpr std::array<std::byte, (widest_lane_window + 1) * sizeof(float)> blank_row{};
    for (int lane = 0; lane < lanes; ++lane) {
      const TileView& view = grid.view(grid.tile_slot(column[lane], row[lane]));
      if (HWY_LIKELY(view.samples != nullptr)) {
        aim(lane, view, grid.in_tile(column[lane]), grid.in_tile(row[lane]));
      } else {
        aim(lane, {blank_row.data()}, 0, 0);
        placed &= ~(1U << lane);
      }
    }
  }

  /// Reads the nearest row that is still unread.
  HWY_NOINLINE void read_row(const SampleCoding& its_coding, SampleRow& values) {
    // Copied, or each store to `values` would have them loaded again.
    const SampleCoding coding = its_coding;
    const int last = columns;
    const int per_load = coding.is_float() ? 4 : 8;
    for (int column = 0, offset = 0; column <= last; column += per_load, offset += bytes_per_load) {
      const std::array<Ints, 4> words = read_words(offset);
      const auto unpack = [&](int word) HWY_ATTR {
        const std::array<Floats, 2> pair = pair_in(coding, words[word]);
        values[column + 2 * word] = pair[0];
        values[column + 2 * word + 1] = pair[1];
      };
      if (coding.is_float()) {
        HWY_UNROLL(4)
        for (int word = 0; word < 4; ++word) {
          values[column + word] = hn::BitCast(floats, words[word]);
        }
      } else {
        unpack(0);
        unpack(1);
        if (column + 4 <= last) {
          unpack(2);
          unpack(3);
        }
      }
    }
    go_to_next_row();
  }

  HWY_INLINE void go_to_next_row() {
    HWY_UNROLL(1)
    for (int lane = 0; lane < lanes; ++lane) {
      next_[lane] += row_bytes_[lane];
    }
  }

  /// The values of the two 16-bit samples in a word.
  static HWY_INLINE std::array<Floats, 2> pair_in(const SampleCoding& coding, Ints word) {
    return {values_of(floats, coding, hn::And(word, all(0xFFFF))),
            values_of(floats, coding, hn::And(hn::ShiftRight<16>(word), all(0xFFFF)))};
  }

  /// Sixteen bytes for each lane, as four vectors of words. Plain loads beat hardware gathers.
  HWY_INLINE std::array<Ints, 4> read_words(int offset) const {
#if HWY_TARGET == HWY_SCALAR
    std::array<std::int32_t, 4> words;
    std::memcpy(words.data(), next_[0] + offset, sizeof(words));
    return {all(words[0]), all(words[1]), all(words[2]), all(words[3])};
#else
    // Each 128 bits of a vector hold four lanes, and are transposed by themselves.
    const auto every_fourth = [&](int lane) HWY_ATTR {
      const std::uint8_t* starts[lanes / 4];
      for (int group = 0; group < lanes / 4; ++group) {
        starts[group] = reinterpret_cast<const std::uint8_t*>(next_[4 * group + lane]);
      }
      return hn::BitCast(
          ints, load_rows(hn::Repartition<std::uint8_t, decltype(ints)>(), starts, offset));
    };
    const auto zip = [](Ints a, Ints b) HWY_ATTR {
      return std::array{hn::InterleaveLower(ints, a, b), hn::InterleaveUpper(ints, a, b)};
    };
    const std::array<Ints, 2> even = zip(every_fourth(0), every_fourth(2));
    const std::array<Ints, 2> odd = zip(every_fourth(1), every_fourth(3));
    const std::array<Ints, 2> low = zip(even[0], odd[0]);
    const std::array<Ints, 2> high = zip(even[1], odd[1]);
    return {low[0], low[1], high[0], high[1]};
#endif
  }

  alignas(64) const std::byte* next_[lanes];
  alignas(64) std::ptrdiff_t row_bytes_[lanes];
};

}  // namespace terrain::detail::HWY_NAMESPACE::shapes
HWY_AFTER_NAMESPACE();

#endif
