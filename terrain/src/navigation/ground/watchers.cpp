#include "navigation/ground/watchers.hpp"

#include <mutex>

#include "navigation/ground/walk_map.hpp"

namespace terrain::detail::navigation {
namespace {

/// One for all maps, since a garbage collector may destroy a ground and its watchers in any order
/// and on any thread. A watcher that is told of a new ground may make or destroy others.
std::unique_lock<std::recursive_mutex> lock_lists() {
  // It is never destroyed, so a ground may be a global variable.
  union Lasting {
    Lasting() : mutex() {}
    ~Lasting() {}  // NOLINT(modernize-use-equals-default): that would be deleted.
    std::recursive_mutex mutex;
  };
  static Lasting lasting;
  return std::unique_lock(lasting.mutex);
}

}  // namespace

ChangedPatches::ChangedPatches(std::span<const TileIndex> places) {
  for (const TileIndex& place : places) {
    for_each_in({place.column - 1, place.row - 1, 3, 3},
                [&](std::int32_t column, std::int32_t row) { near_.emplace_back(column, row); });
  }
  std::sort(near_.begin(), near_.end());
}

bool ChangedPatches::are_near(std::int32_t column, std::int32_t row) const {
  return are_all_ || std::binary_search(near_.begin(), near_.end(), std::pair(column, row));
}

bool ChangedPatches::are_near(const Spot& spot) const {
  return are_near(cell_of(spot.x) >> patch_shift, cell_of(spot.y) >> patch_shift);
}

bool ChangedPatches::are_near(const Spot& from, const Spot& to) const {
  const double cells = std::max(std::abs(to.x - from.x), std::abs(to.y - from.y));
  const int steps = static_cast<int>(cells / patch_cells) + 1;
  for (int step = 0; step <= steps; ++step) {
    if (are_near(between(from, to, 1.0 * step / steps))) {
      return true;
    }
  }
  return false;
}

void Watchers::tell_of_repair(const ChangedPatches& changed) {
  const auto lock = lock_lists();
  for (Watch* watch = first_; watch != nullptr; watch = watch->next_) {
    watch->watcher_.notice_repair(changed);
  }
}

void Watchers::hand_over_to(const WalkMap* map) noexcept {
  const auto lock = lock_lists();
  while (first_ != nullptr) {
    Watch& watch = *first_;
    watch.leave();
    if (map != nullptr) {
      watch.join(map->watchers);
    }
    watch.watcher_.notice_new_ground(map);
  }
}

Watch::Watch(const WalkMap& map, Watcher& watcher) : watcher_(watcher) {
  const auto lock = lock_lists();
  join(map.watchers);
}

Watch::~Watch() {
  const auto lock = lock_lists();
  leave();
}

void Watch::join(Watchers& watchers) {
  link_ = &watchers.first_;
  next_ = std::exchange(*link_, this);
  if (next_ != nullptr) {
    next_->link_ = &next_;
  }
}

void Watch::leave() {
  if (link_ != nullptr) {
    *link_ = next_;
    if (next_ != nullptr) {
      next_->link_ = link_;
    }
    link_ = nullptr;
  }
}

}  // namespace terrain::detail::navigation
