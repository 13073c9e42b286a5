// A row of blocks as the sweep reads it: plain floats, lying as the octant does. Compiled once per
// SIMD target.
#if defined(TERRAIN_BAND_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_BAND_INL
#undef TERRAIN_BAND_INL
#else
#define TERRAIN_BAND_INL
#endif

#include "visibility/horizon-inl.hpp"
#include "visibility/view.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE::shapes {

/// Heights over the eye, less the planet's drop. A cell with a hole, a void or a missing tile has
/// NaN at a corner. Beyond the map's borders, their samples repeat.
class Band {
 public:
  /// A sector is no more cells wide than it has bins, moves sideways by up to a block within a
  /// band, and may start and end within a block.
  static constexpr int most_blocks = Horizon::bins / block_cells + 3;

  /// Row 0 and column 0 are the samples before the first cell.
  const float* row(int index) const { return &heights_[index][first_column]; }

  void start(std::int32_t block_i, std::int32_t block_j) {
    block_i_ = block_i;
    block_j_ = block_j;
  }

  /// The place on the map of a block of this band, or of the nearest that the map has.
  Octant::Place place_of(const Octant& octant, int block) const {
    const auto within = [](std::int32_t index, Octant::Range samples) {
      return std::clamp(index, samples.first >> block_shift, (samples.last - 1) >> block_shift);
    };
    return octant.cell_at(within(block_i_, octant.map_i), within(block_j_ + block, octant.map_j));
  }

  /// A block shares its column 0 with the one before, and reads it if that one was not loaded.
  HWY_NOINLINE void load(const View& view, const Octant& octant, int block, bool follows_another) {
    const Grid& grid = view.grid;
    const auto [column, row] = place_of(octant, block);
    const TileView& tile = grid.view_at(column << block_shift, row << block_shift);
    const GridRect cells = intersection(
        {column << block_shift, row << block_shift, block_cells, block_cells}, grid.all_cells());
    if (grid.coding().is_float()) {
      read_values<float>(grid, octant, tile, cells, block, follows_another);
    } else {
      read_values<std::uint16_t>(grid, octant, tile, cells, block, follows_another);
    }
    turn_into_heights(view, octant, block, follows_another);
    if (tile.has_holes) {
      mark_holes(grid, octant, block);
    }
  }

  /// For a block of which nothing is known.
  void blank(int block, bool follows_another) {
    for (int index = 0; index <= block_cells; ++index) {
      float* const cells = values_of_block(index, block);
      std::fill(cells + (follows_another ? 1 : 0), cells + block_cells + 1, no_height);
    }
  }

 private:
  /// Aligns column 1, the first that each block owns.
  static constexpr int first_column = squares - 1;

  float* values_of_block(int index, int block) {
    return &heights_[index][first_column + block * block_cells];
  }

  template <class Stored>
  HWY_INLINE void read_values(const Grid& grid, const Octant& octant, const TileView& tile,
                              const GridRect& cells, int block, bool follows_another) {
    const SampleCoding coding = grid.coding();
    const Stored* const corner =
        tile.at<Stored>(grid.in_tile(cells.column), grid.in_tile(cells.row));
    const auto sample = [&](int i, int j) {
      const auto [column, row] = octant.sample_at(
          std::clamp(block_i_ * block_cells + i, octant.map_i.first, octant.map_i.last),
          std::clamp((block_j_ + block) * block_cells + j, octant.map_j.first, octant.map_j.last));
      return corner + (std::ptrdiff_t{row - cells.row} * tile.columns + column - cells.column);
    };
    const std::ptrdiff_t step_i = octant.sign_i * (octant.rows_are_columns ? 1 : tile.columns);
    const std::ptrdiff_t step_j = octant.sign_j * (octant.rows_are_columns ? tile.columns : 1);
    const Stored* const first = sample(0, 0);
    if (sample(block_cells, 0) - first != block_cells * step_i ||
        sample(0, block_cells) - first != block_cells * step_j) {
      std::array<std::ptrdiff_t, block_cells + 1> offsets{};
      for (int j = 0; j <= block_cells; ++j) {
        offsets[j] = sample(0, j) - first;
      }
      for (int i = 0; i <= block_cells; ++i) {
        const Stored* const start = sample(i, 0);
        for (int j = follows_another ? 1 : 0; j <= block_cells; ++j) {
          values_of_block(i, block)[j] = coding.value_of(start[offsets[j]]);
        }
      }
      return;
    }
    for (int i = 0; i <= block_cells && !follows_another; ++i) {
      *values_of_block(i, block) = coding.value_of(first[i * step_i]);
    }
    if (octant.rows_are_columns) {
      read_across(coding, first, step_i, step_j, block);
    } else {
      read_along(coding, first, step_i, step_j, block);
    }
  }

