// Writes a .terrain file, one tile at a time.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "grid/grid.hpp"
#include "io/baked/tile_record.hpp"
#include "terrain/atomic_file.hpp"

namespace terrain::detail {

/// Takes every tile, row by row. The file appears on `commit`.
class FileWriter {
 public:
  /// Only the layout and the tiling of `world` are used. It must outlive the writer.
  FileWriter(const std::filesystem::path& path, const Grid& world, bool compress);

  /// The next tile is these samples of `tile`. Refuses it if it disagrees with one before.
  void add(const Tile& tile, const GridRect& samples);
  /// The next tile is all void.
  void add_void();
  /// Records how edits of `saved` round, where its samples' type does not tell.
  void keep_rounding_of(const Grid& saved);
  /// Returns the file's size.
  std::uint64_t commit();

 private:
  TileIndex next() const;
  /// The next tile's samples, less the far seams, which count towards the tiles beyond.
  GridRect own_samples() const;
  void check_seams(const Tile& tile, const GridRect& samples);
  void append_record();

  const Grid& world_;
  AtomicFile file_;
  FileHeader header_;
  std::vector<IndexEntry> index_;
  Buffer<std::byte> georeference_;
  TileRecord record_;
  std::optional<Packer> packer_;
  Buffer<std::byte> packed_;
  /// Checksums of the seams that await their other side: one beside, and a row of them below.
  std::optional<std::uint64_t> open_column_;
  std::vector<std::optional<std::uint64_t>> open_rows_;
};

}  // namespace terrain::detail
