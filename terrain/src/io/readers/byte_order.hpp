// Whether headerless samples were written in the other byte order than they are being read in.
#pragma once

#include <bit>

#include "io/byte_source.hpp"
#include "io/raster.hpp"

namespace terrain::detail {

/// True only if the samples make nonsense in `order`, and ground in the other. It reads 64 KiB at
/// most. `type` is u16, i16 or f32.
bool is_plainly_swapped(ByteSource& source, ValueType type, std::endian order);

}  // namespace terrain::detail
