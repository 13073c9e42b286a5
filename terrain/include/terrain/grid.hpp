// The terrain itself: samples on a grid, held whole or in tiles. Queries are free functions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "terrain/allocator.hpp"
#include "terrain/answer.hpp"
#include "terrain/layout.hpp"
#include "terrain/result.hpp"

namespace terrain {

namespace detail {
class Grid;
struct SurfaceView;
}  // namespace detail

/// A tile's place in a tiled terrain, counted in tiles.
struct TileIndex {
  std::int32_t column = 0;
  std::int32_t row = 0;

  bool operator==(const TileIndex&) const = default;
};

class Terrain;

/// Prepares one tile of a world, from a file, a generator or the network, ready to attach.
using TileSource = std::function<Result<Terrain>(TileIndex)>;

/// Any number of threads may query a terrain at once, or one may change it.
class Terrain {
 public:
  /// A terrain with no ground, on which every point is outside. Moving from one leaves it so.
  Terrain() noexcept;
  Terrain(Terrain&& other) noexcept;
  Terrain& operator=(Terrain&& other) noexcept;
  Terrain(const Terrain&) = delete;
  Terrain& operator=(const Terrain&) = delete;
  ~Terrain();

  /// Copies `layout.columns` × `layout.rows` samples, row 0 first, without loss.
  static Result<Terrain> from_samples(const Layout& layout, std::span<const std::uint16_t> samples,
                                      const Allocator& allocator = {}) noexcept;
  static Result<Terrain> from_samples(const Layout& layout, std::span<const std::int16_t> samples,
                                      const Allocator& allocator = {}) noexcept;
  static Result<Terrain> from_samples(const Layout& layout, std::span<const float> samples,
                                      const Allocator& allocator = {}) noexcept;

  /// A copy with its own ground and edits, and the same allocator and source. Marks stay behind.
  Result<Terrain> clone() const noexcept;

  const Layout& layout() const noexcept;
  /// How samples are stored now. An edit that 16 bits cannot hold turns them into floats.
  SampleType sample_type() const noexcept;
  /// From the first sample to the last. A point clamped to it is never outside.
  Extent extent() const noexcept;
  /// The lowest and highest sample. `hole` if all are void, `not_loaded` if a tile is missing.
  Answer<HeightRange> height_range() const noexcept;
  /// The height of one sample. `hole` for a void.
  Answer<float> sample_height(std::int32_t column, std::int32_t row) const noexcept;
  /// Everything that this terrain has allocated.
  std::size_t memory_bytes() const noexcept;

  /// A world of square tiles, none of them attached yet. `tile_cells` is a power of two from 16
  /// to 16384. Neighbouring tiles both hold the samples on their seam.
  static Result<Terrain> tiled(const Layout& layout, SampleType type, std::int32_t tile_cells,
                               const Allocator& allocator = {}) noexcept;

  /// The number of tiles along each axis. A terrain made from samples is one tile.
  TileIndex tile_counts() const noexcept;
  /// The world's samples that a tile holds, seams included. Empty if there is no such tile.
  GridRect tile_samples(TileIndex index) const noexcept;
  /// The layout with which to build that tile, as a terrain of its own, on any thread.
  Layout tile_layout(TileIndex index) const noexcept;
  /// The tiles that hold any part of a rectangle of the world, borders included. Empty if none do.
  GridRect tiles_in(const Extent& area) const noexcept;
  bool is_attached(TileIndex index) const noexcept;
  /// Where `save`, and an edit that depends on the ground, read a tile that is not attached.
  /// `TerrainFile::empty_world` sets it, and a streamer puts its own in front while it runs.
  Result<void> set_source(TileSource source) noexcept;

  /// Takes over `tile`, without copying it, in place of any tile already there, and lays the
  /// world's edits over it. Its seams must then agree with its attached neighbours'. After an error
  /// both terrains are as they were. A tile that is all void takes no memory here.
  Result<void> attach(TileIndex index, Terrain&& tile) noexcept;
  /// Hands a tile back with its edits, for the caller to keep or to destroy off the frame. The
  /// world remembers those edits.
  Result<Terrain> detach(TileIndex index) noexcept;

  /// The storage, for the library's own use.
  explicit Terrain(std::unique_ptr<detail::Grid> grid) noexcept;
  const detail::Grid& grid() const noexcept { return *grid_; }
  detail::Grid& grid() noexcept { return *grid_; }
  const detail::SurfaceView& surface_view() const noexcept { return *surface_view_; }

 private:
  detail::Grid* grid_;
  const detail::SurfaceView* surface_view_;  ///< A part of the grid.
};

}  // namespace terrain
