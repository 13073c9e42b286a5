// The bytes of a .terrain file, as docs/terrain-format.md sets them out: a header, an index with
// an entry for each tile, the georeference, and the tiles' records. Released files must open
// forever, so any change here is a new version.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "grid/sample_coding.hpp"
#include "terrain/layout.hpp"
#include "terrain/load.hpp"

namespace terrain::detail {

static_assert(std::endian::native == std::endian::little,
              "These structs, and the samples, are read and written as they lie in memory.");

/// As in PNG, it shows a file that has been passed through a text conversion.
constexpr std::string_view terrain_signature = "\x89TER\r\n\x1a\n";
constexpr std::uint32_t terrain_version = 2;

/// How every version starts. Every version's header also ends with its own checksum.
struct FilePrefix {
  std::array<char, 8> signature;
  std::uint32_t version;
  std::uint32_t header_bytes;
};

struct FileHeader {
  static constexpr std::uint32_t has_nodata = 1;
  static constexpr std::uint32_t georeferenced = 2;
  static constexpr std::uint32_t pixel_is_area = 4;
  static constexpr std::uint32_t row_zero_at_bottom = 8;
  static constexpr std::uint32_t was_16_bits = 16;
  static constexpr std::uint32_t every_flag = 31;

  FilePrefix prefix;
  std::uint64_t file_bytes;
  std::int32_t columns;
  std::int32_t rows;
  double spacing_x;
  double spacing_y;
  double origin_x;
  double origin_y;
  double height_scale;
  double height_offset;
  SampleType sample_type;
  Diagonal diagonal;
  UpAxis up;
  Units units;
  std::uint32_t flags;
  float nodata;
  std::int32_t tile_cells;
  std::uint64_t voids;
  std::uint64_t index_checksum;
  std::uint64_t header_checksum;
};

/// The range of no samples, which any other widens.
constexpr HeightRange no_range = {infinity, -infinity};

inline HeightRange widest_of(HeightRange one, HeightRange other) {
  return {std::min(one.lowest, other.lowest), std::max(one.highest, other.highest)};
}

struct IndexEntry {
  static constexpr std::uint32_t samples = 1;  ///< Without it, every sample is void.
  static constexpr std::uint32_t holes = 2;
  static constexpr std::uint32_t materials = 4;
  static constexpr std::uint32_t every_part = 7;
  static constexpr std::uint32_t compressed = 8;  ///< From version 2.

  bool has(std::uint32_t part) const { return (parts & part) != 0; }
  bool has_samples_alone() const { return (parts & ~compressed) == samples && layer_channels == 0; }
  bool is_blank() const { return parts == 0 && layer_channels == 0; }
  std::int32_t channels_of(std::int32_t layer) const {
    return static_cast<std::int32_t>((layer_channels >> (4 * layer)) & 15U);
  }

  std::uint64_t offset;
  std::uint64_t checksum;
  HeightRange range;  ///< `no_range` without samples.
  std::uint32_t parts;
  std::uint32_t layer_channels;
};

static_assert(sizeof(FileHeader) == 120 && sizeof(IndexEntry) == 32 && layer_count == 8);
static_assert(int(SampleType::i16) == 1 && int(SampleType::f32) == 2 && int(Diagonal::anti) == 1 &&
                  int(Diagonal::checker) == 2 && int(Diagonal::rows) == 3 && int(UpAxis::y) == 1 &&
                  int(Units::degrees) == 1 && int(Units::stretched) == 2 &&
                  int(Units::unknown) == 3,
              "Files hold these numbers.");

/// A header that lacks only what depends on the tiles.
FileHeader header_for(const Layout& layout, SampleType type, std::int32_t tile_cells);
Layout layout_in(const FileHeader& header);
MapInfo info_in(const FileHeader& header);

/// XXH3, 64 bits.
std::uint64_t checksum_of(std::span<const std::byte> bytes);
/// Of the two, one after the other.
std::uint64_t checksum_of(std::span<const std::byte> first, std::span<const std::byte> second);

std::uint64_t bytes_in(const GridRect& samples, SampleType type);

/// Where each part starts in a tile's record when it is not compressed, of which the samples come
/// first.
struct RecordPlan {
  RecordPlan(const IndexEntry& entry, const GridRect& samples, SampleType type);

  std::uint64_t holes = 0;
  std::uint64_t materials = 0;
  std::array<std::uint64_t, layer_count> layers = {};
  std::uint64_t bytes = 0;
  std::size_t hole_row_bytes = 0;
};

}  // namespace terrain::detail
