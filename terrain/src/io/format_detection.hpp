// Picks the reader for a file: by its name for headerless formats, and otherwise by its content.
#pragma once

#include <memory>

#include "io/byte_source.hpp"
#include "io/raster.hpp"
#include "terrain/load.hpp"

namespace terrain::detail {

/// So much of a file's start tells its format.
inline constexpr std::size_t telling_bytes = 4096;

/// Whether no reader of ours would look at more than that.
bool is_left_to_gdal(ByteSource& source, const LoadOptions& options);

/// `source` must outlive the reader.
std::unique_ptr<RasterReader> open_raster(ByteSource& source, const LoadOptions& options);

}  // namespace terrain::detail
