// Uncompressed rows at a fixed stride: the body of RAW, SRTM, binary PGM, and most BMP and TGA.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "io/readers/readers.hpp"

namespace terrain::detail {

struct RowPacking {
  std::uint64_t offset = 0;     ///< Of the first row in the file.
  std::uint64_t alignment = 1;  ///< Each row is padded to a multiple of so many bytes.
  std::endian order = std::endian::little;
};

ReaderPointer open_packed_rows(ByteSource& source, Raster raster, const RowPacking& packing);

/// Reads `count` colours of `entry_bytes` each, blue first. The plain ramp from black to white
/// comes back empty, because there an index is its own grey level.
std::vector<Colour> read_bgr_palette(ByteSource& source, std::uint64_t offset, std::size_t count,
                                     std::size_t entry_bytes);

}  // namespace terrain::detail
