// One tile of a .terrain file, to and from the storage of a terrain.
#pragma once

#include "grid/buffer.hpp"
#include "grid/tile.hpp"
#include "io/baked/format.hpp"

namespace terrain::detail {

struct TileRecord {
  IndexEntry entry = {};
  Buffer<std::byte> bytes;
};

/// Encodes some of a tile's samples, and all that lies on them. Leaves the offset unset.
void encode_record(const Tile& tile, const GridRect& samples, const SampleCoding& coding,
                   TileRecord& record);

/// Fills `tile` where it overlaps the record. Both rectangles are of the world's samples.
void decode_record(const TileRecord& record, const GridRect& record_samples,
                   const SampleCoding& coding, Tile& tile, const GridRect& tile_samples);

}  // namespace terrain::detail
