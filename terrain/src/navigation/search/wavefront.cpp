#include "navigation/search/wavefront.hpp"

#include <bit>

namespace terrain::detail::navigation {
namespace {

/// The mean length that a tick stands for, over all directions, in cells.
constexpr float cells_per_tick = 1.06F;

constexpr bool is_diagonal(int tick) { return tick % 2 == 0; }

int column_of(NodeIndex cell) { return static_cast<int>(cell & patch_mask); }
int row_of(NodeIndex cell) { return static_cast<int>(cell >> patch_shift); }

}  // namespace

// The loops over rows have no exits, so that compilers turn them into vector instructions.

bool CellSet::meets(const CellSet& other) const {
  Bits shared = 0;
  for (int index = 1; index <= patch_cells; ++index) {
    shared |= rows[index] & other.rows[index];
  }
  return shared != 0;
}

bool CellSet::holds(const CellSet& other) const {
  Bits lacking = 0;
  for (int index = 1; index <= patch_cells; ++index) {
    lacking |= other.rows[index] & ~rows[index];
  }
  return lacking == 0;
}

Passages::Passages(const WalkMap& map, const Patch& patch) {
  for (int row = 0; row < patch_cells; ++row) {
    const Bits anti = map.lattice.anti_bits(row);
    eastwards.rows[row + 1] =
        patch.side_bits(east, row, anti) & (patch.side_bits(west, row, anti) >> 1);
  }
  for (int row = 0; row + 1 < patch_cells; ++row) {
    northwards.rows[row + 1] = patch.free[1][row] & patch.free[0][row + 1];
  }
}

void Passages::advance(const CellSet& cells, bool diagonally, CellSet& grown) const {
  const auto across = [&](Bits bits, int row) {
    return bits | ((bits & eastwards.rows[row]) << 1) | ((bits >> 1) & eastwards.rows[row]);
  };
  const auto from_other_rows = [&](const CellSet& set, int row) {
    return (set.rows[row - 1] & northwards.rows[row - 1]) |
           (set.rows[row + 1] & northwards.rows[row]);
  };
  CellSet result;
  if (diagonally) {
    CellSet widened;
    for (int row = 1; row <= patch_cells; ++row) {
      widened.rows[row] = across(cells.rows[row], row);
    }
    for (int row = 1; row <= patch_cells; ++row) {
      result.rows[row] = across(cells.rows[row] | from_other_rows(cells, row), row) |
                         from_other_rows(widened, row);
    }
  } else {
    for (int row = 1; row <= patch_cells; ++row) {
      result.rows[row] = across(cells.rows[row], row) | from_other_rows(cells, row);
    }
  }
  std::copy_n(result.rows.begin() + 1, patch_cells, grown.rows.begin() + 1);
}

bool Passages::flood(CellSet& cells, const CellSet& targets) const {
  CellSet half_way;
  while (!cells.meets(targets)) {
    advance(cells, true, half_way);
    if (cells.holds(half_way)) {
      return false;
    }
    advance(half_way, true, cells);
  }
  return true;
}

unsigned Passages::exits(NodeIndex cell) const {
  const int row = row_of(cell) + 1;
  const int column = column_of(cell);
  return ((eastwards.rows[row] >> column) & 1U) << east |
         ((northwards.rows[row] >> column) & 1U) << north |
         (((eastwards.rows[row] << 1) >> column) & 1U) << west |
         ((northwards.rows[row - 1] >> column) & 1U) << south;
}

// Every tick reaches a new cell, but for the last few.
Wavefront::Wavefront() { fronts_.reserve(patch_cells * patch_cells + 4); }

void Wavefront::enter(const WalkMap& map, const Patch& patch) {
  patch_ = &patch;
  passages_ = Passages(map, patch);
}

void Wavefront::spread(NodeIndex source, const CellSet& targets) {
  source_ = source;
  last_tick_ = 0;
  fronts_.resize(std::max<std::size_t>(fronts_.size(), 1));
  fronts_[0] = {};
  fronts_[0].add(source);
  while (!fronts_[last_tick_].holds(targets) &&
         (last_tick_ == 0 || !fronts_[last_tick_ - 1].holds(fronts_[last_tick_]))) {
    fronts_.resize(std::max<std::size_t>(fronts_.size(), last_tick_ + 3));
    passages_.advance(fronts_[last_tick_], false, fronts_[last_tick_ + 1]);
    passages_.advance(fronts_[last_tick_ + 1], true, fronts_[last_tick_ + 2]);
    last_tick_ += 2;
  }
}

int Wavefront::ticks_to(NodeIndex cell) const {
  int before = -1;
  for (int count = last_tick_ + 1; count > 1; count -= count / 2) {
    before += fronts_[before + count / 2].has(cell) ? 0 : count / 2;
  }
  return before + 1;
}

float Wavefront::detour_to(NodeIndex cell) const {
  if (!fronts_[last_tick_].has(cell)) {
    return infinity;
  }
  const int x = std::abs(column_of(cell) - column_of(source_));
  const int y = std::abs(row_of(cell) - row_of(source_));
  const int open_ticks = std::max({x, y, (2 * (x + y) + 2) / 3});
  return static_cast<float>(ticks_to(cell) - open_ticks) * cells_per_tick;
}

/// Many ways take as many ticks. The one that stays nearest to the straight line is the shortest.
ShortList<Side, 2> Wavefront::steps_back(NodeIndex cell, int tick, NodeIndex end) const {
  const CellSet& earlier = fronts_[tick - 1];
  ShortList<Side, 2> best;
  if (earlier.has(cell)) {
    return best;
  }
  const int line_x = column_of(end) - column_of(source_);
  const int line_y = row_of(end) - row_of(source_);
  int least_offset = std::numeric_limits<int>::max();
  const auto is_better = [&](NodeIndex candidate) {
    const int offset = std::abs((column_of(candidate) - column_of(source_)) * line_y -
                                (row_of(candidate) - row_of(source_)) * line_x);
    if (!earlier.has(candidate) || offset >= least_offset) {
      return false;
    }
    least_offset = offset;
    best.shrink_to(0);
    return true;
  };
  for (unsigned exits = passages_.exits(cell); exits != 0; exits &= exits - 1) {
    const auto first = static_cast<Side>(std::countr_zero(exits));
    const NodeIndex next = beyond(cell, first);
    if (is_better(next)) {
      best.add(first);
    }
    const unsigned sideways = 0b1010U >> (first & 1U);
    for (unsigned turns = is_diagonal(tick) ? passages_.exits(next) & sideways : 0; turns != 0;
         turns &= turns - 1) {
      const auto second = static_cast<Side>(std::countr_zero(turns));
      if (is_better(beyond(next, second))) {
        best.add(first);
        best.add(second);
      }
    }
  }
  return best;
}

}  // namespace terrain::detail::navigation
