// Points and lines from GDAL's vector drivers.
#pragma once

#include <string_view>

#include "io/byte_source.hpp"
#include "terrain/point_file.hpp"

namespace terrain::detail {

/// `extension` picks the driver: ".gpx", ".geojson", ".kml" or ".kmz".
PointFile read_with_ogr(Bytes bytes, std::string_view extension);

}  // namespace terrain::detail
