// What GeoTIFF's tags, GDAL's, and the files beside a TIFF say about its place, heights and voids.
#pragma once

#include "io/raster.hpp"
#include "io/readers/tiff_file.hpp"

namespace terrain::detail {

/// Adds to a raster that has its size. `band` is the one whose scale and offset count.
void read_geotiff_tags(const TiffFile& file, int band, Raster& raster);

}  // namespace terrain::detail
