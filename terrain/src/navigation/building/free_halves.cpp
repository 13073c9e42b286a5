#include "navigation/building/free_halves.hpp"

#include "terrain/proximity.hpp"

namespace terrain::detail::navigation {
namespace {

/// Half-way into the controller's slack, so that rounding on either side changes nothing.
double least_normal_z(const Body& body) {
  return std::min(body.least_normal_z + Body::slope_slack / 2, 1.0);
}

double greatest_squared_slope(const Body& body) {
  return 1 / (least_normal_z(body) * least_normal_z(body)) - 1;
}

/// No fall line through the widest part of a triangle is shorter.
double least_width(const Grid& grid) {
  return grid.x.spacing * grid.y.spacing / grid.cell_shape().diagonal;
}

class Judge {
 public:
  explicit Judge(const WalkMap& map)
      : map_(map),
        grid_(map.grid()),

        greatest_squared_slope_(static_cast<float>(greatest_squared_slope(map.body))),
        lowest_height_(static_cast<float>(map.lowest_floor)),
        steepest_lip_((map.settings.step_height + map.body.touch) / least_width(grid_)) {}

  /// One of the terrain's cells, with a bit for each half that is free unless it is under water.
  struct Verdict {
    unsigned free = 0;
    Cell cell = {};
  };
  Verdict verdict_on(std::int32_t column, std::int32_t row) const {
    if (!grid_.has_cell(column, row)) {
      return {};
    }
    const Cell cell = grid_.cell(column, row);
    unsigned free = 0;
    for (int half = 0; half < 2; ++half) {
      const auto [x_start, y_start, x_end, y_end] = leg_corners(half, cell.anti);
      const auto& heights = cell.heights;
      // A void makes both comparisons false.
      const float squared =
          squared_slope(heights[x_end] - heights[x_start], heights[y_end] - heights[y_start]);
      const bool is_walkable = squared <= greatest_squared_slope_ ||
                               (squared <= steepest_lip_ * steepest_lip_ && is_lip(column, row));
      free |= static_cast<unsigned>(is_walkable) << half;
    }
    free &= ~cell.cut;
    const bool is_forbidden =
        map_.costs_differ && free != 0 && map_.costs[grid_.material(column, row)] == infinity;
    return {is_forbidden ? 0 : free, cell};
  }

  /// A bit for each half of a cell that has no corner too deep under water.
  template <class HeightAt>
  unsigned shallow_halves(int anti, HeightAt height_at) const {
    const auto is_shallow = [&](int half) {
      return std::ranges::all_of(corners_of(half, anti), [&](int corner) {
        return height_at(half, corner) >= lowest_height_;
      });
    };
    return unsigned{is_shallow(0)} | unsigned{is_shallow(1)} << 1;
  }

  unsigned free_halves(const Verdict& verdict) const {
    return verdict.free & shallow_halves(verdict.cell.anti, [&](int /*half*/, int corner) {
             return verdict.cell.heights[corner];
           });
  }

  /// The same for a whole patch of cells, if that is in one tile and only slopes and water matter.
  std::optional<std::array<BitRows, 2>> plain_patch(std::int32_t left, std::int32_t bottom) const {
    const Tile* const tile =
        grid_.has_cell(left + patch_mask, bottom + patch_mask) && grid_.tile_shift() >= patch_shift
            ? grid_.tile(grid_.tile_slot(left, bottom))
            : nullptr;
    if (tile == nullptr || !tile->holes.unused() || map_.costs_differ ||
        steepest_lip_ * steepest_lip_ > greatest_squared_slope_) {
      return std::nullopt;
    }
    constexpr int width = patch_cells + 1;
    std::array<float, std::size_t{width} * width> heights;
    tile->read_heights({grid_.in_tile(left), grid_.in_tile(bottom), width, width},
                       {heights.data(), width});
    // A sample that is too deep blocks its triangles, as a void does.
    for (float& height : heights) {
      height = height >= lowest_height_ ? height : no_height;
    }
    std::array<BitRows, 2> free;
    for (int row = 0; row < patch_cells; ++row) {
      const float* const near = &heights[row * width];
      const Bits anti = map_.lattice.anti_bits(row);
      for (int half = 0; half < 2; ++half) {
        const auto gentle = [&](int kind) {
          return gentle_halves(near + half * width, near + leg_column(half, kind), width);
        };
        free[half][row] =
            (anti != ~Bits{0} ? gentle(0) & ~anti : 0) | (anti != 0 ? gentle(1) & anti : 0);
      }
    }
    return free;
  }

 private:
  /// For a row of halves, from the starts of the first one's legs. Compilers vectorise it.
  Bits gentle_halves(const float* along_x, const float* along_y, int stride) const {
    static constexpr BitRows single_bits = [] {
      BitRows bits = {};
      for (int column = 0; column < patch_cells; ++column) {
        bits[column] = Bits{1} << column;
      }
      return bits;
    }();
    Bits gentle = 0;
    for (int column = 0; column < patch_cells; ++column) {
      const float squared = squared_slope(along_x[column + 1] - along_x[column],
                                          along_y[column + stride] - along_y[column]);
      gentle |= single_bits[column] & (0 - Bits{squared <= greatest_squared_slope_});
    }
    return gentle;
  }

  float squared_slope(float rise_x, float rise_y) const {
    const float x = rise_x * grid_.cell_shape().per_unit_x;
    const float y = rise_y * grid_.cell_shape().per_unit_y;
    return x * x + y * y;
  }

