#include "navigation/steering/neighbours.hpp"

#include <bit>
#include <numeric>

namespace terrain::detail::navigation {
namespace {

constexpr std::size_t fewest_slots = 256;
/// A cell is this much wider than the range, which is more than an offset can be off by.
constexpr double cell_slack = 1.0 / 64;

std::uint32_t slots_for(std::size_t members) {
  return static_cast<std::uint32_t>(std::bit_ceil(std::max(members, fewest_slots)));
}

}  // namespace

NeighbourGrid::NeighbourGrid(std::size_t capacity)
    : added_(capacity),
      added_slots_(capacity),
      sorted_(capacity),
      sorted_slots_(capacity),
      order_(capacity),
      starts_(slots_for(capacity) + 1) {}

void NeighbourGrid::clear(std::size_t members, double range) {
  cells_in_a_unit_ = 1 / (range * (1 + cell_slack));
  const std::uint32_t slots = slots_for(members);
  mask_ = slots - 1;
  // Near the square root, and odd, so that a column passes through every slot before it repeats.
  row_stride_ = (1U << (std::countr_zero(slots) / 2)) + 3;
  size_ = 0;
  std::fill_n(starts_.begin(), slots + 1, 0);
}

// A counting sort.
void NeighbourGrid::sort() {
  std::partial_sum(starts_.begin(), starts_.begin() + mask_ + 2, starts_.begin());
  for (std::uint32_t who = size_; who-- > 0;) {
    order_[--starts_[added_slots_[who]]] = who;
  }
  for (std::uint32_t at = 0; at < size_; ++at) {
    sorted_[at] = added_[order_[at]];
    sorted_slots_[at] = added_slots_[order_[at]];
  }
}

Run NeighbourGrid::block_at(std::uint32_t begin) const {
  const std::uint32_t seen = starts_[mask_ + 1];
  Run block = {begin, std::min(begin + longest_block, begin < seen ? seen : size_)};
  // The slots around it must not go round the table and meet themselves.
  const std::uint32_t widest = mask_ - 2 * (row_stride_ + 1);
  while (block.size() > 1 && sorted_slots_[block.end - 1] - sorted_slots_[begin] > widest) {
    --block.end;
  }
  return block;
}

void NeighbourGrid::find_around(Run part, Runs& runs) const {
  const std::uint32_t slots = mask_ + 1;
  if (sorted_slots_[part.begin] == slots) {
    return;
  }
  // Counted from a whole table earlier, so that none is negative.
  const std::uint32_t first = slots + sorted_slots_[part.begin] - 1 - row_stride_;
  const std::uint32_t end = slots + sorted_slots_[part.end - 1] + 2 - row_stride_;
  std::uint32_t next = 0;
  for (const std::uint32_t row : {0U, row_stride_, 2 * row_stride_}) {
    for (next = std::max(next, first + row); next < end + row;) {
      const std::uint32_t slot = next & mask_;
      const std::uint32_t count = std::min(end + row - next, slots - slot);
      runs.add({starts_[slot], starts_[slot + count]});
      next += count;
    }
  }
}

Gatherings::Gatherings(std::size_t capacity) : table_(std::bit_ceil(2 * capacity + 1)) {
  used_.reserve(capacity);
}

void Gatherings::clear() {
  for (const std::size_t slot : used_) {
    table_[slot] = {};
  }
  used_.clear();
}

void Gatherings::add(GoalTag goal) {
  const std::size_t slot = slot_of(goal);
  table_[slot].goal = goal;
  if (table_[slot].size++ == 0) {
    used_.push_back(slot);
  }
}

std::size_t Gatherings::slot_of(GoalTag goal) const {
  const std::size_t mask = table_.size() - 1;
  std::size_t slot = (goal >> 1) & mask;
  while (table_[slot].goal != goal && table_[slot].goal != 0) {
    slot = (slot + 1) & mask;
  }
  return slot;
}

}  // namespace terrain::detail::navigation
