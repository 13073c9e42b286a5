// What GDAL finds in a file: what its pixels mean and, where we have no faster way, the pixels.
#pragma once

#include <string>

#include "io/readers/readers.hpp"
#include "io/readers/sidecars.hpp"

namespace terrain::detail {

/// `own` is our reader of the same file, or null. The result is null if GDAL knows no such format.
ReaderPointer open_with_gdal(ByteSource& source, const Sidecars& sidecars,
                             const LoadOptions& options, ReaderPointer own);

/// Gives a place that lacks a system the one in the text of a .prj file, of either style.
void read_projection(const std::string& text, FilePlace& place);

}  // namespace terrain::detail
