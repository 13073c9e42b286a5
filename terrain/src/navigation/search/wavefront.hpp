// Floods the cells of one patch, all at once in its bits.
//
// In one tick the front takes a step across a side, and in the next a step that may be diagonal.
// That makes it an octagon, whose ticks tell a detour's length to within about a tenth.
#pragma once

#include <vector>

#include "base/short_list.hpp"
#include "navigation/ground/walk_map.hpp"

namespace terrain::detail::navigation {

/// Its rows are kept in the order 0, 8, 16, 24, 1, 9 and so on. Four in a vector then have their
/// neighbours in the vectors before and after, with no shuffle.
struct CellSet {
  static constexpr int lanes = 4;
  static constexpr int slot_of(int row) { return (row & 7) * lanes + (row >> 3); }

  Bits row(int index) const { return slots[slot_of(index)]; }
  Bits& row(int index) { return slots[slot_of(index)]; }
  bool has(NodeIndex cell) const {
    return ((row(static_cast<int>(cell >> patch_shift)) >> (cell & patch_mask)) & 1U) != 0;
  }
  void add(NodeIndex cell) {
    row(static_cast<int>(cell >> patch_shift)) |= Bits{1} << (cell & patch_mask);
  }
  bool meets(const CellSet& other) const;
  bool holds(const CellSet& other) const;

  alignas(16) BitRows slots = {};
};

/// The sides that are open within a patch.
struct Passages {
  Passages() = default;
  Passages(const WalkMap& map, const Patch& patch);

  /// Grows a set until it meets the targets, which it tells, or can grow no further.
  bool flood(CellSet& cells, const CellSet& targets = {}) const;
  /// One step across a side, and one that may be diagonal.
  CellSet step(const CellSet& cells) const;
  CellSet step_diagonally(const CellSet& cells) const;

  /// A bit for each open side of a cell.
  unsigned exits(NodeIndex cell) const;

  CellSet eastwards;
  CellSet northwards;
  CellSet southwards;
};

class Wavefront {
 public:
  /// Takes all the memory that it will need.
  Wavefront();

  void enter(const WalkMap& map, const Patch& patch);
  /// Spreads from a cell until it has reached all the targets that it can.
  void spread(NodeIndex source, const CellSet& targets);

  /// The cells by which the way to one is longer than on open ground, or infinity.
  float detour_to(NodeIndex cell) const;
  /// Appends the middles of the sides that are crossed from a cell that was reached to the source.
  template <class Append>
  void trace(NodeIndex cell, Append append) const {
    const NodeIndex end = cell;
    for (int tick = ticks_to(cell); tick > 0; --tick) {
      for (const Side side : steps_back(cell, tick, end)) {
        append(middle_of_side(patch_->column * patch_cells + static_cast<int>(cell & patch_mask),
                              patch_->row * patch_cells + static_cast<int>(cell >> patch_shift),
                              side));
        cell = beyond(cell, side);
      }
    }
  }

 private:
  static NodeIndex beyond(NodeIndex cell, Side side) {
    return cell + static_cast<NodeIndex>(step_x(side) + step_y(side) * patch_cells);
  }
  int ticks_to(NodeIndex cell) const;
  ShortList<Side, 2> steps_back(NodeIndex cell, int tick, NodeIndex end) const;

  const Patch* patch_ = nullptr;
  Passages passages_;
  NodeIndex source_ = 0;
  std::vector<CellSet> fronts_;  ///< The cells that have been reached by each tick.
  int last_tick_ = 0;
};

}  // namespace terrain::detail::navigation
