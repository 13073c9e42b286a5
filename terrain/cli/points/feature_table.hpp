// The points of a GPX, GeoJSON or KML file as a text table, which is then read like any other.
#pragma once

#include <string>
#include <vector>

#include "table/schema.hpp"
#include "terrain/point_file.hpp"

namespace terrain::cli {

struct FeatureTable {
  /// A row for each point: lon,lat,ele_m or x,y,z, and then its feature's attributes.
  std::string text;
  std::vector<std::string> columns;  ///< The name of each input's column.
};

FeatureTable table_of(const PointFile& file, const InputSchema& schema);

}  // namespace terrain::cli
