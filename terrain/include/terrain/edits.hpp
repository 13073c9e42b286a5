// Changing the ground: heights, holes, materials and layers.
//
// An edit costs in proportion to its rectangle, which may cross seams, and leaves the terrain as if
// it had been built that way. After an error nothing has changed. Values run row by row, one for
// each sample or cell of the rectangle. A tiled world remembers its edits, so their tiles need
// not be attached. brushes.hpp edits by world coordinates, and changes.hpp sends and undoes edits.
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

/// Sets the heights of a rectangle of samples. NaN makes a void, and a number heals one. Where
/// 16-bit steps are fine (at most 1/128, and 1/128 of a cell), each height goes to the nearest. One
/// that 16 bits cannot hold turns the storage into floats, which changes no other height.
Result<DirtyRegion> set_heights(Terrain& terrain, const GridRect& samples,
                                std::span<const float> heights) noexcept;

/// The same with values as `Terrain::from_samples` takes them, of the type that the terrain has
/// or was made with.
Result<DirtyRegion> set_samples(Terrain& terrain, const GridRect& samples,
                                std::span<const std::uint16_t> values) noexcept;
Result<DirtyRegion> set_samples(Terrain& terrain, const GridRect& samples,
                                std::span<const std::int16_t> values) noexcept;
Result<DirtyRegion> set_samples(Terrain& terrain, const GridRect& samples,
                                std::span<const float> values) noexcept;

/// Stores 16-bit samples as floats from now on, with the same heights, so that no edit has to make
/// that change in the middle of a game and none is rounded to a step.
Result<void> store_floats(Terrain& terrain) noexcept;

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

// Reading back what those set, from attached tiles, of which one side of a seam is enough. A void
// is NaN, or among 16-bit samples the nodata value. Samples are of the type that is stored now.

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
