#include "io/baked/format.hpp"

// Compiled into this file alone, so that a host's own copy cannot clash with it.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>

#include "grid/rectangles.hpp"
#include "terrain/georeference.hpp"

namespace terrain::detail {

FileHeader header_for(const Layout& layout, SampleType type, std::int32_t tile_cells) {
  const Georeference* const place = layout.georeference.get();
  FileHeader header = {};
  std::ranges::copy(terrain_signature, header.prefix.signature.begin());
  header.prefix.version = terrain_version;
  header.prefix.header_bytes = sizeof(FileHeader);
  header.columns = layout.columns;
  header.rows = layout.rows;
  header.spacing_x = layout.spacing_x;
  header.spacing_y = layout.spacing_y;
  header.origin_x = layout.origin_x;
  header.origin_y = layout.origin_y;
  header.height_scale = layout.height_scale;
  header.height_offset = layout.height_offset;
  header.sample_type = type;
  header.diagonal = layout.diagonal;
  header.up = layout.up;
  header.units = layout.units;
  header.flags = (layout.nodata ? FileHeader::has_nodata : 0) |
                 (place != nullptr ? FileHeader::georeferenced : 0) |
                 (place != nullptr && place->pixel_is_area ? FileHeader::pixel_is_area : 0) |
                 (layout.row_zero_on_top ? 0 : FileHeader::row_zero_at_bottom);
  header.nodata = layout.nodata.value_or(0);
  header.tile_cells = tile_cells;
  return header;
}

Layout layout_in(const FileHeader& header) {
  const bool has_nodata = (header.flags & FileHeader::has_nodata) != 0;
  return {.columns = header.columns,
          .rows = header.rows,
          .spacing_x = header.spacing_x,
          .spacing_y = header.spacing_y,
          .origin_x = header.origin_x,
          .origin_y = header.origin_y,
          .height_scale = header.height_scale,
          .height_offset = header.height_offset,
          .diagonal = header.diagonal,
          .up = header.up,
          .units = header.units,
          .nodata = has_nodata ? std::optional(header.nodata) : std::nullopt,
          .row_zero_on_top = info_in(header).row_zero_on_top};
}

MapInfo info_in(const FileHeader& header) {
  return {.format = MapFormat::terrain,
          .bits = header.sample_type == SampleType::f32 ? 32 : 16,
          .has_vertical_scale = true,
          .georeferenced = (header.flags & FileHeader::georeferenced) != 0,
          .pixel_is_area = (header.flags & FileHeader::pixel_is_area) != 0,
          .row_zero_on_top = (header.flags & FileHeader::row_zero_at_bottom) == 0};
}

std::uint64_t checksum_of(std::span<const std::byte> bytes) {
  return XXH3_64bits(bytes.data(), bytes.size());
}

std::uint64_t checksum_of(std::span<const std::byte> first, std::span<const std::byte> second) {
  XXH3_state_t state = {};
  XXH3_64bits_reset(&state);
  XXH3_64bits_update(&state, first.data(), first.size());
  XXH3_64bits_update(&state, second.data(), second.size());
  return XXH3_64bits_digest(&state);
}

std::uint64_t bytes_in(const GridRect& samples, SampleType type) {
  return area_of(samples) * (type == SampleType::f32 ? sizeof(float) : sizeof(std::uint16_t));
}

RecordPlan::RecordPlan(const IndexEntry& entry, const GridRect& samples, SampleType type)
    : hole_row_bytes(static_cast<std::size_t>(samples.columns - 1 + 3) / 4) {
  const auto place = [&](bool present, std::uint64_t size) {
    const std::uint64_t start = bytes;
    bytes += present ? (size + 7) / 8 * 8 : 0;
    return start;
  };
  const GridRect cells = cells_within(samples);
  place(entry.has(IndexEntry::samples), bytes_in(samples, type));
  holes = place(entry.has(IndexEntry::holes),
                std::uint64_t{hole_row_bytes} * static_cast<std::uint64_t>(cells.rows));
  materials = place(entry.has(IndexEntry::materials), area_of(cells));
  for (std::int32_t layer = 0; layer < layer_count; ++layer) {
    layers[layer] = place(true, area_of(samples) * sizeof(float) * entry.channels_of(layer));
  }
}

}  // namespace terrain::detail
