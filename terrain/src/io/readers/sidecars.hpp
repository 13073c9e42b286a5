// What the small files that GIS tools keep beside a map say about it.
#pragma once

#include <optional>
#include <string>

#include "io/byte_source.hpp"
#include "terrain/load.hpp"

namespace terrain::detail {

/// From the .prj file, in well-known text or in the keywords of Arc/Info.
std::optional<Units> projection_units(const ByteSource& source);

/// The six numbers of a .tfw file: the steps in x and y from column to column, those from row to
/// row, and the centre of the first pixel.
std::optional<std::array<double, 6>> world_file(const ByteSource& source);

/// The part of the .aux.xml file that is about a band, counted from 0. Empty without one.
std::string auxiliary_band(const ByteSource& source, int band);

}  // namespace terrain::detail
