#include "navigation/search/wavefront.hpp"

#include <bit>

namespace terrain::detail::navigation {
namespace {

/// The mean length that a tick stands for, over all directions, in cells.
constexpr float cells_per_tick = 1.06F;

constexpr bool is_diagonal(int tick) { return tick % 2 == 0; }

int column_of(NodeIndex cell) { return static_cast<int>(cell & patch_mask); }
int row_of(NodeIndex cell) { return static_cast<int>(cell >> patch_shift); }

/// Sets each slot to `value(slot, slot_before, slot_after)`, in loops that compilers vectorise. The
/// first and the last row are given another for the one that they lack, which no side leads to.
template <class Value>
inline CellSet set_of(Value value) {
  constexpr int lanes = CellSet::lanes;
  constexpr int wrap = patch_cells - lanes - 1;
  BitRows slots;  // Apart from the result, which might be one of the inputs for all they know.
  for (int slot = 0; slot < lanes; ++slot) {
    slots[slot] = value(slot, slot + wrap, slot + lanes);
  }
  for (int slot = lanes; slot < patch_cells - lanes; ++slot) {
    slots[slot] = value(slot, slot - lanes, slot + lanes);
  }
  for (int slot = patch_cells - lanes; slot < patch_cells; ++slot) {
    slots[slot] = value(slot, slot - lanes, slot - wrap);
  }
  return {slots};
}

inline Bits along_row(const Passages& passages, Bits cells, int slot) {
  const Bits open = passages.eastwards.slots[slot];
  return cells | (cells & open) << 1 | ((cells >> 1) & open);
}

inline Bits from_other_rows(const Passages& passages, const CellSet& cells, int slot, int before,
                            int after) {
  return (cells.slots[before] & passages.southwards.slots[slot]) |
         (cells.slots[after] & passages.northwards.slots[slot]);
}

/// The 3×3 cells around one, with a bit for each, row by row from the south-west.
class Vicinity {
 public:
  static constexpr int cells = 9;
  static constexpr unsigned middle = 1U << 4;

  Vicinity(const Passages& passages, NodeIndex cell)
      : column_(column_of(cell)),
        row_(row_of(cell)),
        eastwards_(of(passages.eastwards) & 0b011'011'011U),
        northwards_(in_row(passages.southwards, row_) | in_row(passages.northwards, row_) << 3) {}

  /// Rows beyond the patch are given others, which no side leads to.
  unsigned of(const CellSet& set) const {
    return in_row(set, row_ - 1) | in_row(set, row_) << 3 | in_row(set, row_ + 1) << 6;
  }
  unsigned step_along_x(unsigned from) const {
    return (from & eastwards_) << 1 | ((from >> 1) & eastwards_);
  }
  unsigned step_along_y(unsigned from) const {
    return (from & northwards_) << 3 | ((from >> 3) & northwards_);
  }

 private:
  unsigned in_row(const CellSet& set, int row) const {
    return static_cast<unsigned>((std::uint64_t{set.row(row)} << 1) >> column_) & 0b111U;
  }

