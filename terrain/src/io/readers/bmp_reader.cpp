// BMP. Plain rows are read directly, several times faster than stb_image would widen them to RGB.
#include "io/readers/packed_rows.hpp"
#include "io/readers/stb_decoder.hpp"

namespace terrain::detail {
namespace {

constexpr std::uint64_t bmp_file_header_bytes = 14;
constexpr std::uint32_t os2_header_bytes = 12;
constexpr std::uint32_t windows_header_bytes = 40;

enum class BmpCompression : std::uint32_t { none = 0, bit_fields = 3 };

struct BmpHeader {
  std::uint32_t pixel_offset = 0;
  std::uint32_t header_bytes = 0;
  std::int64_t width = 0;
  std::int64_t height = 0;  ///< Negative if the top row comes first.
  int bits = 0;
  BmpCompression compression = BmpCompression::none;
  std::uint32_t colours = 0;  ///< 0 for as many as `bits` can name.
};

BmpHeader read_bmp_header(ByteSource& source) {
  const auto start = source.read<bmp_file_header_bytes + os2_header_bytes>(0);
  BmpHeader header;
  header.pixel_offset = little_endian<std::uint32_t>(start, 10);
  header.header_bytes = little_endian<std::uint32_t>(start, 14);
  if (header.header_bytes == os2_header_bytes) {
    header.width = little_endian<std::uint16_t>(start, 18);
    header.height = little_endian<std::uint16_t>(start, 20);
    header.bits = little_endian<std::uint16_t>(start, 24);
  } else if (header.header_bytes >= windows_header_bytes) {
    const auto full = source.read<bmp_file_header_bytes + windows_header_bytes>(0);
    header.width = little_endian<std::int32_t>(full, 18);
    header.height = little_endian<std::int32_t>(full, 22);
    header.bits = little_endian<std::uint16_t>(full, 28);
    header.compression = BmpCompression{little_endian<std::uint32_t>(full, 30)};
    header.colours = little_endian<std::uint32_t>(full, 46);
  }
  if (header.bits == 0 || header.pixel_offset < bmp_file_header_bytes + header.header_bytes) {
    refuse_data("the BMP header is damaged");
  }
  return header;
}

PixelFormat bmp_palette_format(ByteSource& source, const BmpHeader& header) {
  const std::uint64_t start = bmp_file_header_bytes + header.header_bytes;
  const std::size_t entry_bytes = header.header_bytes == os2_header_bytes ? 3 : 4;
  const std::size_t room = static_cast<std::size_t>(header.pixel_offset - start) / entry_bytes;
  const std::size_t colours = header.colours != 0 ? header.colours : std::size_t{1} << header.bits;
  PixelFormat format;
  format.packed_bits = header.bits < 8 ? header.bits : 0;
  format.palette = read_bgr_palette(source, start, std::min(colours, room), entry_bytes);
  return format;
}

}  // namespace

ReaderPointer open_bmp(ByteSource& source) {
  const BmpHeader header = read_bmp_header(source);
  Raster raster;
  raster.format = MapFormat::bmp;
  raster.set_size(header.width, std::abs(header.height));

  if (header.compression == BmpCompression::bit_fields || header.bits == 16) {
    return std::make_unique<StbReader>(source, stb_header(source, MapFormat::bmp));
  }
  if (header.compression != BmpCompression::none) {
    refuse_data("compressed BMP is not supported; save it without compression, or as PNG");
  }
  if (header.bits == 24 || header.bits == 32) {
    raster.pixel = PixelFormat::bgr(header.bits / 8);
  } else if (header.bits <= 8 && 8 % header.bits == 0) {
    raster.pixel = bmp_palette_format(source, header);
  } else {
    refuse_data("a BMP of ", header.bits, " bits a pixel is damaged or not supported");
  }
  raster.bottom_up = header.height > 0;
  return open_packed_rows(source, raster, {.offset = header.pixel_offset, .alignment = 4});
}

}  // namespace terrain::detail
