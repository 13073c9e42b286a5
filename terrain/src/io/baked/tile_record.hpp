// One tile of a .terrain file, to and from the storage of a terrain.
#pragma once

#include "base/buffer.hpp"
#include "grid/tile.hpp"
#include "io/baked/format.hpp"
#include "io/baked/packing.hpp"

namespace terrain::detail {

struct TileRecord {
  IndexEntry entry = {};
  Buffer<std::byte> bytes;
};

/// Encodes some of a tile's samples, and all that lies on them. Sets no offset and no checksum.
void encode_record(const Tile& tile, const GridRect& samples, const SampleCoding& coding,
                   TileRecord& record);

/// Compresses the record, unless that would not make it smaller. `spare` is scratch.
void compress_record(TileRecord& record, const GridRect& samples, SampleType type, Packer& packer,
                     Buffer<std::byte>& spare);

/// Fills a record's bytes, as its entry describes them. False if `stored` makes no sense.
[[nodiscard]] bool expand_record(Bytes stored, const IndexEntry& entry, const GridRect& samples,
                                 SampleType type, Unpacker& unpacker, std::byte* record);

/// Fills `tile` where it overlaps the record. Both rectangles are of the world's samples.
void decode_record(const TileRecord& record, const GridRect& record_samples,
                   const SampleCoding& coding, Tile& tile, const GridRect& tile_samples);

}  // namespace terrain::detail
