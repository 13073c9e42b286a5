// Reads a mosaic as one map, holding as little of it as it can, and compares files that overlap.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "io/mosaic/mosaic.hpp"

namespace terrain::detail {

/// By the names of the file whose heights were kept, and of the other.
using SeamLog = std::map<std::pair<std::string, std::string>, SeamMismatch>;

class Stitcher final : public MapSource {
 public:
  /// Files stay open for later reads while they hold no more than the options' `cache_bytes`.
  /// Without `seams`, a read in which files disagree is refused.
  Stitcher(Mosaic mosaic, const LoadOptions& options, SeamLog* seams);

  MapSamples read(const GridRect& samples) override;
  bool covers(const GridRect& samples) const override;
  std::size_t held_bytes() const override;
  void close_files() override;

 private:
  /// The files that have any of these rows, in their order.
  const std::vector<std::size_t>& pieces_along(const GridRect& samples) const;
  void lay(std::size_t piece, const GridRect& tile, std::span<float> values, bool is_first);
  void close_surplus(const GridRect& tile);
  void note_mismatch(std::size_t piece, const GridRect& tile, GridRect sample, double gap);

  Mosaic mosaic_;
  std::uint64_t max_samples_;
  std::size_t budget_;
  SeamLog* seams_;
  std::vector<std::size_t> open_;  ///< In the order in which they were last read.
  mutable GridRect band_;          ///< The rows that `pieces_in_band_` is for.
  mutable std::vector<std::size_t> pieces_in_band_;
};

}  // namespace terrain::detail
