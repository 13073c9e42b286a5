// Picks the reader for a file: by its name for headerless formats, and otherwise by its content.
#pragma once

#include <memory>

#include "io/byte_source.hpp"
#include "io/raster.hpp"
#include "terrain/load.hpp"

namespace terrain::detail {

/// `source` must outlive the reader.
std::unique_ptr<RasterReader> open_raster(ByteSource& source, const LoadOptions& options);

}  // namespace terrain::detail
