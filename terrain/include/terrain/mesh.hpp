// The triangles that the queries see, as buffers for a renderer or a file.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <vector>

#include "terrain/grid.hpp"
#include "terrain/vector.hpp"

namespace terrain {

/// Vertices come row by row. A sample has one if any triangle of the terrain touches it, so
/// neither a row's vertices nor their normals depend on the rows that were asked for.
template <class Scalar = float>
struct Mesh {
  std::vector<Vector3<Scalar>> positions;
  std::vector<Vec3> normals;  ///< Unit length, pointing up: those of `smooth_normal_at`.
  /// Three for each triangle, counter-clockwise seen from above, in the order of triangle ids.
  /// Holes and the triangles that touch a void are left out.
  std::vector<std::uint32_t> indices;
  /// The first vertex of the last row. The next strip of cells starts with the same vertices: to
  /// join strips, drop them from this one, and add this number to the later strips' indices.
  std::uint32_t last_row_start = 0;
};

struct MeshOptions {
  std::optional<GridRect> cells = std::nullopt;  ///< By default, the whole terrain.
  /// Subtracted from every position before it is rounded, which keeps a far-away map precise.
  Vec3d origin = Vec3d::Zero();
  bool with_normals = true;
};

/// The mesh of a rectangle of cells, with float or double positions. It is an error if the cells
/// reach beyond the terrain or into a tile that is not attached, or need 2³² vertices or more.
/// Beside a missing tile, normals come from the attached ones alone.
template <std::floating_point Scalar = float>
Result<Mesh<Scalar>> build_mesh(const Terrain& terrain, const MeshOptions& options = {}) noexcept;

}  // namespace terrain