  /// Whether all the ground that a character on this cell can touch is within one step. The
  /// controller judges a lip along the fall line of its contact, which at a corner can lead any
  /// way.
  bool is_lip(std::int32_t column, std::int32_t row) const {
    const double reach = map_.lattice.clearance;
    const HeightRange range =
        height_range_in(map_.terrain,
                        {grid_.x.to_world(column) - reach, grid_.y.to_world(row) - reach,
                         grid_.x.to_world(column + 1) + reach, grid_.y.to_world(row + 1) + reach})
            .value_or_nan();
    return range.highest - range.lowest <= map_.settings.step_height + map_.body.touch / 2;
  }

  const WalkMap& map_;
  const Grid& grid_;

  float greatest_squared_slope_;

  float lowest_height_;
  double steepest_lip_;
};

/// The same for cells of the lattice, which it is asked about along their rows.
class LatticeJudge {
 public:
  explicit LatticeJudge(const WalkMap& map) : lattice_(map.lattice), judge_(map) {}

  unsigned free_halves(std::int32_t column, std::int32_t row) {
    if (!lattice_.holds({column + 0.5, row + 0.5})) {
      return 0;
    }
    const TileIndex first = {lattice_.in_terrain(column), lattice_.in_terrain(row)};
    if (lattice_.doublings > 0) {
      const std::int32_t size = 1 << lattice_.doublings;
      bool is_free = true;
      for_each_in({first.column, first.row, size, size}, [&](std::int32_t x, std::int32_t y) {
        is_free = is_free && judge_.free_halves(judge_.verdict_on(x, y)) == both;
      });
      return is_free ? both : 0;
    }
    if (first != last_cell_) {
      last_cell_ = first;
      last_ = judge_.verdict_on(first.column, first.row);
      last_free_ = judge_.free_halves(last_);
    }
    return lattice_.halvings == 0 || last_.free == 0 || last_free_ == both
               ? last_free_
               : free_halves_of_part(column, row);
  }

  static constexpr unsigned both = 3;

 private:
  /// A part of a cell is wholly in one half, unless it is on the diagonal. It has depths of its
  /// own.
  unsigned free_halves_of_part(std::int32_t column, std::int32_t row) const {
    const std::int32_t parts = 1 << lattice_.halvings;
    const std::int32_t x = column & (parts - 1);
    const std::int32_t y = row & (parts - 1);
    const int anti = last_.cell.anti;
    const std::int32_t diagonal = anti != 0 ? parts - 1 - x : x;
    const auto holder_of = [&](int half) { return y == diagonal ? half : int{y > diagonal}; };
    const auto height_at = [&](int half, int corner) {
      return static_cast<float>(blend_over_half(holder_of(half), anti,
                                                1.0 * (x + column_of_corner(corner)) / parts,
                                                1.0 * (y + row_of_corner(corner)) / parts,
                                                [&](int at) { return last_.cell.heights[at]; }));
    };
    const unsigned free = ((last_.free >> holder_of(0)) & 1U) | ((last_.free >> holder_of(1)) & 1U)
                                                                    << 1;
    return free & judge_.shallow_halves(anti, height_at);
  }

  const Lattice& lattice_;
  Judge judge_;
  TileIndex last_cell_ = {-1, -1};
  Judge::Verdict last_;
  unsigned last_free_ = 0;
};

BitRows spread_blocked_cells(const WalkMap& map, std::int32_t left, std::int32_t bottom) {
  const Lattice& lattice = map.lattice;
  const int halo = lattice.halo;
  LatticeJudge judge(map);
  std::array<std::uint64_t, patch_cells + 2 * Lattice::most_spread> blocked = {};
  auto beyond = blocked;
  const int size = patch_cells + 2 * halo;
  for_each_in({0, 0, size, size}, [&](int column, int row) {
    const auto [x, y] = std::pair(left - halo + column, bottom - halo + row);
    // The character may go right up to the map's border, so what is beyond that does not spread.
    const bool is_on_map = lattice.holds({x + 0.5, y + 0.5});
    blocked[row] |= std::uint64_t{is_on_map && judge.free_halves(x, y) != LatticeJudge::both}
                    << column;
    beyond[row] |= std::uint64_t{!is_on_map} << column;
  });
  BitRows free;
  for (int row = 0; row < patch_cells; ++row) {
    std::uint64_t near = beyond[halo + row] >> halo;
    for (int up = -halo; up <= halo; ++up) {
      const int spread = lattice.spread[std::abs(up)];
      for (int aside = -spread; aside <= spread; ++aside) {
        near |= blocked[halo + row + up] >> (halo + aside);
      }
    }
    free[row] = ~static_cast<Bits>(near);
  }
  return free;
}

}  // namespace

std::array<BitRows, 2> find_free_halves(const WalkMap& map, std::int32_t patch_column,
                                        std::int32_t patch_row) {
  const std::int32_t left = patch_column * patch_cells;
  const std::int32_t bottom = patch_row * patch_cells;
  if (map.lattice.halo > 0) {
    const BitRows free = spread_blocked_cells(map, left, bottom);
    return {free, free};
  }
  if (const auto free =
          map.lattice.halvings == 0 ? Judge(map).plain_patch(left, bottom) : std::nullopt) {
    return *free;
  }
  std::array<BitRows, 2> free = {};
  LatticeJudge judge(map);
  for_each_in({0, 0, patch_cells, patch_cells}, [&](int column, int row) {
    const unsigned halves = judge.free_halves(left + column, bottom + row);
    free[0][row] |= (halves & 1U) << column;
    free[1][row] |= (halves >> 1) << column;
  });
  return free;
}

}  // namespace terrain::detail::navigation
