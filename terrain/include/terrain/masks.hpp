// Holes and materials from images, in any lossless format that `load` reads.
//
// A mask has a pixel for each cell, or like the heightmap one for each sample. Then a hole takes
// the triangles that touch its sample, and a cell takes the material of its first sample. A mask
// of holes may also have two pixels across for each cell: half 0, then half 1.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>

#include "terrain/load.hpp"

namespace terrain {

struct MaskOptions {
  /// Whether the picture's top is the terrain's row 0. By default, as the terrain's layout says.
  std::optional<bool> row_zero_on_top = std::nullopt;
  /// A coloured image is refused without it.
  std::optional<Channel> channel = std::nullopt;
};

/// Replaces the terrain's holes: black (0) is a hole, and any other value is ground.
Result<void> load_holes(Terrain& terrain, const std::filesystem::path& mask,
                        const MaskOptions& options = {}) noexcept;
Result<void> load_holes(Terrain& terrain, std::span<const std::byte> mask,
                        const MaskOptions& options = {}) noexcept;

/// Replaces the terrain's materials with the pixels' values, which must be from 0 to 255.
Result<void> load_materials(Terrain& terrain, const std::filesystem::path& mask,
                            const MaskOptions& options = {}) noexcept;
Result<void> load_materials(Terrain& terrain, std::span<const std::byte> mask,
                            const MaskOptions& options = {}) noexcept;

}  // namespace terrain
