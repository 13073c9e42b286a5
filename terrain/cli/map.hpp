// The map that a command works on.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <shared_mutex>
#include <string>
#include <string_view>
#include <vector>

#include "streamed_world.hpp"
#include "table/schema.hpp"
#include "terrain/load.hpp"

namespace terrain::cli {

struct MapArguments {
  std::string path;
  LoadOptions options;
  std::size_t memory = std::size_t{1} << 30;
  bool memory_is_given = false;
};

/// What only the samples tell.
struct MapStatistics {
  std::optional<HeightRange> heights;  ///< Unless all are void.
  std::uint64_t voids = 0;
};

enum class Purpose : std::uint8_t { queries, description };

/// A .terrain file or a large map starts with no tile loaded. Any other is loaded whole.
class Map {
 public:
  explicit Map(const MapArguments& arguments, Purpose purpose = Purpose::queries);

  const std::string& path() const { return path_; }
  /// Every file that the map is read from, none of which an output may replace.
  const std::vector<std::filesystem::path>& files() const { return files_; }
  const Terrain& terrain() const { return streamed_ ? streamed_->terrain() : loaded_.terrain; }
  const Layout& layout() const { return terrain().layout(); }
  const MapInfo& info() const { return loaded_.info; }
  /// Nothing for a large map, whose samples have not been read.
  const std::optional<MapStatistics>& statistics() const { return statistics_; }
  /// Nothing for a map that is loaded whole.
  std::optional<std::int32_t> tile_cells() const { return tile_cells_; }

  /// The names of the two horizontal axes: x,y, or x,z with y up.
  std::vector<std::string> horizontal_axes() const;
  /// A table's inputs that start with a position on this map.
  InputSchema inputs(std::vector<std::string> names) const;
  /// Such as "x 0 to 512, y 0 to 512".
  std::string describe(const Extent& extent) const;

  /// These refuse a map that `purpose` would get wrong.
  void require_known_units(std::string_view purpose) const;
  void require_true_slopes(std::string_view purpose) const;
  void require_one_unit(std::string_view purpose) const;

  /// Answers with the tiles that are loaded, and tells whether those were enough.
  bool answer(const Query& query, const Columns& rows, std::size_t outputs, Answers& answers) const;
  /// Loads tiles for the rows that `answer` left `not_loaded`, and answers those too.
  void complete(const Query& query, const TrackOf& track_of,
                std::span<const AskedRows> blocks) const;
  /// How many bytes of such rows are worth gathering first.
  std::size_t room_for_rows() const { return streamed_ ? streamed_->room_for_rows() : 0; }
  /// The tracks of rows that start with x,y (x,z with y up), with x,y,z, with x,y,tx,ty, or with
  /// x,y,z,dx,dy,dz.
  TrackOf tracks(std::size_t inputs) const;

  /// Loads the tiles of an area, for a command that uses `terrain` on one thread. If they do not
  /// fit, `purpose` and any `advice` stand in the message.
  void load_area(const Extent& area, const std::string& purpose,
                 const std::string& advice = "") const {
    load_areas({&area, 1}, purpose, advice);
  }
  void load_areas(std::span<const Extent> areas, const std::string& purpose,
                  const std::string& advice) const;
  /// False if they do not fit.
  bool try_load_areas(std::span<const Extent> areas) const {
    return !streamed_ || streamed_->load_areas(areas);
  }

 private:
  /// Puts the map and the purpose before the library's reason.
  void require(const Result<void>& allowed, std::string_view purpose, std::string_view need) const;
  void open_baked(const MapArguments& arguments);
  void open_raster(const MapArguments& arguments, Purpose purpose);

  std::string path_;
  std::vector<std::filesystem::path> files_;
  LoadedMap loaded_;
  std::optional<MapStatistics> statistics_;
  std::optional<std::int32_t> tile_cells_;
  std::unique_ptr<StreamedWorld> streamed_;
  mutable std::shared_mutex tiles_mutex_;  ///< Tiles come and go only while nothing is answered.
};

}  // namespace terrain::cli