  int column_;
  int row_;
  unsigned eastwards_;
  unsigned northwards_;
};

}  // namespace

bool CellSet::meets(const CellSet& other) const {
  Bits shared = 0;
  for (int slot = 0; slot < patch_cells; ++slot) {
    shared |= slots[slot] & other.slots[slot];
  }
  return shared != 0;
}

bool CellSet::holds(const CellSet& other) const {
  Bits lacking = 0;
  for (int slot = 0; slot < patch_cells; ++slot) {
    lacking |= other.slots[slot] & ~slots[slot];
  }
  return lacking == 0;
}

Passages::Passages(const WalkMap& map, const Patch& patch) {
  for (int row = 0; row < patch_cells; ++row) {
    const Bits anti = map.lattice.anti_bits(row);
    eastwards.row(row) = patch.side_bits(east, row, anti) & (patch.side_bits(west, row, anti) >> 1);
  }
  for (int row = 0; row + 1 < patch_cells; ++row) {
    southwards.row(row + 1) = northwards.row(row) = patch.free[1][row] & patch.free[0][row + 1];
  }
}

CellSet Passages::step(const CellSet& cells) const {
  return set_of([&](int slot, int before, int after) {
    return along_row(*this, cells.slots[slot], slot) |
           from_other_rows(*this, cells, slot, before, after);
  });
}

CellSet Passages::step_diagonally(const CellSet& cells) const {
  const CellSet widened = set_of([&](int slot, int /*before*/, int /*after*/) {
    return along_row(*this, cells.slots[slot], slot);
  });
  return set_of([&](int slot, int before, int after) {
    const Bits lengthened = cells.slots[slot] | from_other_rows(*this, cells, slot, before, after);
    return along_row(*this, lengthened, slot) |
           from_other_rows(*this, widened, slot, before, after);
  });
}

bool Passages::flood(CellSet& cells, const CellSet& targets) const {
  while (!cells.meets(targets)) {
    const CellSet half_way = step_diagonally(cells);
    if (cells.holds(half_way)) {
      return false;
    }
    cells = step_diagonally(half_way);
  }
  return true;
}

unsigned Passages::exits(NodeIndex cell) const {
  const int row = row_of(cell);
  const int column = column_of(cell);
  return ((eastwards.row(row) >> column) & 1U) << east |
         ((northwards.row(row) >> column) & 1U) << north |
         (((eastwards.row(row) << 1) >> column) & 1U) << west |
         ((southwards.row(row) >> column) & 1U) << south;
}

// Every tick reaches a new cell, but for the last few.
Wavefront::Wavefront() {
  fronts_.reserve(patch_cells * patch_cells + 4);
  fronts_.resize(1);
}

void Wavefront::enter(const WalkMap& map, const Patch& patch) {
  patch_ = &patch;
  passages_ = Passages(map, patch);
}

void Wavefront::spread(NodeIndex source, const CellSet& targets) {
  source_ = source;
  last_tick_ = 0;

  fronts_[0] = {};
  fronts_[0].add(source);
  while (!fronts_[last_tick_].holds(targets) &&
         (last_tick_ == 0 || !fronts_[last_tick_ - 1].holds(fronts_[last_tick_]))) {
    if (fronts_.size() < last_tick_ + std::size_t{3}) [[unlikely]] {
      fronts_.resize(last_tick_ + std::size_t{3});
    }
    fronts_[last_tick_ + 1] = passages_.step(fronts_[last_tick_]);
    fronts_[last_tick_ + 2] = passages_.step_diagonally(fronts_[last_tick_ + 1]);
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
  const Vicinity around(passages_, cell);
  const unsigned earlier = around.of(fronts_[tick - 1]);
  ShortList<Side, 2> steps;
  if ((earlier & Vicinity::middle) != 0) {
    return steps;
  }
  const unsigned along_x = around.step_along_x(Vicinity::middle);
  const unsigned along_y = around.step_along_y(Vicinity::middle);
  const unsigned x_first = along_x | (is_diagonal(tick) ? around.step_along_y(along_x) : 0);
  const unsigned y_first = along_y | (is_diagonal(tick) ? around.step_along_x(along_y) : 0);

  const int line_x = column_of(end) - column_of(source_);
  const int line_y = row_of(end) - row_of(source_);
  const int own_offset =
      (column_of(cell) - column_of(source_)) * line_y - (row_of(cell) - row_of(source_)) * line_x;
  // Which cells are open cannot be predicted, so each gets a key, and the least tells which it is.
  const unsigned closed = ~(earlier & (x_first | y_first));
  unsigned least_key = ~0U;
  for (int bit = 0; bit < Vicinity::cells; ++bit) {
    const int offset = std::abs(own_offset + (bit % 3 - 1) * line_y - (bit / 3 - 1) * line_x);
    least_key = std::min(least_key, (offset * 16 + bit) | (0U - ((closed >> bit) & 1U)));
  }
  const unsigned best = least_key % 16;
  const Side x = best % 3 == 0 ? west : east;
  const Side y = best / 3 == 0 ? south : north;
  const bool is_x_first = ((x_first >> best) & 1U) != 0;
  steps.add(is_x_first ? x : y);
  if (best % 2 == 0) {
    steps.add(is_x_first ? y : x);
  }
  return steps;
}

}  // namespace terrain::detail::navigation
