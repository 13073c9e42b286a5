// The one test on which every route rests: whether a straight way keeps to open ground.
//
// On the terrain the lattice answers, and the outline of a prop that is plainly a wall. So do the
// outlines of level floors. Wherever another prop is near, the way is rehearsed.
#pragma once

#include <optional>

#include "navigation/ground/walk_map.hpp"
#include "navigation/walking/outline.hpp"

namespace terrain::detail::navigation {

struct StraightWay {
  double cost = 0;
  bool is_bare = true;  ///< It is on the terrain throughout, so any part of it is a way too.
};

/// Nothing if it cannot be walked both ways. Adds to `work`, in the steps of a budget.
std::optional<StraightWay> straight_way(const WalkMap& map, const Spot& from, const Spot& to,
                                        std::size_t& work);

inline std::optional<StraightWay> straight_way(const WalkMap& map, const Spot& from,
                                               const Spot& to) {
  std::size_t work = 0;
  return straight_way(map, from, to, work);
}

/// What can be told of a way with no rehearsal, which takes a hundred times as long.
struct Verdict {
  std::optional<StraightWay> way = std::nullopt;
  bool needs_rehearsal = false;
  std::optional<PropIndex> wall = std::nullopt;  ///< One that is in the way.
};
Verdict judge_way(const WalkMap& map, const Spot& from, const Spot& to);
/// Whether `judge_way` would call this prop a wall between two soles, either of which may be
/// raised.
bool is_walled_off(const WalkMap& map, const Outline& outline, const Vector& from, const Vector& to,
                   bool is_raised);

bool is_open(const WalkMap& map, const Spot& spot);

}  // namespace terrain::detail::navigation
