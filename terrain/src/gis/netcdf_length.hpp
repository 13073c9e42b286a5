// How long a classic netCDF file has to be. Its library reads zeros past the end of a shorter one.
#pragma once

#include <cstdint>

#include "io/byte_source.hpp"

namespace terrain::detail {

/// Where the last variable's data ends, by the header of a file that starts with "CDF".
std::uint64_t netcdf_length(ByteSource& source);

}  // namespace terrain::detail
