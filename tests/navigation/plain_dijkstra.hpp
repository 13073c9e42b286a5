// The yardstick for the lengths of routes: Dijkstra's search with no hierarchy and no smoothing,
// over a regular grid of points with 32 neighbours each. That overstates a length by 1.3% at most.
#pragma once

#include "navigation/worlds.hpp"

namespace terrain::test {

class PlainDijkstra {
 public:
  /// Points lie on the terrain, this many to the side of a cell, and are joined by straight ways.
  PlainDijkstra(const World& world, const WalkableGround& ground, int points_in_a_cell);

  int size() const { return columns_ * rows_; }
  Vec3d position_of(int point) const;
  /// The cost of the way to each point, or infinity.
  std::vector<double> costs_from(int start) const;

 private:
  double cost_of(int point, int move) const;

  const World& world_;
  int points_in_a_cell_;
  int columns_;
  int rows_;
  std::vector<std::array<int, 2>> moves_;  ///< Half of them: the others are their opposites.
  std::vector<float> costs_;               ///< For each point and move.
};

}  // namespace terrain::test
