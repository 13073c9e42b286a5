// The .terrain format: a world by tiles, with its holes, materials and layers. `load` reads one
// whole; this is for reading it tile by tile, and for writing it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>

#include "terrain/grid.hpp"
#include "terrain/load.hpp"

namespace terrain {

inline constexpr std::int32_t default_tile_cells = 1024;

/// An open .terrain file. Copies share it, and any number of threads may read from it. It is a
/// snapshot: to see what has since been saved under its name, open that again.
class TerrainFile {
 public:
  /// Reads and checks the index alone. The file holds its own layout, so the options that would
  /// change that are refused; `max_samples` limits each read.
  static Result<TerrainFile> open(const std::filesystem::path& path,
                                  const LoadOptions& options = {}) noexcept;
  /// `bytes` must outlive the result, and any world that reads tiles from it.
  static Result<TerrainFile> open(std::span<const std::byte> bytes, const LoadOptions& options = {},
                                  std::string_view name = {}) noexcept;

  const Layout& layout() const noexcept;
  SampleType sample_type() const noexcept;
  std::int32_t tile_cells() const noexcept;
  const MapInfo& info() const noexcept;
  std::uint64_t voids() const noexcept;
  /// The lowest and highest sample of the world, or of one tile. `hole` if all are void.
  Answer<HeightRange> height_range() const noexcept;
  Answer<HeightRange> height_range(TileIndex index) const noexcept;

  /// The tiled world, with this file as its source, which it keeps open. Only the tiles that are
  /// all void are attached, since they take no memory. A query that stays clear of the heights
  /// that the index gives for a missing tile is answered, until the world gets another source.
  Result<Terrain> empty_world() const noexcept;
  /// Reads and checks one tile, ready to attach to that world.
  Result<Terrain> read_tile(TileIndex index) const noexcept;
  /// `read_tile` as a function, which keeps the file open.
  TileSource tile_source() const;
  /// Any rectangle of samples, as an untiled terrain that stands where they do. Alternating
  /// diagonals need it to start at an even column and row.
  Result<Terrain> read(const GridRect& samples) const noexcept;

  /// For the library's own use.
  struct State;
  explicit TerrainFile(std::shared_ptr<State> state) noexcept;

 private:
  std::shared_ptr<State> state_;
};

/// Whether this is a regular file that starts like a .terrain file, or is named like one.
bool is_terrain_file(const std::filesystem::path& path) noexcept;
bool is_terrain_file(std::span<const std::byte> bytes, std::string_view name = {}) noexcept;

struct SaveOptions {
  /// For an untiled terrain: a power of two from 16 to 16384. A tiled one keeps its own tiles.
  std::int32_t tile_cells = default_tile_cells;
  /// Gives the tiles that are not attached, one at a time, so that a world of any size can be
  /// saved with its edits, or generated straight into a file. By default, the world's source.
  TileSource missing_tiles = {};
  /// Tiles are compressed without loss. Left as they are, they take several times the room, and
  /// are faster to write and to read.
  bool uncompressed = false;
};

/// Writes a .terrain file. Whatever happens, `path` holds either the earlier file or the new one.
Result<void> save(const Terrain& terrain, const std::filesystem::path& path,
                  const SaveOptions& options = {}) noexcept;

}  // namespace terrain
