// What each of a block of members sees of its neighbours: those in its way, and those that are
// close.
#pragma once

#include <limits>

#include "base/columns.hpp"
#include "navigation/steering/neighbours.hpp"

namespace terrain::detail::navigation {

// In radii. Two that are out of range cannot meet within a step.
constexpr double neighbour_range = 5;
constexpr double longest_step = 1;
static_assert(neighbour_range >= 2 + 2 * longest_step);

/// The cost of one that is going nowhere, and so makes way for all.
constexpr float no_errand = std::numeric_limits<float>::max();
constexpr CrowdSignal no_signal = {.own_rank = no_errand, .rank = no_errand};

/// Twice as many as fit within the range without overlapping.
constexpr std::size_t most_neighbours = 64;

/// What all members of a crowd share, as lengths.
struct Build {
  double radius = 0;
  double height = 0;
  double spacing = 0;
};

/// What a member looks out for.
struct Gaze {
  SplitPlace place;
  float course_x = 0;  ///< Of unit length, or zero.
  float course_y = 0;
  float distance_to_target = 0;
  float own_rank = 0;
  /// Between centres: how near one that may go first has to be to count as close, and any other.
  float reach_of_firsts = 0;
  float reach = 0;
};
using Gazes = Columns<Gaze, float, NeighbourGrid::longest_block>;

struct Outlook {
  float swerve = 0;               ///< The tangent of the angle to veer left by, of any size.
  float convoy_rank = no_errand;  ///< The best that those whom it follows offer.
  bool follows_a_squeezer = false;
  ShortList<const Presence*, most_neighbours> close;
};

/// Each member of the block has a gaze and an outlook, from the first on. `room` is working memory,
/// with an element for each member of the crowd.
void look_around(const NeighbourGrid& grid, Run block, const Build& build, const Gazes& gazes,
                 std::span<Outlook> outlooks, std::span<const Presence*> room);

}  // namespace terrain::detail::navigation
