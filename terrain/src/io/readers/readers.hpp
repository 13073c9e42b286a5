// One way in for each format. Each reads the header, or throws a `Refusal`.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "io/byte_source.hpp"
#include "io/raster.hpp"
#include "terrain/load.hpp"

namespace terrain::detail {

using ReaderPointer = std::unique_ptr<RasterReader>;

ReaderPointer open_bmp(ByteSource& source);
ReaderPointer open_esri_ascii(ByteSource& source);
ReaderPointer open_exr(ByteSource& source);
ReaderPointer open_hdr(ByteSource& source);
ReaderPointer open_hgt(ByteSource& source, const LoadOptions& options);
ReaderPointer open_jpeg(ByteSource& source);
ReaderPointer open_pgm(ByteSource& source);
ReaderPointer open_png(ByteSource& source);
ReaderPointer open_raw(ByteSource& source, const LoadOptions& options);
ReaderPointer open_tga(ByteSource& source);
/// Null for a kind that is left to GDAL.
ReaderPointer open_tiff(ByteSource& source, const LoadOptions& options);

// For the formats that have no fixed signature.
bool looks_like_esri_ascii(std::string_view head);
bool looks_like_pgm(std::string_view head);
bool looks_like_tga(ByteSource& source);
std::optional<RawType> raw_type_by_extension(std::string_view extension);

}  // namespace terrain::detail
