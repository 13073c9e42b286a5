// A tiled navigation mesh from Recast, with Detour's queries on it.
#pragma once

#include <memory>

#include "peers/square_map.hpp"
#include "terrain/character.hpp"

class dtNavMesh;
class dtNavMeshQuery;

namespace terrain::bench {

/// Tiles are 32 m wide and voxels 0.5 m. Recast's y is up: our (x, y, z) is its (x, z, y).
class RecastGround {
 public:
  RecastGround(const SquareMap& map, const CharacterSettings& settings);

  /// Builds the tiles again that a rectangle of cells is in, or in the border of.
  void repair(const SquareMap& map, const GridRect& cells);

  /// The length of the straightened path, seen from above, or NaN if it does not reach the goal.
  float route_length(const Vec3d& start, const Vec3d& goal) const;

  dtNavMesh& mesh() const { return *mesh_; }

 private:
  void build_tile(const SquareMap& map, int column, int row);

  CharacterSettings settings_;
  int tiles_ = 0;  ///< Along a side.
  std::shared_ptr<dtNavMesh> mesh_;
  std::shared_ptr<dtNavMeshQuery> query_;
};

}  // namespace terrain::bench
