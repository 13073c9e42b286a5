#include "collision/arc/gaps.hpp"

#include <array>
#include <numeric>

namespace terrain::detail {
namespace {

template <class Stored>
bool may_have_void(const Grid& grid, const TileView& tile, const GridRect& cells) {
  static_assert(void_run * sizeof(Stored) <= sample_padding);
  const auto is_void = [code = static_cast<Stored>(grid.coding().void_code)](Stored sample) {
    return std::is_same_v<Stored, float> ? is_nan(static_cast<float>(sample)) : sample == code;
  };
  std::array<int, void_run> voids = {};
  for (int down = 0; down <= cells.rows; ++down) {
    const Stored* const row =
        tile.at<Stored>(grid.in_tile(cells.column), grid.in_tile(cells.row) + down);
    for (int across = 0; across < void_run; ++across) {
      voids[across] |= static_cast<int>(is_void(row[across]));
    }
  }
  return std::reduce(voids.begin(), voids.end()) > 0;
}

}  // namespace

bool may_have_gap(const Grid& grid, const GridRect& cells) {
  const SampleCoding& coding = grid.coding();
  bool may_have = false;
  for_each_in(squares_over(cells, grid.tile_shift()), [&](std::int32_t column, std::int32_t row) {
    const GridRect part = intersection(cells, grid.cells_of({column, row}));
    const TileView& tile = grid.view_at(part.column, part.row);
    may_have = may_have || tile.samples == nullptr ||
               (coding.is_float()
                    ? may_have_void<float>(grid, tile, part)
                    : coding.void_code >= 0 && may_have_void<std::uint16_t>(grid, tile, part));
    for (int down = 0; tile.has_holes && !may_have && down < part.rows; ++down) {
      const std::uint32_t cut =
          grid.tile(grid.slot_of({column, row}))
              ->holes.run(grid.in_tile(part.column), grid.in_tile(part.row) + down, part.columns);
      may_have = cut << (32 - 2 * part.columns) != 0;
    }
  });
  return may_have;
}

}  // namespace terrain::detail
