// A georeference as a .terrain file holds it.
#pragma once

#include <optional>

#include "base/buffer.hpp"
#include "io/byte_source.hpp"
#include "terrain/georeference.hpp"

namespace terrain::detail {

/// Over a hundred times what the largest that `load` makes needs.
constexpr std::size_t longest_georeference = 1 << 25;

Buffer<std::byte> encode_georeference(const Georeference& place, bool compress);

/// Nothing if the bytes are not one whole georeference. Its values are left to `check_layout`.
std::optional<Georeference> decode_georeference(Bytes stored);

}  // namespace terrain::detail
