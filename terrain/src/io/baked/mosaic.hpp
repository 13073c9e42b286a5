// Where each of several maps lies in the world that they make together.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "terrain/bake.hpp"
#include "terrain/map_file.hpp"

namespace terrain::detail {

/// One map. It is open only while it is read, since there may be thousands.
struct Piece {
  MapSamples read_rows(std::int32_t first, std::int32_t count);

  std::filesystem::path path;
  LoadOptions options;
  std::string name;
  Layout layout;
  SampleType type = SampleType::u16;
  MapInfo info;
  bool reads_rows_alone = false;
  GridRect place;                    ///< Among the world's samples.
  std::optional<MapFile> kept_open;  ///< A map that is baked alone may be a pipe.
};

struct Mosaic {
  Layout layout;
  /// The maps' own, or floats if they differ or leave gaps that their own cannot mark.
  SampleType type = SampleType::u16;
  std::vector<Piece> pieces;  ///< In the order given.
};

/// Reads the maps' headers, and refuses maps that do not make one grid.
Mosaic plan_mosaic(std::span<const std::filesystem::path> maps, const BakeOptions& options);

}  // namespace terrain::detail
