// A ray as the walk down the bounds sees it: in floats, with margins that are wider than their
// rounding. The walk only decides which cells get the exact test.
#pragma once

#include <hwy/base.h>

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "collision/ray/ray.hpp"
#include "geometry/stretch.hpp"

namespace terrain::detail {

/// The margins grow with a ray's climb, so a climb beyond this is cut to the map's heights.
inline double great_climb(const Grid& grid) { return 4096 * (grid.x.spacing + grid.y.spacing); }

/// The part of a ray that is within a cell of the map.
inline Stretch stretch_near_map(const Grid& grid, const Ray& ray) {
  Stretch near;
  near.keep_within(ray.start.x, ray.travel.x, -1, grid.x.length + 1);
  near.keep_within(ray.start.y, ray.travel.y, -1, grid.y.length + 1);
  if (std::abs(ray.travel.z) > great_climb(grid)) {
    const HeightRange range = grid.node(grid.root_level(), 0, 0).range();
    const double room = 2 * (ray.skin + ray.lift + ray.end_reach) + grid.x.spacing + grid.y.spacing;
    near.keep_within(ray.start.z, ray.travel.z,
                     std::clamp<double>(range.lowest, -greatest_length, greatest_length) -
                         std::max(room, ray.reach_from_beneath),
                     std::clamp<double>(range.highest, -greatest_length, greatest_length) + room);
  }
  return near;
}

/// 1 if the whole ray is surely over the map, and otherwise 0. It has no branches.
HWY_INLINE int needs_no_clipping(const Grid& grid, const Ray& ray) {
  const Point<double> end = ray.start + ray.travel;
  return static_cast<int>(std::min(std::min(ray.start.x, end.x), std::min(ray.start.y, end.y)) >=
                          0) &
         static_cast<int>(std::max(ray.start.x, end.x) <= grid.x.length) &
         static_cast<int>(std::max(ray.start.y, end.y) <= grid.y.length) &
         static_cast<int>(std::abs(ray.travel.z) <= great_climb(grid));
}

/// Where a walk begins: the one, two or four nodes that cover a path, at the lowest level where so
/// few are sure to. They need not have one parent, which could be far up the tree.
struct PathRoot {
  std::int32_t column;  ///< The first cell of the first node.
  std::int32_t row;
  std::int32_t level;
  std::int32_t nodes;  ///< A bit for each, in ray order, as if they were children of a node there.
  /// A ray that runs towards +x and +y meets squares in the order of their numbers. For the other
  /// headings, an exclusive or with this mirrors the numbers: 3 for −x, plus 12 for −y.
  std::int32_t flips;
};

/// A set of squares with their numbers mirrored by `flips`, so that the ray meets the lowest first.
HWY_INLINE std::uint32_t in_ray_order(std::uint32_t met, int flips) {
  // For each heading, the mirror images of a set's low byte, and then those of its high byte.
  static constexpr auto tables = [] {
    std::array<std::array<std::uint16_t, 512>, 4> mirrored{};
    for (unsigned heading = 0; heading < 4; ++heading) {
      for (unsigned byte = 0; byte < 256; ++byte) {
        for (unsigned square = 0; square < 16; ++square) {
          mirrored[heading][square / 8 * 256 + byte] |= static_cast<std::uint16_t>(
              ((byte >> square % 8) & 1U) << (square ^ (heading % 2 * 3) ^ (heading / 2 * 12)));
        }
      }
    }
    return mirrored;
  }();
  const auto& table = tables[(flips >> 1) & 3];
  return table[met & 255U] | table[256 + (met >> 8U)];
}

/// Lengths along x and y are in cells.
struct PathLine {
  float start_x;  ///< From the first cell of the root.
  float start_y;
  float lowest_start;  ///< The start's height, less and plus all that could be in doubt.
  float highest_start;
  float travel_x;
  float travel_y;
  float travel_z;
  float per_x;  ///< 1 / `travel_x`, but finite.
  float per_y;
  float margin;  ///< How far to its side the ray may really be.
};

struct RayPath {
  PathRoot root;
  PathLine line;
};

/// The base-2 logarithm of a positive number, rounded down. Unlike `std::ilogb`, it can be
/// vectorised.
HWY_INLINE std::int32_t exponent_of(float number) {
  constexpr int bias = std::numeric_limits<float>::max_exponent - 1;
  constexpr int fraction_bits = std::numeric_limits<float>::digits - 1;
  return (std::bit_cast<std::int32_t>(number) >> fraction_bits) - bias;
}

/// The path of the stretch `near` of a ray. It has no branches.
HWY_INLINE RayPath path_of(const Grid& grid, const Ray& ray, const Stretch& near) {
  // What the doubles lose in finding the start of a ray from very far away, relative to how far.
  constexpr double clipping_rounding = 0x1p-48;
  // What the walk's floats lose, relative to the path's length, which counts as 8 cells longer.
  constexpr double walk_rounding = 4 * arithmetic_rounding;
  const Point<double> start = near.first == 0 ? ray.start : ray.start + ray.travel * near.first;
  const Point<double> travel = ray.travel * (near.last - near.first);
  const Point<double> end = start + travel;
  const double margin = walk_rounding * (std::abs(travel.x) + std::abs(travel.y) + 8) +
                        clipping_rounding * (std::abs(ray.start.x) + std::abs(ray.start.y));
  const double slack =
      arithmetic_rounding * (std::abs(start.z) + std::abs(travel.z)) + ray.skin + ray.end_reach;

  const auto cell_at = [](const Axis& axis, double position) {
    return static_cast<std::int32_t>(std::min(axis.length - 1, std::max(0.0, position)));
  };
  const auto reciprocal = [](float length) {
    constexpr float least = 1e-25F;  // Cells. Keeps the time to cross any map finite.
    return 1 / std::copysign(std::max(std::abs(length), float{least}), length);
  };
  const Point<float> run = convert<float>(travel);
  const std::int32_t first_column = cell_at(grid.x, std::min(start.x, end.x) - margin);
  const std::int32_t first_row = cell_at(grid.y, std::min(start.y, end.y) - margin);
  const std::int32_t last_column = cell_at(grid.x, std::max(start.x, end.x) + margin);
  const std::int32_t last_row = cell_at(grid.y, std::max(start.y, end.y) + margin);
  // The root's nodes are wider than this, which is no less than the path's width in whole cells.
  const auto span = static_cast<float>(std::max(std::abs(travel.x), std::abs(travel.y)) +
                                       (2 * margin + leaf_cells));
  const int level = std::min((exponent_of(span) - child_shift(0)) >> 1, grid.root_level());
  const int shift = node_shift(level);
  const std::int32_t column = first_column >> shift << shift;
  const std::int32_t row = first_row >> shift << shift;
  const std::int32_t more_columns = (last_column - column) >> shift;
  const std::int32_t more_rows = (last_row - row) >> shift;
  const auto back_x = static_cast<int>(travel.x < 0);
  const auto back_y = static_cast<int>(travel.y < 0);
  // Mirrored, the first two columns or rows of squares become the last two.
  const std::int32_t in_a_row = (1 + 2 * more_columns) << back_x * (3 - more_columns);
  const std::int32_t nodes = (in_a_row + 16 * more_rows * in_a_row) << 4 * back_y * (3 - more_rows);
  return {{column, row, level, nodes, 3 * back_x + 12 * back_y},
          {static_cast<float>(start.x - column), static_cast<float>(start.y - row),
           static_cast<float>(start.z - slack),
           static_cast<float>(start.z + slack + ray.lift + ray.lift_rate * near.last +
                              std::max(ray.reach_from_beneath, 0.0)),
           run.x, run.y, run.z, reciprocal(run.x), reciprocal(run.y), static_cast<float>(margin)}};
}

}  // namespace terrain::detail
