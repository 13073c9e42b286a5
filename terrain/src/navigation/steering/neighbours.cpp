#include "navigation/steering/neighbours.hpp"

#include <bit>

namespace terrain::detail::navigation {
namespace {

/// With this many slots a member, cells seldom share one.
constexpr std::size_t slots_for_a_member = 4;
constexpr std::size_t fewest_slots = 64;
constexpr std::uint32_t repeated_slots = 2;

std::uint32_t slots_for(std::size_t members) {
  return static_cast<std::uint32_t>(
      std::bit_ceil(std::max(members * slots_for_a_member, fewest_slots)));
}

}  // namespace

NeighbourGrid::NeighbourGrid(std::size_t capacity, double range, double height)
    : cells_in_a_unit_(1 / range),
      squared_range_(range * range),
      height_(height),
      slots_(capacity),
      starts_(slots_for(capacity) + repeated_slots + 1),
      entries_(2 * capacity) {}

void NeighbourGrid::fill(std::span<const Presence> everyone) {
  everyone_ = everyone;
  const std::uint32_t slots = slots_for(everyone.size());
  mask_ = slots - 1;
  // Near the square root, and odd, so that a column passes through every slot before it repeats.
  row_stride_ = (1U << (std::countr_zero(slots) / 2)) + 3;
  const auto cell_of = [&](double coordinate) {
    return static_cast<std::uint32_t>(static_cast<std::int64_t>(coordinate * cells_in_a_unit_));
  };

  // A counting sort.
  const std::span<std::uint32_t> starts = std::span(starts_).first(slots + repeated_slots + 1);
  std::ranges::fill(starts, 0);
  for (std::size_t who = 0; who < everyone.size(); ++who) {
    const Point<double>& place = everyone[who].place;
    slots_[who] = (cell_of(place.y) * row_stride_ + cell_of(place.x)) & mask_;
    ++starts[slots_[who]];
  }
  std::copy_n(starts.begin(), repeated_slots, starts.begin() + slots);
  std::uint32_t total = 0;
  for (std::uint32_t& start : starts) {
    total += start;
    start = total;
  }
  for (auto who = static_cast<std::uint32_t>(everyone.size()); who-- > 0;) {
    const Entry entry = {flat(everyone[who].place), who};
    entries_[--starts[slots_[who]]] = entry;
    if (slots_[who] < repeated_slots) {
      entries_[--starts[slots_[who] + slots]] = entry;
    }
  }
}

Gatherings::Gatherings(std::size_t capacity) : table_(std::bit_ceil(2 * capacity + 1)) {
  used_.reserve(capacity);
}

void Gatherings::count(std::span<const Presence> everyone) {
  for (const std::size_t slot : used_) {
    table_[slot] = {};
  }
  used_.clear();
  for (const Presence& member : everyone) {
    if (member.arrived_at != 0) {
      const std::size_t slot = slot_of(member.arrived_at);
      table_[slot].goal = member.arrived_at;
      if (table_[slot].size++ == 0) {
        used_.push_back(slot);
      }
    }
  }
}

std::size_t Gatherings::slot_of(std::uint64_t goal) const {
  const std::size_t mask = table_.size() - 1;
  std::size_t slot = static_cast<std::size_t>(goal >> 32) & mask;
  while (table_[slot].goal != goal && table_[slot].goal != 0) {
    slot = (slot + 1) & mask;
  }
  return slot;
}

}  // namespace terrain::detail::navigation
