// Cuts tiles out of a mosaic, holding as little of it as it can, and compares maps that overlap.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "io/baked/mosaic.hpp"

namespace terrain::detail {

class Stitcher {
 public:
  /// Decoded maps are kept for later tiles while they take no more than `budget` bytes.
  Stitcher(Mosaic& mosaic, std::size_t budget) : mosaic_(mosaic), budget_(budget) {}

  /// The memory that tiles of this size need at the least.
  static std::uint64_t bytes_needed(const Mosaic& mosaic, std::int32_t tile_cells);

  /// The terrain of these samples, or none if no map has any. Ask for tiles row by row.
  std::optional<Terrain> cut(const GridRect& samples);

  /// The worst first.
  std::vector<SeamMismatch> mismatches() const;

 private:
  /// Some rows of one map.
  struct Band {
    std::size_t piece = 0;
    GridRect place;
    MapSamples samples;
  };

  const Band& band_for(std::size_t piece, const GridRect& part);
  void lay(std::size_t piece, const GridRect& tile, bool is_first);
  void note_mismatch(std::size_t piece, const GridRect& tile, GridRect sample, double gap);

  Mosaic& mosaic_;
  std::size_t budget_;
  std::vector<Band> bands_;
  std::int32_t tile_row_ = -1;
  std::vector<std::size_t> pieces_in_row_;
  std::vector<float> values_;  ///< Of the tile being cut. A float holds any sample, or a void.
  std::map<std::pair<std::size_t, std::size_t>, SeamMismatch> mismatches_;
};

}  // namespace terrain::detail
