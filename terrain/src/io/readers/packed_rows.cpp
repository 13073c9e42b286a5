#include "io/readers/packed_rows.hpp"

#include <algorithm>

#include "io/sample_writer.hpp"

namespace terrain::detail {
namespace {

void swap_bytes(std::span<std::byte> bytes, std::size_t value_size) {
  if (value_size == 2) {
    for (std::size_t i = 0; i < bytes.size() / 2; ++i) {
      const auto value = unaligned<std::uint16_t>(&bytes[2 * i]);
      const auto swapped = static_cast<std::uint16_t>(value << 8 | value >> 8);
      std::memcpy(&bytes[2 * i], &swapped, 2);
    }
  } else if (value_size > 2) {
    for (std::size_t i = 0; i < bytes.size(); i += value_size) {
      std::ranges::reverse(bytes.subspan(i, value_size));
    }
  }
}

template <class Value>
int highest_of(Bytes bytes) {
  Value highest = 0;
  for (std::size_t i = 0; i < bytes.size() / sizeof(Value); ++i) {
    highest = std::max(highest, unaligned<Value>(&bytes[i * sizeof(Value)]));
  }
  return highest;
}

class PackedRowsReader final : public RasterReader {
 public:
  PackedRowsReader(ByteSource& source, Raster header, const RowPacking& packing)
      : source_(source), packing_(packing) {
    raster = std::move(header);
    raster.reads_rows_alone = true;
  }

  void decode(SampleWriter& writer) override {
    // Few enough to be in the cache still when they are converted.
    constexpr std::uint64_t bytes_at_once = std::uint64_t{1} << 17;
    const std::uint64_t units =
        (raster.pixel.row_bytes(raster.columns) + packing_.alignment - 1) / packing_.alignment;
    const std::uint64_t stride = units * packing_.alignment;
    source_.require(packing_.offset + stride * raster.rows);

    const auto rows_at_once = static_cast<std::int32_t>(bytes_at_once / stride + 1);
    Buffer<std::byte> rows;
    for (std::int32_t row = writer.first_row(); row < writer.end_row(); row += rows_at_once) {
      const std::int32_t count = std::min(rows_at_once, writer.end_row() - row);
      rows.resize(static_cast<std::size_t>(stride * count));
      source_.read(packing_.offset + stride * row, rows);
      if (packing_.order != std::endian::native) {
        swap_bytes(rows, value_bytes(raster.pixel.type));
      }
      check_highest_value(rows);
      for (std::int32_t i = 0; i < count; ++i) {
        writer.write_row(row + i, rows.data() + stride * i);
      }
    }
  }

 private:
  void check_highest_value(Bytes rows) const {
    if (!raster.highest_value) {
      return;
    }
    const int highest = raster.pixel.type == ValueType::u8 ? highest_of<std::uint8_t>(rows)
                                                           : highest_of<std::uint16_t>(rows);
    if (highest > *raster.highest_value) {
      refuse_data("the file is damaged: it holds the value ", highest,
                  ", and its header says that the highest is ", *raster.highest_value);
    }
  }

  ByteSource& source_;
  RowPacking packing_;
};

}  // namespace

ReaderPointer open_packed_rows(ByteSource& source, Raster raster, const RowPacking& packing) {
  return std::make_unique<PackedRowsReader>(source, std::move(raster), packing);
}

std::vector<Colour> read_bgr_palette(ByteSource& source, std::uint64_t offset, std::size_t count,
                                     std::size_t entry_bytes) {
  if (count == 0 || count > 256) {
    refuse_data("the file is damaged: its palette has ", count, " colours");
  }
  std::vector<std::uint8_t> entries(count * entry_bytes);
  source.read(offset, std::as_writable_bytes(std::span(entries)));
  std::vector<Colour> palette(count);
  bool is_ramp = count == 256;
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint8_t* const entry = &entries[i * entry_bytes];
    palette[i] = {entry[2], entry[1], entry[0], 255};
    is_ramp = is_ramp && entry[0] == i && entry[1] == i && entry[2] == i;
  }
  return is_ramp ? std::vector<Colour>{} : palette;
}

}  // namespace terrain::detail
