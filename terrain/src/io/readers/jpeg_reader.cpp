// JPEG: segments that each start with 0xFF and a marker, with coded pixels after each scan's.
#include <algorithm>

#include "io/readers/stb_decoder.hpp"

namespace terrain::detail {
namespace {

constexpr int huffman_marker = 0xc4;
constexpr int first_restart_marker = 0xd0;
constexpr int end_marker = 0xd9;
constexpr int scan_marker = 0xda;

/// stb_image 2.27 writes past the end of a table that has more than 256 codes.
void check_huffman_tables(Bytes tables) {
  constexpr std::size_t table_header_bytes = 17;
  while (!tables.empty()) {
    std::size_t codes = 0;
    for (std::size_t i = 1; i < std::min(table_header_bytes, tables.size()); ++i) {
      codes += byte_at(tables, i);
    }
    if (codes > 256 || table_header_bytes + codes > tables.size()) {
      refuse_data("the file is damaged: a Huffman table has ", codes, " codes");
    }
    tables = tables.subspan(table_header_bytes + codes);
  }
}

/// Walks the segments to the end marker. Returns the number of bytes from the first scan on.
std::size_t check_segments(Bytes file) {
  std::size_t coded_bytes = 0;
  for (Bytes rest = file;;) {
    rest = {std::ranges::find(rest, std::byte{0xff}), rest.end()};
    const int marker = rest.size() >= 2 ? byte_at(rest, 1) : -1;
    if (marker == end_marker) {
      return coded_bytes;
    }
    if (marker == 0 || marker == 0xff || (marker >= first_restart_marker && marker < end_marker)) {
      rest = rest.subspan(1);  // Coded 0xFF, padding, or a marker with no segment.
      continue;
    }
    const std::size_t length = rest.size() >= 4 ? big_endian<std::uint16_t>(rest, 2) : 0;
    if (length < 2 || length + 2 > rest.size()) {
      refuse_data("the file is truncated or damaged: it has no JPEG end marker");
    }
    if (marker == huffman_marker) {
      check_huffman_tables(rest.subspan(4, length - 2));
    } else if (marker == scan_marker) {
      coded_bytes = std::max(coded_bytes, rest.size());
    }
    rest = rest.subspan(length + 2);
  }
}

class JpegReader final : public StbReader {
 public:
  JpegReader(ByteSource& source, const Raster& header, std::size_t coded_bytes)
      : StbReader(source, header), coded_bytes_(coded_bytes) {}

 private:
  void verify(Bytes /*file*/) const override {
    constexpr std::uint64_t most_pixels_per_byte = std::uint64_t{8} * 64;  // A bit for each block.
    if (coded_bytes_ * most_pixels_per_byte < raster.sample_count()) {
      refuse_data("the file is truncated or damaged: it is too short for ", raster.columns, "x",
                  raster.rows, " pixels");
    }
  }

  std::size_t coded_bytes_;
};

}  // namespace

ReaderPointer open_jpeg(ByteSource& source) {
  // Even to find the size, stb_image builds any tables that come before it.
  const std::size_t coded_bytes = check_segments(whole_image(source));
  const Raster raster = stb_header(source, MapFormat::jpeg);
  return std::make_unique<JpegReader>(source, raster, coded_bytes);
}

}  // namespace terrain::detail
