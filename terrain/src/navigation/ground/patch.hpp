// A square of 32×32 cells of walkable ground, with the cost of crossing it.
//
//        +---o------o---+     Gates (o) lie where a border can be crossed. Both patches list them,
//        |   ###        o     in the same order, so a gate's twin follows from its index. A patch
//        o  #####   ##  |     knows the cost between any two of its gates, and a long search looks
//        |   ##    ###  o     at nothing else.
//        +------o-------+
//
// On bare terrain a patch is its bits, and its nodes are its cells. One that has props or drops has
// a roadmap too, whose nodes take the place of the cells.
#pragma once

#include <memory>
#include <vector>

#include "navigation/ground/lattice.hpp"
#include "navigation/ground/roadmap.hpp"

namespace terrain::detail::navigation {

/// A cell of a patch, counted along its rows, or a node of its roadmap.
using NodeIndex = std::uint32_t;

constexpr NodeIndex node_of_cell(std::int32_t column, std::int32_t row) {
  return static_cast<NodeIndex>((row & patch_mask) << patch_shift | (column & patch_mask));
}

struct Gate {
  bool operator==(const Gate&) const = default;

  /// In half cells from the patch's first corner. In a roadmap, gate n is node n, which is exact.
  std::uint8_t x = 0;
  std::uint8_t y = 0;
  std::uint16_t region = 0;
};

/// A way off a ledge.
struct Drop {
  bool operator==(const Drop&) const = default;

  Spot top;
  Spot foot;
};

/// Of one patch. Their crossings then take 32 MiB.
constexpr std::size_t most_gates = 4096;

struct Patch {
  /// The halves of one row's cells that hold their side on the west or the east.
  Bits side_bits(Side side, int local_row, Bits anti) const {
    const Bits lower = free[0][local_row];
    const Bits upper = free[1][local_row];
    const Bits is_lower = side == east ? ~anti : anti;
    return (lower & is_lower) | (upper & ~is_lower);
  }

  Side side_of_gate(std::size_t gate) const {
    return static_cast<Side>(int{gate >= first_gate_on[north]} + int{gate >= first_gate_on[west]} +
                             int{gate >= first_gate_on[south]});
  }
  /// The index in a neighbour of this patch's gate on that side.
  std::uint32_t twin_in(const Patch& neighbour, Side side, std::uint32_t gate) const {
    return neighbour.first_gate_on[opposite(side)] + gate - first_gate_on[side];
  }
  NodeIndex node_of_gate(std::uint32_t gate) const {
    return roadmap ? gate
                   : node_of_cell(std::min(gates[gate].x / 2, patch_mask),
                                  std::min(gates[gate].y / 2, patch_mask));
  }
  Spot corner() const { return {1.0 * column * patch_cells, 1.0 * row * patch_cells}; }
  Spot spot_of_gate(std::uint32_t gate) const {
    return roadmap ? roadmap->nodes[gate].spot
                   : Spot{corner().x + gates[gate].x * 0.5, corner().y + gates[gate].y * 0.5};
  }

  /// Where the cost between two gates is in `crossings`. Only drops make the two ways differ.
  std::size_t crossing_index(std::size_t from, std::size_t to) const {
    if (roadmap) {
      return from * gates.size() + to;
    }
    const std::size_t later = std::max(from, to);
    return later * (later + 1) / 2 + std::min(from, to);
  }
  static constexpr std::uint16_t no_crossing = 0xFFFF;

  /// For a free cell. One that is beside another region may be in the main one all the same.
  bool is_surely_in_main_region(NodeIndex cell) const {
    return ((main_blocks[(cell >> patch_shift) / 2] >> ((cell & patch_mask) / 2)) & 1U) != 0;
  }
  bool has_one_cost() const { return least_cost == greatest_cost; }
  /// Whether it is bare terrain, all of this cost.
  bool is_plain(float cost) const {
    return !roadmap && least_cost == cost && greatest_cost == cost;
  }

  void set_free(const std::array<BitRows, 2>& halves) {
    free = halves;
    free_rows = 0;
    free_columns = all_bits;
    for (int local_row = 0; local_row < patch_cells; ++local_row) {
      const Bits cells = free[0][local_row] & free[1][local_row];
      free_rows |= Bits{cells == all_bits} << local_row;
      free_columns &= cells;
    }
  }

  std::array<BitRows, 2> free = {};  ///< For half 0 and half 1.
  Bits free_rows = 0;                ///< Those in which nothing is blocked.
  Bits free_columns = 0;
  std::int32_t column = 0;  ///< Counted in patches.
  std::int32_t row = 0;
  float least_cost = 1;  ///< Of its materials.
  float greatest_cost = 1;

  std::vector<Gate> gates;                          ///< Side by side.
  std::array<std::uint16_t, 5> first_gate_on = {};  ///< For each side, and then their number.
  bool is_near_missing_tile = false;
  /// A region's nodes can all be walked between, both ways, within the patch. Cells that lead to
  /// no gate belong to none.
  std::uint32_t regions = 0;
  /// The region with the most gates, and the blocks of 2×2 cells that it has to itself, so that
  /// most places need no flood to find theirs.
  std::uint32_t main_region = 0;
  std::array<std::uint16_t, patch_cells / 2> main_blocks = {};
  float crossing_unit = 0;
  std::vector<std::uint16_t> crossings;  ///< An even number, since a search reads them in pairs.
  std::unique_ptr<Roadmap> roadmap;
  std::vector<Drop> drops;  ///< Those that start here.

  // Its place among all patches, and that of its regions.
  std::uint32_t index = 0;
  std::uint32_t first_region = 0;
};

}  // namespace terrain::detail::navigation
