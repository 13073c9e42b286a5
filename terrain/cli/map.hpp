// The map that a command works on.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "table/schema.hpp"
#include "terrain/load.hpp"

namespace terrain::cli {

struct MapArguments {
  std::string path;
  LoadOptions options;
};

/// Answers a block of rows. Any number of threads may run one at once.
using Query = std::function<void(const Terrain& terrain, const Columns& rows, Answers& answers)>;

class Map {
 public:
  explicit Map(const MapArguments& arguments);

  const std::string& path() const { return path_; }
  const Terrain& terrain() const { return loaded_.terrain; }
  const Layout& layout() const { return loaded_.terrain.layout(); }
  const MapInfo& info() const { return loaded_.info; }
  std::uint64_t voids() const { return loaded_.voids; }

  /// The names of the two horizontal axes: x,y, or x,z with y up.
  std::vector<std::string> horizontal_axes() const;
  /// A table's inputs that start with a position on this map.
  InputSchema inputs(std::vector<std::string> names) const;
  /// Such as "x 0 to 512, y 0 to 512".
  std::string describe(const Extent& extent) const;

  /// These refuse a map that `purpose` would get wrong.
  void require_vertical_scale(std::string_view purpose) const;
  void require_one_unit(std::string_view purpose) const;
  /// Refuses an output that would replace the map.
  void require_other_file(const std::string& output) const;

  /// Every row of a table and every pixel of a picture reaches the terrain through here.
  void answer(const Query& query, const Columns& rows, std::size_t outputs, Answers& answers) const;

 private:
  std::string path_;
  LoadedMap loaded_;
};

}  // namespace terrain::cli
