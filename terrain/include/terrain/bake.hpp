// One map, or many adjoining ones, into a .terrain file, without holding the world in memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "terrain/load.hpp"

namespace terrain {

struct BakeOptions {
  /// How each map is read. The origin and the masks are those of the whole world.
  LoadOptions map = {};
  /// A power of two from 16 to 16384. By default 1024, or the most that the budget allows.
  std::optional<std::int32_t> tile_cells = std::nullopt;
  /// A map that can only be decoded whole, such as a PNG, is held even if it is larger.
  std::size_t memory_budget = std::size_t{1} << 30;
  /// Whether maps that are placed by name repeat their neighbours' edges, or abut them. By
  /// default they repeat them if their width is odd, and where the edges leave a doubt, the bake is
  /// refused.
  std::optional<bool> shared_edges = std::nullopt;
  /// The y in the names counts up the picture, not down.
  bool flip_name_y = false;
  /// How far apart the heights of overlapping maps may be. The earlier map's is kept.
  double seam_tolerance = 0;
  /// Called after each tile, with the share of the work that is done.
  std::function<void(double)> progress = {};
  /// As in `SaveOptions`: a larger file that is faster to write and to read.
  bool uncompressed = false;
};

/// Two maps that give different heights for the same samples.
struct SeamMismatch {
  std::string kept;  ///< The maps' names.
  std::string dropped;
  std::uint64_t samples = 0;
  double greatest_gap = 0;
  double x = 0;  ///< Where that gap is.
  double y = 0;
};

/// One line that says all of it.
std::string describe(const SeamMismatch& seam);

struct BakeReport {
  Layout layout;
  std::int32_t tile_cells = 0;
  TileIndex tile_counts;
  std::uint64_t file_bytes = 0;
  std::vector<SeamMismatch> seams;  ///< All within the tolerance, the worst first.
};

/// Georeferenced maps place themselves. Others are placed by their names, as in `island_x2_y0.png`,
/// `island_2_0.r16` or `12/654/1583.png`. Ground that no map covers is void. A .terrain file, given
/// alone, is tiled anew. Whatever happens, `output` holds either the earlier file or the new one.
/// It must be none of the files that are read.
Result<BakeReport> bake(std::span<const std::filesystem::path> maps,
                        const std::filesystem::path& output,
                        const BakeOptions& options = {}) noexcept;

}  // namespace terrain