  /// A vector of the samples from `first` on, where `step` is 1 or −1.
  template <class D, class Stored>
  static HWY_INLINE hn::Vec<D> load_run(D d, const SampleCoding& coding, const Stored* first,
                                        std::ptrdiff_t step) {
    return step > 0 ? load_values(d, coding, first)
                    : hn::Reverse(d, load_values(d, coding, first + 1 - hn::MaxLanes(d)));
  }

  template <class Stored>
  HWY_INLINE void read_along(const SampleCoding& coding, const Stored* first, std::ptrdiff_t step_i,
                             std::ptrdiff_t step_j, int block) {
    for (int i = 0; i <= block_cells; ++i) {
      for (int j = 1; j <= block_cells; j += lanes) {
        hn::Store(load_run(floats, coding, first + i * step_i + j * step_j, step_j), floats,
                  values_of_block(i, block) + j);
      }
    }
  }

  /// Where the map's rows are the band's columns.
  template <class Stored>
  HWY_INLINE void read_across(const SampleCoding& coding, const Stored* first,
                              std::ptrdiff_t step_i, std::ptrdiff_t step_j, int block) {
    alignas(64) float turned[2][block_cells * block_cells];
    for (int j = 0; j < block_cells; ++j) {
      const Stored* const start = first + (j + 1) * step_j;
      values_of_block(0, block)[j + 1] = coding.value_of(*start);
      for (int i = 0; i < block_cells; i += lanes) {
        hn::Store(load_run(floats, coding, start + (i + 1) * step_i, step_i), floats,
                  &turned[0][j * block_cells + i]);
      }
    }
    // Parting the even elements from the odd rotates the bits of every index, and four rotations
    // swap its row and its column.
    constexpr int half = block_cells * block_cells / 2;
    for (int turn = 0; turn < block_shift; ++turn) {
      const float* const from = turned[turn % 2];
      const auto to = [&](int index) {
        return turn + 1 < block_shift
                   ? &turned[1 - turn % 2][index]
                   : values_of_block(index / block_cells + 1, block) + index % block_cells + 1;
      };
      for (int index = 0; index < half; index += lanes) {
        Floats even;
        Floats odd;
        hn::LoadInterleaved2(floats, from + 2 * index, even, odd);
        hn::Store(even, floats, to(index));
        hn::Store(odd, floats, to(half + index));
      }
    }
  }

  HWY_INLINE void turn_into_heights(const View& view, const Octant& octant, int block,
                                    bool follows_another) {
    const SampleCoding coding = view.grid.coding();
    const auto eye = static_cast<float>(view.eye.z);
    const auto eye_remainder = static_cast<float>(view.eye.z - eye);
    const double first_u = block_i_ * block_cells - octant.eye_i;
    const double first_v = (block_j_ + block) * block_cells - octant.eye_j;
    const Octant::Form& distance = octant.squared_distance;
    const double rate = view.drop_rate;
    for (int i = 0; i <= block_cells; ++i) {
      const double u = first_u + i;
      float* const values = values_of_block(i, block);
      if (!follows_another) {
        values[0] = static_cast<float>((coding.offset + coding.scale * values[0]) - view.eye.z -
                                       rate * distance.at(u, first_v));
      }
      for (int j = 1; j <= block_cells; j += lanes) {
        Floats over_eye = (heights_of(floats, coding, hn::Load(floats, values + j)) - all(eye)) -
                          all(eye_remainder);
        if (rate > 0) {
          const Floats v = all(first_v) + counting_from(j);
          over_eye = over_eye - (all(rate * distance.uu * u * u) +
                                 v * (all(rate * distance.uv * u) + v * all(rate * distance.vv)));
        }
        hn::Store(over_eye, floats, values + j);
      }
    }
  }

  void mark_holes(const Grid& grid, const Octant& octant, int block) {
    for (int i = 0; i < block_cells; ++i) {
      for (int j = 0; j < block_cells; ++j) {
        const auto [column, row] =
            octant.cell_at(block_i_ * block_cells + i, (block_j_ + block) * block_cells + j);
        if (grid.has_cell(column, row) && grid.cut_halves(column, row) != 0) {
          values_of_block(i + 1, block)[j + 1] = no_height;
        }
      }
    }
  }

  /// Each row has room for two vectors more, which are read past its last block.
  alignas(64) float heights_[block_cells + 1][(most_blocks + 3) * block_cells] = {};
  std::int32_t block_i_ = 0;
  std::int32_t block_j_ = 0;
};

}  // namespace terrain::detail::HWY_NAMESPACE::shapes
HWY_AFTER_NAMESPACE();

#endif
