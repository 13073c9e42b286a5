#include "navigation/building/free_halves.hpp"

#include "base/up_axis.hpp"
#include "character/lip.hpp"
#include "terrain/surface.hpp"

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
  return grid.x.spacing * grid.y.spacing / grid.cell_shape.diagonal;
}

// A lip is measured as the controller does it, along the fall line, but in shorter paces, and it
// ends only at a tread that the controller's longer ones cannot miss.
constexpr int paces_in_a_tread = 3;
constexpr int most_paces = 24;
double pace_of(const Body& body) {
  return std::max<double>(body.radius, body.settings.step_height) / 6;
}

class Judge {
 public:
  explicit Judge(const WalkMap& map)
      : map_(map),
        grid_(map.grid()),
        least_normal_z_(least_normal_z(map.body)),
        greatest_squared_slope_(static_cast<float>(greatest_squared_slope(map.body))),
        tallest_lip_(map.settings.step_height * (1 + Body::hill_allowance)),
        steepest_lip_(tallest_lip_ / least_width(grid_)) {}

  /// A bit for each half of one of the terrain's cells that is free.
  unsigned free_halves(std::int32_t column, std::int32_t row) const {
    if (!grid_.has_cell(column, row)) {
      return 0;
    }
    const Cell cell = grid_.cell(column, row);
    unsigned free = 0;
    for (int half = 0; half < 2; ++half) {
      const auto [x_start, y_start, x_end, y_end] = leg_corners(half, cell.anti);
      const auto& heights = cell.heights;
      const float x = (heights[x_end] - heights[x_start]) * grid_.cell_shape.per_unit_x;
      const float y = (heights[y_end] - heights[y_start]) * grid_.cell_shape.per_unit_y;
      // A void makes both comparisons false.
      const float squared = x * x + y * y;
      const bool is_walkable =
          squared <= greatest_squared_slope_ ||
          (squared <= steepest_lip_ * steepest_lip_ && is_lip({column, row, half}, cell.anti));
      const float lowest = std::min(std::min(heights[x_start], heights[x_end]),
                                    std::min(heights[y_start], heights[y_end]));
      free |= static_cast<unsigned>(is_walkable && lowest >= map_.lowest_floor) << half;
    }
    free &= ~cell.cut;
    const bool is_forbidden =
        map_.costs_differ && free != 0 && map_.costs[grid_.material(column, row)] == infinity;
    return is_forbidden ? 0 : free;
  }

 private:
  /// Tries the fall lines through its middle and near its corners.
  bool is_lip(const CellHalf& triangle, int anti) const {
    const int corner = right_angle(triangle.half, anti);
    constexpr std::array<std::array<double, 2>, 4> along_legs = {
        {{1.0 / 3, 1.0 / 3}, {0.02, 0.02}, {0.96, 0.02}, {0.02, 0.96}}};
    return std::all_of(along_legs.begin(), along_legs.end(), [&](const auto& offset) {
      return is_lip_at(
          {grid_.x.to_world(triangle.column + std::abs(column_of_corner(corner) - offset[0])),
           grid_.y.to_world(triangle.row + std::abs(row_of_corner(corner) - offset[1])), 0});
    });
  }

  bool is_lip_at(const Vector& place) const {
    const std::optional<Barrier> steep = ground_at(place);
    const std::optional<Barrier> foot = steep ? tread_from(*steep, Way::down) : std::nullopt;
    const std::optional<Barrier> top = foot ? tread_from(*steep, Way::up) : std::nullopt;
    if (!top) {
      return false;
    }
    const Vector span = top->point - foot->point;
    const double hill =
        std::clamp(foot->along(span).z, 0.0, tallest_lip_ - map_.settings.step_height);
    return span.z - hill <= map_.settings.step_height + map_.body.touch / 2;
  }

  std::optional<Barrier> tread_from(const Barrier& steep, Way way) const {
    Barrier here = steep;
    Barrier tread;
    Vector pace;
    for (int count = 0, on_tread = 0; count < most_paces; ++count) {
      if (on_tread == 0) {
        pace = unit(horizontal(here.normal)) * (-static_cast<int>(way) * pace_of(map_.body));
      }
      const std::optional<Barrier> next = ground_at(here.point + pace);
      if (!next) {
        break;
      }
      here = *next;
      on_tread = here.normal.z >= least_normal_z_ ? on_tread + 1 : 0;
      tread = on_tread == 1 ? here : tread;
      if (on_tread == paces_in_a_tread) {
        return tread;
      }
      if (on_tread == 0 && std::abs(here.point.z - steep.point.z) > tallest_lip_) {
        break;
      }
    }
    return std::nullopt;
  }

  std::optional<Barrier> ground_at(const Vector& place) const {
    const Answer<Surface> surface = surface_at(map_.terrain, place.x, place.y);
    if (!surface) {
      return std::nullopt;
    }
    return Barrier{{place.x, place.y, surface->height}, to_z_up(surface->normal, map_.up())};
  }

  const WalkMap& map_;
  const Grid& grid_;
  double least_normal_z_;
  float greatest_squared_slope_;
  double tallest_lip_;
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
        is_free = is_free && judge_.free_halves(x, y) == both;
      });
      return is_free ? both : 0;
    }
    if (first != last_cell_) {
      last_cell_ = first;
      last_free_ = judge_.free_halves(first.column, first.row);
    }
    if (lattice_.halvings == 0 || last_free_ == 0 || last_free_ == both) {
      return last_free_;
    }
    // A part of a cell is wholly in one half, unless it is on the diagonal.
    const std::int32_t last = (1 << lattice_.halvings) - 1;
    const std::int32_t diagonal =
        lattice_.anti_bit(column, row) != 0 ? last - (column & last) : column & last;
    if ((row & last) == diagonal) {
      return last_free_;
    }
    return ((last_free_ >> int{(row & last) > diagonal}) & 1U) * both;
  }

  static constexpr unsigned both = 3;

 private:
  const Lattice& lattice_;
  Judge judge_;
  TileIndex last_cell_ = {-1, -1};
  unsigned last_free_ = 0;
};

BitRows spread_blocked_cells(const WalkMap& map, std::int32_t left, std::int32_t bottom) {
  const Lattice& lattice = map.lattice;
  const int halo = lattice.halo;
  LatticeJudge judge(map);
  std::array<std::uint64_t, patch_cells + 2 * Lattice::most_spread> blocked = {};
  const int size = patch_cells + 2 * halo;
  for_each_in({0, 0, size, size}, [&](int column, int row) {
    const unsigned free = judge.free_halves(left - halo + column, bottom - halo + row);
    blocked[row] |= std::uint64_t{free != LatticeJudge::both} << column;
  });
  BitRows free;
  for (int row = 0; row < patch_cells; ++row) {
    std::uint64_t near = 0;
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
  std::array<BitRows, 2> free = {};
  LatticeJudge judge(map);
  for_each_in({0, 0, patch_cells, patch_cells}, [&](int column, int row) {
    const unsigned halves = judge.free_halves(left + column, bottom + row);
    free[0][row] |= (halves & 1U) << column;
    free[1][row] |= (halves >> 1) << column;
  });
  return free;
}

double lip_reach(const WalkMap& map) {
  const double least_rise = least_width(map.grid()) * std::sqrt(greatest_squared_slope(map.body));
  return least_rise <= map.settings.step_height * (1 + Body::hill_allowance)
             ? (most_paces + 1) * pace_of(map.body)
             : 0;
}

}  // namespace terrain::detail::navigation
