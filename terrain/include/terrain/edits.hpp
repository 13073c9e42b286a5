// Changing the ground: heights, holes, materials and layers.
//
// An edit costs in proportion to its rectangle, which may cross seams, and leaves the terrain as if
// it had been built that way. After an error nothing has changed. Values run row by row, one for
// each sample or cell of the rectangle. Every tile that holds any of them must be attached, and a
// sample on a seam is held on both sides.
#pragma once

#include <cstdint>
#include <span>

#include "terrain/grid.hpp"

namespace terrain {

/// What a renderer has to draw again. Both rectangles are empty after an edit of nothing.
struct DirtyRegion {
  GridRect cells;         ///< Those whose triangles may have changed.
  GridRect shaded_cells;  ///< Those, and the ring around them whose vertex normals may have.

  bool operator==(const DirtyRegion&) const = default;
};

/// Sets the heights of a rectangle of samples. NaN makes a void, and a number heals one. In 16-bit
/// storage each height goes to the nearest step; one that is past the first or last step, or on
/// the nodata value, is an error, and so is NaN if the layout has no nodata value.
Result<DirtyRegion> set_heights(Terrain& terrain, const GridRect& samples,
                                std::span<const float> heights) noexcept;

/// The same with values as `Terrain::from_samples` takes them, of the terrain's own type.
Result<DirtyRegion> set_samples(Terrain& terrain, const GridRect& samples,
                                std::span<const std::uint16_t> values) noexcept;
Result<DirtyRegion> set_samples(Terrain& terrain, const GridRect& samples,
                                std::span<const std::int16_t> values) noexcept;
Result<DirtyRegion> set_samples(Terrain& terrain, const GridRect& samples,
                                std::span<const float> values) noexcept;

/// Which halves of a cell are cut out. layout.hpp shows the halves.
enum class Hole : std::uint8_t { none, half_0, half_1, both };

/// Cuts out or restores the triangles of a rectangle of cells. The samples under a hole are kept.
Result<DirtyRegion> set_holes(Terrain& terrain, const GridRect& cells,
                              std::span<const Hole> holes) noexcept;
Result<DirtyRegion> set_holes(Terrain& terrain, const GridRect& cells, Hole everywhere) noexcept;
/// Cuts out one triangle, such as the one that a cast hit, or puts it back.
Result<DirtyRegion> set_hole(Terrain& terrain, TriangleId triangle, bool cut = true) noexcept;

/// Sets what a rectangle of cells is made of. A tile takes a byte a cell once any is not 0.
Result<DirtyRegion> set_materials(Terrain& terrain, const GridRect& cells,
                                  std::span<const MaterialId> materials) noexcept;
Result<DirtyRegion> set_materials(Terrain& terrain, const GridRect& cells,
                                  MaterialId everywhere) noexcept;

/// Sets a layer over a rectangle of samples, from one to four finite values for each; any further
/// channels become 0 there. The tiles that it touches take four bytes a sample for each channel.
Result<DirtyRegion> set_layer(Terrain& terrain, std::int32_t layer, const GridRect& samples,
                              std::span<const float> values, std::int32_t channels = 1) noexcept;

// Reading back what those set, for which one side of a seam is enough. A void is NaN, or among
// 16-bit samples the nodata value.

Result<void> read_heights(const Terrain& terrain, const GridRect& samples,
                          std::span<float> heights) noexcept;
Result<void> read_samples(const Terrain& terrain, const GridRect& samples,
                          std::span<std::uint16_t> values) noexcept;
Result<void> read_samples(const Terrain& terrain, const GridRect& samples,
                          std::span<std::int16_t> values) noexcept;
Result<void> read_samples(const Terrain& terrain, const GridRect& samples,
                          std::span<float> values) noexcept;
Result<void> read_holes(const Terrain& terrain, const GridRect& cells,
                        std::span<Hole> holes) noexcept;
Result<void> read_materials(const Terrain& terrain, const GridRect& cells,
                            std::span<MaterialId> materials) noexcept;
Result<void> read_layer(const Terrain& terrain, std::int32_t layer, const GridRect& samples,
                        std::span<float> values, std::int32_t channels = 1) noexcept;

}  // namespace terrain
