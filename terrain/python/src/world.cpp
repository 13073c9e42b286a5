#include "world.hpp"

#include "terrain/georeference.hpp"

namespace terrain::python {

void refuse(std::string_view message) {
  throw Refusal{{ErrorCode::invalid_argument, std::string(message)}};
}

std::size_t value_of(const BatchResult& result) {
  if (!result) {
    refuse(result.error().message);
  }
  return *result;
}

void World::check(Needs needs) const {
  if (needs != Needs::heights) {
    value_of(needs == Needs::slopes ? check_slopes(placement) : check_shapes(placement));
  }
}

std::shared_lock<std::shared_mutex> World::lock_to_read() const {
  const std::lock_guard turn(turnstile_);
  return std::shared_lock(mutex_);
}

std::unique_lock<std::shared_mutex> World::lock_to_change() {
  const std::lock_guard turn(turnstile_);
  return std::unique_lock(mutex_);
}

void World::keep_repaired(WalkableGround& ground) {
  const std::lock_guard lock(grounds_mutex_);
  grounds_.push_back(&ground);
}

void World::forget(WalkableGround& ground) {
  const std::lock_guard lock(grounds_mutex_);
  std::erase(grounds_, &ground);
}

template <class Repair>
void World::for_each_ground(const Repair& repair_one) {
  const std::lock_guard lock(grounds_mutex_);
  for (WalkableGround* const ground : grounds_) {
    static_cast<void>(repair_one(*ground));
  }
}

void World::repair(const DirtyRegion& edit) {
  for_each_ground([&](WalkableGround& ground) { return ground.repair(edit); });
}

void World::repair(std::span<const TileIndex> tiles) {
  for_each_ground([&](WalkableGround& ground) { return ground.repair(tiles); });
}

void World::repair(const Props& props, const PropChange& change) {
  for_each_ground([&](WalkableGround& ground) {
    return ground.environment().props == &props ? ground.repair(change) : Result<void>();
  });
}

const Props* props_on(const World& world, const PropSet* set) {
  if (set != nullptr && &set->world != &world) {
    refuse("these props stand on another terrain");
  }
  return set == nullptr ? nullptr : &set->props;
}

}  // namespace terrain::python
