#include "io/baked/tile_record.hpp"

#include <vector>

namespace terrain::detail {
namespace {

template <class T, class Byte>
Rows<T> part_rows(Byte* record, std::uint64_t start, const GridRect& rect, int channels = 1) {
  return rows_of(reinterpret_cast<T*>(record + start), rect, channels);
}

/// From the leaves of the bounds, which the tiles of a file never cut.
HeightRange range_within(const Tile& tile, const GridRect& cells) {
  HeightRange whole = no_range;
  for_each_in(squares_over(cells, node_shift(0)), [&](std::int32_t column, std::int32_t row) {
    whole = widest_of(whole, tile.bounds().level(0).at(column, row).range());
  });
  return whole;
}

/// Only the parts that hold anything are stored.
IndexEntry describe(const Tile& tile, const GridRect& samples) {
  const GridRect cells = cells_within(samples);
  IndexEntry entry = {};
  entry.range = range_within(tile, cells);
  entry.parts = entry.range.lowest <= entry.range.highest ? IndexEntry::samples : 0;
  if (!tile.holes.unused()) {
    for_each_in(cells, [&](std::int32_t column, std::int32_t row) {
      entry.parts |= tile.holes.halves(column, row) != 0 ? IndexEntry::holes : 0;
    });
  }
  entry.parts |= tile.materials.is_zero_in(cells) ? 0 : IndexEntry::materials;
  for (std::int32_t layer = 0; layer < layer_count; ++layer) {
    if (!tile.layers[layer].is_zero_in(samples)) {
      entry.layer_channels |= static_cast<std::uint32_t>(tile.layers[layer].channels())
                              << (4 * layer);
    }
  }
  return entry;
}

template <class Sample>
void decode_samples(const TileRecord& record, const GridRect& record_samples, const GridRect& from,
                    const SampleCoding& coding, Tile& tile, const GridRect& to) {
  if (record.entry.has(IndexEntry::samples)) {
    tile.fill(to, part_rows<const Sample>(record.bytes.data(), 0, record_samples).from(from));
    return;
  }
  const std::vector<Sample> voids(static_cast<std::size_t>(to.columns),
                                  static_cast<Sample>(coding.void_value));
  tile.fill(to, Rows<const Sample>{voids.data(), 0});
}

void decode_holes(Rows<const std::byte> packed, const GridRect& from, HoleMask& holes,
                  const GridRect& to) {
  for (std::int32_t row = 0; row < from.rows; ++row) {
    const std::byte* const bytes = packed[from.row + row];
    for (std::int32_t column = 0; column < from.columns; ++column) {
      const std::int32_t place = from.column + column;
      const auto four_cells = std::to_integer<unsigned>(bytes[place / 4]);
      if (four_cells == 0) {
        column += 3 - place % 4;
      } else if (const unsigned halves = (four_cells >> (2 * (place % 4))) & 3U; halves != 0) {
        holes.reserve(to.column + column, to.row + row);
        holes.set_halves(to.column + column, to.row + row, halves);
      }
    }
  }
}

/// Calls `visit(start, shape)` for each part that a record has, in their order.
template <class Visit>
void for_each_part(const IndexEntry& entry, const GridRect& samples, SampleType type,
                   Visit&& visit) {
  const RecordPlan plan(entry, samples, type);
  const auto columns = static_cast<std::size_t>(samples.columns);
  const auto rows = static_cast<std::size_t>(samples.rows);
  if (entry.has(IndexEntry::samples)) {
    const PackedType narrow = type == SampleType::i16 ? PackedType::i16 : PackedType::u16;
    visit(0, {type == SampleType::f32 ? PackedType::f32 : narrow, columns, rows});
  }
  if (entry.has(IndexEntry::holes)) {
    visit(plan.holes, {PackedType::u8, plan.hole_row_bytes, rows - 1});
  }
  if (entry.has(IndexEntry::materials)) {
    visit(plan.materials, {PackedType::u8, columns - 1, rows - 1});
  }
  for (std::int32_t layer = 0; layer < layer_count; ++layer) {
    if (const auto channels = static_cast<std::size_t>(entry.channels_of(layer)); channels > 0) {
      visit(plan.layers[layer], {PackedType::f32, columns * channels, rows, channels});
    }
  }
}

}  // namespace

void encode_record(const Tile& tile, const GridRect& samples, const SampleCoding& coding,
                   TileRecord& record) {
  const GridRect cells = cells_within(samples);
  IndexEntry& entry = record.entry = describe(tile, samples);
  const RecordPlan plan(entry, samples, coding.type);
  record.bytes.assign(static_cast<std::size_t>(plan.bytes), std::byte{0});
  std::byte* const bytes = record.bytes.data();

  if (entry.has(IndexEntry::samples)) {
    with_sample_type(coding.type, [&]<class Sample>(Sample) {
      tile.read(samples, part_rows<Sample>(bytes, 0, samples));
    });
  }
  if (entry.has(IndexEntry::holes)) {
    const Rows<std::byte> packed = {bytes + plan.holes, plan.hole_row_bytes};
    for_each_in(relative_to(cells, cells), [&](std::int32_t column, std::int32_t row) {
      const unsigned halves = tile.holes.halves(cells.column + column, cells.row + row);
      packed[row][column / 4] |= static_cast<std::byte>(halves << (2 * (column % 4)));
    });
  }
  if (entry.has(IndexEntry::materials)) {
    tile.materials.read(cells, part_rows<MaterialId>(bytes, plan.materials, cells), 1);
  }
  for (std::int32_t layer = 0; layer < layer_count; ++layer) {
    if (const std::int32_t channels = entry.channels_of(layer); channels > 0) {
      tile.layers[layer].read(
          samples, part_rows<float>(bytes, plan.layers[layer], samples, channels), channels);
    }
  }
}

void compress_record(TileRecord& record, const GridRect& samples, SampleType type, Packer& packer,
                     Buffer<std::byte>& spare) {
  spare.clear();
  for_each_part(record.entry, samples, type, [&](std::uint64_t start, const GridShape& shape) {
    packer.append(record.bytes.data() + start, shape, spare);
  });
  if (spare.size() < record.bytes.size()) {
    record.bytes.assign(spare.begin(), spare.end());
    record.entry.parts |= IndexEntry::compressed;
  }
}

bool expand_record(Bytes stored, const IndexEntry& entry, const GridRect& samples, SampleType type,
                   Unpacker& unpacker, std::byte* record) {
  bool is_sound = true;
  for_each_part(entry, samples, type, [&](std::uint64_t start, const GridShape& shape) {
    is_sound = is_sound && unpacker.take(stored, shape, record + start);
  });
  return is_sound && stored.empty();
}

void decode_record(const TileRecord& record, const GridRect& record_samples,
                   const SampleCoding& coding, Tile& tile, const GridRect& tile_samples) {
  const GridRect shared = intersection(record_samples, tile_samples);
  const GridRect from = relative_to(record_samples, shared);
  const GridRect to = relative_to(tile_samples, shared);
  const IndexEntry& entry = record.entry;
  const RecordPlan plan(entry, record_samples, coding.type);
  const std::byte* const bytes = record.bytes.data();

  with_sample_type(coding.type, [&]<class Sample>(Sample) {
    decode_samples<Sample>(record, record_samples, from, coding, tile, to);
  });
  if (entry.has(IndexEntry::holes)) {
    decode_holes({bytes + plan.holes, plan.hole_row_bytes}, cells_within(from), tile.holes,
                 cells_within(to));
  }
  if (entry.has(IndexEntry::materials)) {
    const auto materials =
        part_rows<const MaterialId>(bytes, plan.materials, cells_within(record_samples));
    tile.materials.reserve(1);
    tile.materials.write(cells_within(to), materials.from(from), 1);
  }
  for (std::int32_t layer = 0; layer < layer_count; ++layer) {
    if (const std::int32_t channels = entry.channels_of(layer); channels > 0) {
      const auto values =
          part_rows<const float>(bytes, plan.layers[layer], record_samples, channels);
      tile.layers[layer].reserve(channels);
      tile.layers[layer].write(to, values.from(from, channels), channels);
    }
  }
}

}  // namespace terrain::detail
