// The grid on which walkable ground is kept: a bit for each half of a cell, set if it is free.
//
// Its cells are the terrain's, halved or doubled until they suit the character. A character's place
// is a point, around which a diamond must be free:
//
//        +-------+-------+        The diamond reaches `inset` along each axis, which is under half
//        |       |#######|        a cell. So what it leaves of a cell is convex, and holds the
//        |   /\  |#######|        middle of every side that two free halves share: free halves are
//        |   \/  |#######|        joined exactly where they share a side.
//        +-------+-------+
//
// If the character needs more room than that, blocked cells are spread to their neighbours first.
#pragma once

#include <array>
#include <cstdint>

#include "character/body.hpp"
#include "grid/grid.hpp"

namespace terrain::detail::navigation {

constexpr int patch_shift = 5;
constexpr int patch_cells = 1 << patch_shift;  ///< Along each side of a patch.
constexpr int patch_mask = patch_cells - 1;

/// A bit for each cell in one row of a patch, the first column lowest.
using Bits = std::uint32_t;
using BitRows = std::array<Bits, patch_cells>;
constexpr Bits all_bits = ~Bits{0};

/// From the first to the last, both included. They may reach past the row, but must meet it.
constexpr Bits bits_between(int first, int last) {
  return (all_bits << std::max(first, 0)) & (all_bits >> std::max(patch_mask - last, 0));
}

/// A character's place. `x` and `y` count the lattice's cells.
struct Spot {
  bool is_raised() const { return !is_nan(z); }
  bool operator==(const Spot& other) const {
    return x == other.x && y == other.y && (z == other.z || (!is_raised() && !other.is_raised()));
  }

  double x = 0;
  double y = 0;
  double z = no_number;  ///< The height of its sole on a prop, or NaN on the terrain.
};

/// On the terrain, a share of the way from one spot to another.
inline Spot between(const Spot& from, const Spot& to, double share) {
  return {from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share};
}

/// Rounds down, without the call that `std::floor` is on processors before SSE4.
inline std::int32_t cell_of(double coordinate) {
  const auto truncated = static_cast<std::int32_t>(coordinate);
  return truncated - static_cast<std::int32_t>(coordinate < truncated);
}

enum Side : std::uint8_t { east, north, west, south };
constexpr std::array<Side, 4> all_sides = {east, north, west, south};
constexpr Side opposite(Side side) { return static_cast<Side>(side ^ 2); }
constexpr int step_x(Side side) { return int{side == east} - int{side == west}; }
constexpr int step_y(Side side) { return int{side == north} - int{side == south}; }

/// The column and row, within a patch, of a cell along one of its sides.
constexpr std::array<int, 2> cell_on_side(Side side, int along) {
  const int across = side == east || side == north ? patch_mask : 0;
  return side == east || side == west ? std::array{across, along} : std::array{along, across};
}

inline Spot middle_of_side(std::int32_t column, std::int32_t row, Side side) {
  return {column + 0.5 * (1 + step_x(side)), row + 0.5 * (1 + step_y(side))};
}

struct Lattice {
  /// `wants_detail` asks for cells that are not much larger than a prop or a ford.
  Lattice(const Grid& grid, double radius, bool wants_detail);

  bool operator==(const Lattice&) const = default;

  Spot spot_of(const Vector& place) const {
    return {(place.x - origin_x) / pitch_x, (place.y - origin_y) / pitch_y};
  }
  Vector place_of(const Spot& spot) const {
    return {origin_x + spot.x * pitch_x, origin_y + spot.y * pitch_y, spot.z};
  }
  /// In the world's unit, seen from above.
  double distance(const Spot& from, const Spot& to) const {
    const double x = (to.x - from.x) * pitch_x;
    const double y = (to.y - from.y) * pitch_y;
    return std::sqrt(x * x + y * y);
  }
  /// The spot on a straight way that is nearest to another.
  Spot nearest_on_way(const Spot& from, const Spot& end, const Spot& to) const {
    const double x = (end.x - from.x) * pitch_x;
    const double y = (end.y - from.y) * pitch_y;
    const double along = (to.x - from.x) * pitch_x * x + (to.y - from.y) * pitch_y * y;
    return between(from, end, along <= 0 ? 0 : std::min(along / (x * x + y * y), 1.0));
  }
  double longer_pitch() const { return std::max(pitch_x, pitch_y); }
  bool holds(const Spot& spot) const {
    return spot.x >= 0 && spot.y >= 0 && spot.x < static_cast<double>(columns) &&
           spot.y < static_cast<double>(rows);
  }

  /// The cells of a patch's row that have the anti diagonal.
  Bits anti_bits(std::int32_t row) const { return anti_rows[(row >> halvings) & 1]; }
  int anti_bit(std::int32_t column, std::int32_t row) const {
    return static_cast<int>((anti_bits(row) >> (column & patch_mask)) & 1U);
  }

  /// The first of the terrain's columns or rows in one of the lattice's.
  std::int32_t in_terrain(std::int32_t index) const { return (index >> halvings) << doublings; }

  /// Where a route turns a corner, it keeps this much more than the inset, against rounding.
  static constexpr double inset_slack = 1.0 / 1024;
  static constexpr int most_spread = 6;

  double clearance;  ///< From a route to whatever is in the way: a little more than the radius.
  int halvings = 0;  ///< How often the terrain's cells were halved, or else doubled.
  int doublings = 0;
  double origin_x;
  double origin_y;
  double pitch_x;
  double pitch_y;
  std::int64_t columns = 0;
  std::int64_t rows = 0;
  double inset = 0;
  /// A blocked cell blocks those up to `spread[n]` columns away in the rows that are n away. All
  /// are −1 if the diamond is enough.
  std::array<int, most_spread + 1> spread = {};
  int halo = 0;  ///< The farthest of that.
  std::array<Bits, 2> anti_rows = {};

 private:
  double inset_for(double distance) const;
  void rescale(const Grid& grid);
  void choose_spread();
};

}  // namespace terrain::detail::navigation
