// Where each of several maps lies in the world that they make together.
#pragma once

#include <span>
#include <vector>

#include "io/map_source.hpp"
#include "terrain/bake.hpp"

namespace terrain::detail {

/// One map. Few are open at a time, since there may be thousands.
struct Piece : MapHeader {
  /// Opens the file if it is closed.
  MapSamples read(const GridRect& samples);

  MapPath path;
  LoadOptions options;
  GridRect place;  ///< Among the world's samples.
  SourcePointer source = nullptr;
};

struct Mosaic {
  Layout layout;
  /// The maps' own, or floats if they differ or leave gaps that their own cannot mark.
  SampleType type = SampleType::u16;
  std::vector<Piece> pieces;  ///< In the order given.
};

/// Reads the maps' headers, and joins those that lie on one grid. More than one grid is refused,
/// except with the option `metric`, or for tiles in degrees whose columns thin out towards a pole.
std::vector<Mosaic> plan_mosaics(std::span<const MapPath> maps, const BakeOptions& options);

}  // namespace terrain::detail
