// The faces, edges and vertices of a cell, and the triangle that a contact with each is put down
// to.
//
//      far_left +--- far_edge ---+ far_right      A cell owns its faces, its diagonal, its far and
//               |                |                right edges, and the vertex between those two. Of
//     left_edge |  faces 0, 1,   | right_edge     all the cells that touch such a part, the owner
//               |    diagonal    |                has the lowest triangle ids. It stands in for the
//     near_left +-- near_edge ---+ near_right     other parts' owners only where they are missing.
#pragma once

#include <cstdint>

#include "grid/cell.hpp"

namespace terrain::detail {

/// Between equal keys, the earlier cell wins, and then the earlier part. Every search keeps to this
/// order, which is why they all give the same bits.
enum class Part : std::uint8_t {
  far_right,
  face_0,
  face_1,
  diagonal,
  far_edge,
  right_edge,
  // The neighbours' parts.
  near_edge,
  left_edge,
  near_left,
  near_right,
  far_left,
};

constexpr bool is_face(Part part) { return part == Part::face_0 || part == Part::face_1; }
constexpr bool is_vertex(Part part) { return part == Part::far_right || part >= Part::near_left; }
constexpr int half_of_face(Part face) { return face == Part::face_1 ? 1 : 0; }

/// The corners from which and to which a part runs. For a face, that is its leg along x.
constexpr std::array<int, 2> ends_of(Part part, int anti) {
  switch (part) {
    case Part::face_0:
    case Part::face_1: {
      const std::array<int, 3> corners = corners_of(half_of_face(part), anti);
      return {corners[0], corners[1]};
    }
    case Part::diagonal:
      return diagonal_corners(anti);
    case Part::far_edge:
      return {corner_at(0, 1), corner_at(1, 1)};
    case Part::right_edge:
      return {corner_at(1, 0), corner_at(1, 1)};
    case Part::near_edge:
      return {corner_at(0, 0), corner_at(1, 0)};
    case Part::left_edge:
      return {corner_at(0, 0), corner_at(0, 1)};
    case Part::near_left:
      return {corner_at(0, 0), corner_at(0, 0)};
    case Part::near_right:
      return {corner_at(1, 0), corner_at(1, 0)};
    case Part::far_left:
      return {corner_at(0, 1), corner_at(0, 1)};
    case Part::far_right:
      break;
  }
  return {corner_at(1, 1), corner_at(1, 1)};
}

constexpr bool holds(int half, int anti, Part part) {
  const auto [start, end] = ends_of(part, anti);
  return is_face(part) ? half == half_of_face(part)
                       : has_corner(half, anti, start) && has_corner(half, anti, end);
}

/// The cells whose `half` holds a part, from those with the anti diagonal. Both are sets of bits.
constexpr std::uint32_t cells_holding(int half, std::uint32_t antis, Part part) {
  return (holds(half, 0, part) ? ~antis : 0) | (holds(half, 1, part) ? antis : 0);
}

/// `holds` for half 0, as a table: bit 2·part + anti.
constexpr std::uint32_t parts_of_half_0 = [] {
  std::uint32_t table = 0;
  for (int bit = 0; bit < 2 * (static_cast<int>(Part::far_left) + 1); ++bit) {
    table |= holds(0, bit % 2, static_cast<Part>(bit / 2)) ? 1U << bit : 0;
  }
  return table;
}();

}  // namespace terrain::detail
