// A map whose tiles are loaded as rows need them, within a memory budget.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "table/schema.hpp"
#include "terrain/map_file.hpp"
#include "terrain/streaming.hpp"

namespace terrain::cli {

/// Answers a block of rows. Any number of threads may run one at once.
using Query = std::function<void(const Terrain& terrain, const Columns& rows, Answers& answers)>;

/// Where a row starts, seen from above, and how far it goes. Its answer may depend on ground at
/// any distance from that line.
struct Track {
  double x = 0;
  double y = 0;
  double dx = 0;
  double dy = 0;
};

using TrackOf = std::function<Track(const Columns& rows, std::size_t row)>;

/// Rows that a query has seen, of which some may have been `not_loaded`.
struct AskedRows {
  const Columns* rows = nullptr;
  Answers* answers = nullptr;
};

class StreamedWorld {
 public:
  /// `stored_bytes` is what the tiles take where they are kept as they are in memory, or else 0.
  StreamedWorld(std::string path, TiledMap map, std::uint64_t stored_bytes, std::size_t memory);

  const Terrain& terrain() const { return terrain_; }
  /// The memory for rows that wait for their tiles. It is 0 if every tile fits, since then no
  /// tile is ever read twice.
  std::size_t room_for_rows() const { return room_for_rows_; }

  /// False if the tiles do not fit.
  bool load_areas(std::span<const Extent> areas);
  /// Says that they do not. `purpose` and `advice` complete the message.
  [[noreturn]] void refuse(const std::string& purpose, const std::string& advice) const;

  /// Asks again for the rows that were `not_loaded`, grouped by the tile that they start in.
  void complete(const Query& query, const TrackOf& track_of, std::span<const AskedRows> blocks);

 private:
  struct Missed {
    std::uint32_t tile;
    std::uint32_t block;
    std::uint32_t row;
  };

  /// False if they do not all fit.
  bool load(std::span<const TileIndex> tiles);
  TileIndex tile_nearest(double x, double y) const;
  std::vector<Missed> missed_by_tile(const TrackOf& track_of,
                                     std::span<const AskedRows> blocks) const;
  void ask_again(const Query& query, std::span<const AskedRows> blocks,
                 std::span<const Missed> missed);
  /// Loads ever more of the tiles along and around a track, until `is_answered`.
  void widen(const Track& track, const std::function<bool()>& is_answered);

  std::string path_;
  Terrain terrain_;
  std::vector<bool> is_free_;  ///< For each tile: it is all void, and never has to be loaded.
  std::size_t memory_;
  std::size_t room_for_rows_;
  TileStreamer streamer_;
  Columns rows_;
  Answers answers_;
};

}  // namespace terrain::cli
