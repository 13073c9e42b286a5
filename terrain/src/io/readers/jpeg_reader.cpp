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

/// Walks the segments to the end marker.
void check_segments(Bytes file) {
  bool has_scan = false;
  for (Bytes rest = file;;) {
    rest = {std::ranges::find(rest, std::byte{0xff}), rest.end()};
    const int marker = rest.size() >= 2 ? byte_at(rest, 1) : -1;
    if (marker == end_marker) {
      if (!has_scan) {
        refuse_data("the file is damaged: it ends before its pixels");
      }
      return;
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
    }
    has_scan = has_scan || marker == scan_marker;
    rest = rest.subspan(length + 2);
  }
}

}  // namespace

ReaderPointer open_jpeg(ByteSource& source) {
  // Even to find the size, stb_image builds any tables that come before it.
  check_segments(whole_image(source));
  return std::make_unique<StbReader>(source, stb_header(source, MapFormat::jpeg));
}

}  // namespace terrain::detail
