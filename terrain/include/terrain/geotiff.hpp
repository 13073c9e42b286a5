// A byte for each sample of a map, such as a viewshed, as a TIFF that lies where the map does.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "terrain/layout.hpp"
#include "terrain/result.hpp"

namespace terrain {

/// Gives the picture's next rows, one or more. They must last until the next call. The picture has
/// row 0 at its top or its bottom, as `Layout::row_zero_on_top` says.
using NextRows = std::function<Result<std::span<const std::uint8_t>>()>;

/// The bytes of the compressed file, with the map's georeference if it has one. It needs GDAL.
Result<std::string> geotiff_of(const Layout& layout, const NextRows& next_rows) noexcept;

}  // namespace terrain
