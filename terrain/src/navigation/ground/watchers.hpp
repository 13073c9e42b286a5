// Tells the searches, fields and crowds that use a walkable ground what becomes of it.
//
// They are told at once, while nothing may query the ground. So they can take the memory that the
// new ground needs then, and not while they answer.
#pragma once

#include <vector>

#include "navigation/ground/lattice.hpp"

namespace terrain::detail::navigation {

class WalkMap;

/// The patches that a repair has changed, added or removed.
class ChangedPatches {
 public:
  /// After a repair has failed, nobody knows which they are.
  static ChangedPatches all() { return {}; }
  explicit ChangedPatches(std::span<const TileIndex> places);

  bool are_all() const { return are_all_; }
  /// Whether a patch is one of them, or touches one.
  bool are_near(std::int32_t column, std::int32_t row) const;
  /// The same for the patch of a spot, and for those along a way.
  bool are_near(const Spot& spot) const;
  bool are_near(const Spot& from, const Spot& to) const;

 private:
  ChangedPatches() : are_all_(true) {}

  std::vector<std::pair<std::int32_t, std::int32_t>> near_;  ///< In order.
  bool are_all_ = false;
};

class Watcher {
 public:
  /// Patches that were removed last until this returns, unless `are_all`. It may run out of memory,
  /// which fails the repair.
  virtual void notice_repair(const ChangedPatches& /*changed*/) {}
  /// Another ground was assigned to the one that is watched. Null if there is none any more. The
  /// old one is about to go.
  virtual void notice_new_ground(const WalkMap* map) noexcept = 0;

 protected:
  ~Watcher() = default;
};

class Watch;

/// Those of one map. Any thread may add or remove one at any time.
class Watchers {
 public:
  Watchers() = default;
  Watchers(const Watchers&) = delete;
  Watchers& operator=(const Watchers&) = delete;

  void tell_of_repair(const ChangedPatches& changed);
  void hand_over_to(const WalkMap* map) noexcept;

 private:
  friend Watch;
  Watch* first_ = nullptr;
};

/// A watcher's place among those of a map. As its last member, it is there while the rest is whole.
class Watch {
 public:
  Watch(const WalkMap& map, Watcher& watcher);
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch();

 private:
  friend Watchers;
  void join(Watchers& watchers);
  void leave();

  Watcher& watcher_;
  Watch* next_ = nullptr;
  Watch** link_ = nullptr;  ///< What points to it, if it is in a list.
};

}  // namespace terrain::detail::navigation
