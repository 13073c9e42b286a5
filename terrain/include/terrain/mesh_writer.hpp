// The terrain's triangles as a mesh file, written a strip at a time in constant memory.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>

#include "terrain/grid.hpp"
#include "terrain/layout.hpp"
#include "terrain/result.hpp"

namespace terrain {

/// Each holds positions, smooth normals, and triangles that are counter-clockwise from above.
enum class MeshFormat : std::uint8_t {
  obj,  ///< Text, in the terrain's own axes.
  ply,  ///< Binary, in the terrain's own axes. A map far from the origin gets double positions.
  glb,  ///< Always y up, and at most 4 GiB. A map far from the origin is placed by its node.
};

/// Receives the file's bytes in order. An error stops the writing, and is returned.
using ByteSink = std::function<Result<void>(std::string_view bytes)>;

struct MeshWriteOptions {
  std::optional<GridRect> cells = std::nullopt;  ///< By default, the whole terrain.
  /// Told of each strip of cells before it is read, with the share of the work that is done:
  /// the place to show progress, to attach tiles, or to stop with an error.
  std::function<Result<void>(const GridRect& cells, double done)> before_strip = nullptr;
};

/// A map in degrees is refused, and so are cells without any triangle. Neither callback may throw.
Result<void> write_mesh(const Terrain& terrain, MeshFormat format, const ByteSink& sink,
                        const MeshWriteOptions& options = {}) noexcept;

/// The same into a file, which holds either what it held before or the whole mesh.
Result<void> save_mesh(const Terrain& terrain, MeshFormat format, const std::filesystem::path& path,
                       const MeshWriteOptions& options = {}) noexcept;

}  // namespace terrain
