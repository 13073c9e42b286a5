#include "character/props/prop_store.hpp"

#include <hwy/cache_control.h>

namespace terrain::detail {

std::size_t PropStore::memory_bytes() const {
  return sizeof *this + bytes_of(entries_) + bytes_of(slots_) + bytes_of(buckets_);
}

// Which boxes are near props cannot be predicted, so nothing here branches on that.
void PropStore::find_lists(const Bounds& box, Lists& found) const {
  const std::array<std::int64_t, 4> edges = {strip_of(box.low.x), strip_of(box.high.x),
                                             strip_of(box.low.y), strip_of(box.high.y)};
  std::size_t count = 0;
  found.large_levels = 0;
  for (unsigned rest = levels_in_use_; rest != 0; rest &= rest - 1) {
    const int level = std::countr_zero(rest);
    const Cover x(level, edges[0], edges[1]);
    const Cover y(level, edges[2], edges[3]);
    if (((x.last - x.first) | (y.last - y.first)) > 1) {
      found.large_levels |= 1U << level;
      continue;
    }
    const auto offer = [&](std::int32_t column, std::int32_t row, int across, int along) {
      const Bucket& bucket = buckets_[bucket_of(level, {column, row})];
      found.lists[count] = {bucket.first, static_cast<std::uint8_t>(level),
                            static_cast<std::uint8_t>(across + 2 * along)};
      count += std::size_t{std::min(bucket.columns & x.strips >> across * strips_in_a_cell,
                                    bucket.rows & y.strips >> along * strips_in_a_cell) != 0};
    };
    offer(x.first, y.first, 0, 0);
    offer(x.last, y.first, 1, 0);
    offer(x.first, y.last, 0, 1);
    offer(x.last, y.last, 1, 1);
  }
  found.count = count;
}

/// Calls `visit(link, bucket, columns, rows)` for each cell of a prop, with the strips that it
/// meets.
template <class Visit>
void PropStore::for_each_link(PropIndex index, Visit visit) {
  const int level = slots_[index].level;
  const auto& [low, high] = bounds(index);
  const Cover x(level, strip_of(low.x), strip_of(high.x));
  const Cover y(level, strip_of(low.y), strip_of(high.y));
  // The links that follow would each wait for their bucket in turn.
  hwy::Prefetch(&buckets_[bucket_of(level, {x.first, y.first})]);
  hwy::Prefetch(&buckets_[bucket_of(level, {x.first, y.last})]);
  for (Link link = 4 * index; link < 4 * index + 4; ++link) {
    const Cell cell = cell_beside({x.first, y.first}, link);
    if (cell.x <= x.last && cell.y <= y.last) {
      visit(link, buckets_[bucket_of(level, cell)],
            static_cast<Strips>(x.strips >> (cell.x - x.first) * strips_in_a_cell),
            static_cast<Strips>(y.strips >> (cell.y - y.first) * strips_in_a_cell));
    }
  }
}

void PropStore::link(PropIndex index) {
  for_each_link(index, [&](Link added, Bucket& bucket, Strips columns, Strips rows) {
    const Link head = bucket.first;
    entries_[index].next[added % 4] = head;
    slots_[index].previous[added % 4] = none;
    bucket.first = added;
    bucket.columns |= columns;
    bucket.rows |= rows;
    if (head != none) {
      slots_[head / 4].previous[head % 4] = added;
    }
  });
}

void PropStore::unlink(PropIndex index) {
  for_each_link(index, [&](Link removed, Bucket& bucket, Strips /*columns*/, Strips /*rows*/) {
    const Link next = next_of(removed);
    const Link previous = slots_[index].previous[removed % 4];
    (previous == none ? bucket.first : entries_[previous / 4].next[previous % 4]) = next;
    if (next != none) {
      slots_[next / 4].previous[next % 4] = previous;
    }
    const auto kept = static_cast<Strips>(-int{bucket.first != none});
    bucket.columns &= kept;
    bucket.rows &= kept;
  });
}

void PropStore::count_speed(PropIndex index, int change) {
  const Vector moving = velocity(index);
  if (moving == Vector{}) {
    return;
  }
  const double speed = std::max({std::abs(moving.x), std::abs(moving.y), std::abs(moving.z)});
  speed_counts_[std::bit_width(static_cast<std::uint32_t>(speed))] += change;
  speed_bound_ = 0;
  for (std::size_t power = 0; power < speed_counts_.size(); ++power) {
    speed_bound_ = speed_counts_[power] > 0 ? 1 << power : speed_bound_;
  }
}

void PropStore::enter(PropIndex index, const Prop& prop) {
  Slot& slot = slots_[index];
  slot.prop = prop;
  slot.is_used = true;
  const Bounds& box = entries_[index].bounds = solid(index).bounds();
  const double width = std::max(box.high.x - box.low.x, box.high.y - box.low.y);
  // A little short of a cell, so that rounding cannot spread it over three.
  constexpr double widest = 0.999;
  slot.level = 0;
  while (width * cells_per_unit(slot.level) > widest) {
    ++slot.level;
  }
  link(index);

  Level& level = levels_[slot.level];
  slot.earlier = none;
  slot.later = level.first;
  if (level.first != none) {
    slots_[level.first].earlier = index;
  }
  level.first = index;
  level.bounds = level.size++ == 0 ? box : level.bounds.joined(box);
  levels_in_use_ |= 1U << slot.level;
  count_speed(index, 1);
}

void PropStore::leave(PropIndex index) {
  Slot& slot = slots_[index];
  slot.is_used = false;
  unlink(index);

  Level& level = levels_[slot.level];
  (slot.earlier == none ? level.first : slots_[slot.earlier].later) = slot.later;
  if (slot.later != none) {
    slots_[slot.later].earlier = slot.earlier;
  }
  if (--level.size == 0) {
    levels_in_use_ &= ~(1U << slot.level);
  }
  count_speed(index, -1);
}

/// Makes sure that one more slot takes no allocation.
void PropStore::make_room() {
  // A prop has two links on average, so most buckets are empty and end a search at once.
  constexpr std::size_t buckets_per_slot = 8;
  const std::size_t room = std::bit_ceil(slots_.size() + 1);
  entries_.reserve(room);
  slots_.reserve(room);
  if (buckets_.size() >= room * buckets_per_slot) {
    return;
  }
  buckets_ = Buffer<Bucket>(room * buckets_per_slot, Bucket{}, buckets_.get_allocator());
  row_shift_ = 32 - std::countr_zero(buckets_.size());
  for (PropIndex index = 0; index < slots_.size(); ++index) {
    if (slots_[index].is_used) {
      link(index);
    }
  }
}

PropIndex PropStore::add(const Prop& prop) {
  PropIndex index = first_free_;
  if (index == none) {
    make_room();
    index = static_cast<PropIndex>(slots_.size());
    entries_.emplace_back();
    slots_.emplace_back();
  } else {
    first_free_ = slots_[index].later;
  }
  enter(index, prop);
  ++size_;
  return index;
}

void PropStore::replace(PropIndex index, const Prop& prop) {
  leave(index);
  enter(index, prop);
}

void PropStore::remove(PropIndex index) {
  leave(index);
  --size_;
  // A slot that has used up its generations is retired, so that no id ever comes back.
  if (++slots_[index].generation != 0) {
    slots_[index].later = first_free_;
    first_free_ = index;
  }
}

}  // namespace terrain::detail
