// A ray as the walk down the bounds sees it: in floats, with margins that are wider than their
// rounding. The walk only decides which cells get the exact test.
#pragma once

#include <hwy/base.h>

#include <algorithm>
#include <array>
#include <bit>

#include "collision/ray/ray.hpp"
#include "geometry/stretch.hpp"

namespace terrain::detail {

/// A ray that runs towards +x and +y meets squares in the order of their numbers. For the other
/// directions, `flips` mirrors the numbers: by 3 for −x, and by 12 for −y.
HWY_INLINE std::uint32_t in_ray_order(std::uint32_t met, int flips) {
  static constexpr auto tables = [] {
    std::array<std::array<std::uint16_t, 256>, 4> mirrored{};
    for (unsigned direction = 0; direction < 4; ++direction) {
      for (unsigned byte = 0; byte < 256; ++byte) {
        for (unsigned bit = 0; bit < 8; ++bit) {
          mirrored[direction][byte] |= static_cast<std::uint16_t>(
              ((byte >> bit) & 1U) << (bit ^ (direction % 2 * 3) ^ (direction / 2 * 4)));
        }
      }
    }
    return mirrored;
  }();
  const auto& table = tables[(flips >> 1) & 3];
  return (std::uint32_t{table[met & 255U]} << (flips & 8)) |
         (std::uint32_t{table[met >> 8U]} << (~flips & 8));
}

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
                     std::clamp<double>(range.lowest, -greatest_length, greatest_length) - room,
                     std::clamp<double>(range.highest, -greatest_length, greatest_length) + room);
  }
  return near;
}

/// The cells of the map that a path may touch, and its heading.
struct PathBox {
  std::int32_t column;
  std::int32_t row;
  std::int32_t last_column;
  std::int32_t last_row;
  std::int32_t flips;  ///< As `in_ray_order` takes them.
};

/// Lengths along x and y are in cells.
struct PathLine {
  float start_x;  ///< From the first corner of the box.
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
  PathBox box;
  PathLine line;
};

/// The path of the stretch `near` of a ray. Like the exact test, this has no branches.
HWY_INLINE RayPath path_of(const Grid& grid, const Ray& ray, const Stretch& near) {
  // What the doubles lose in finding the start of a ray from very far away, relative to how far.
  constexpr double clipping_rounding = 0x1p-48;
  const Point<double> start = ray.start + ray.travel * near.first;
  const Point<double> travel = ray.travel * (near.last - near.first);
  const Point<double> end = start + travel;
  const double margin = arithmetic_rounding * (std::abs(travel.x) + std::abs(travel.y) + 1) +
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
  const PathBox box = {cell_at(grid.x, std::min(start.x, end.x) - margin),
                       cell_at(grid.y, std::min(start.y, end.y) - margin),
                       cell_at(grid.x, std::max(start.x, end.x) + margin),
                       cell_at(grid.y, std::max(start.y, end.y) + margin),
                       3 * static_cast<int>(travel.x < 0) + 12 * static_cast<int>(travel.y < 0)};
  return {box,
          {static_cast<float>(start.x - box.column), static_cast<float>(start.y - box.row),
           static_cast<float>(start.z - slack),
           static_cast<float>(start.z + slack + ray.lift + ray.lift_rate * near.last), run.x, run.y,
           run.z, reciprocal(run.x), reciprocal(run.y), static_cast<float>(margin)}};
}

/// Where a walk begins: the one, two or four nodes that cover its box, at the lowest level where
/// so few are sure to. They need not have one parent, which could be far up the tree.
struct FirstNodes {
  HWY_INLINE explicit FirstNodes(const PathBox& box) {
    const auto span =
        static_cast<std::uint32_t>(std::max(box.last_column - box.column, box.last_row - box.row));
    level = (static_cast<int>(std::bit_width(span >> node_shift(0))) + 1) / 2;
    const int shift = node_shift(level);
    column = box.column >> shift << shift;
    row = box.row >> shift << shift;
    const auto more_columns = static_cast<std::uint32_t>(box.last_column - column) >> shift;
    const auto more_rows = static_cast<std::uint32_t>(box.last_row - row) >> shift;
    squares = in_ray_order((1 + 2 * more_columns) * (1 + 16 * more_rows), box.flips);
  }

  int level;
  std::int32_t column;  ///< The first cell of the first node.
  std::int32_t row;
  std::uint32_t squares;  ///< The nodes, as if they were children of a node there, in ray order.
};

}  // namespace terrain::detail
