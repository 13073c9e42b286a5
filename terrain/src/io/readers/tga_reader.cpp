// TGA. Plain rows are read directly, and stb_image unpacks the rest.
#include "io/readers/packed_rows.hpp"
#include "io/readers/stb_decoder.hpp"

namespace terrain::detail {
namespace {

constexpr std::size_t tga_header_bytes = 18;

enum class TgaKind : std::uint8_t { indexed = 1, colour = 2, grey = 3 };

struct TgaHeader {
  explicit TgaHeader(Bytes bytes)
      : id_bytes(byte_at(bytes, 0)),
        palettes(byte_at(bytes, 1)),
        kind(static_cast<TgaKind>(byte_at(bytes, 2) & ~8)),
        run_length((byte_at(bytes, 2) & 8) != 0),
        first_colour(little_endian<std::uint16_t>(bytes, 3)),
        colours(little_endian<std::uint16_t>(bytes, 5)),
        colour_bits(byte_at(bytes, 7)),
        width(little_endian<std::uint16_t>(bytes, 12)),
        height(little_endian<std::uint16_t>(bytes, 14)),
        bits(byte_at(bytes, 16)),
        alpha_bits(byte_at(bytes, 17) & 15),
        right_to_left((byte_at(bytes, 17) & 16) != 0),
        top_down((byte_at(bytes, 17) & 32) != 0),
        interleaved(byte_at(bytes, 17) >= 64) {}

  bool is_plausible() const {
    const auto is_colour = [](int size) {
      return size == 15 || size == 16 || size == 24 || size == 32;
    };
    if (interleaved || palettes != (kind == TgaKind::indexed ? 1 : 0)) {
      return false;
    }
    if (kind == TgaKind::colour) {
      return is_colour(bits);
    }
    const bool is_indexed = kind == TgaKind::indexed && is_colour(colour_bits);
    return (is_indexed || kind == TgaKind::grey) && (bits == 8 || bits == 16);
  }

  int id_bytes;
  int palettes;
  TgaKind kind;
  bool run_length;
  int first_colour;
  int colours;
  int colour_bits;
  int width;
  int height;
  int bits;
  int alpha_bits;
  bool right_to_left;
  bool top_down;
  bool interleaved;
};

/// Two bytes of grey are a level and its alpha, unless the header says that there is no alpha.
PixelFormat tga_grey_format(const TgaHeader& header) {
  const bool is_deep = header.bits == 16 && header.alpha_bits == 0;
  return is_deep ? PixelFormat::image(ValueType::u16, 1)
                 : PixelFormat::image(ValueType::u8, header.bits / 8);
}

}  // namespace

bool looks_like_tga(ByteSource& source) {
  if (source.size() < tga_header_bytes) {
    return false;
  }
  const TgaHeader header(source.read<tga_header_bytes>(0));
  return header.is_plausible() && header.first_colour == 0 &&
         (header.colours != 0) == (header.palettes != 0);
}

ReaderPointer open_tga(ByteSource& source) {
  const TgaHeader header(source.read<tga_header_bytes>(0));
  if (!header.is_plausible() || header.first_colour != 0) {
    refuse_data("the TGA header is damaged, or of a kind that is not supported");
  }
  if (header.right_to_left) {
    refuse_data("a TGA stored from right to left is not supported; save it again, or as PNG");
  }
  Raster raster;
  raster.format = MapFormat::tga;
  raster.set_size(header.width, header.height);

  const bool is_indexed = header.kind == TgaKind::indexed;
  const int colour_bytes = (is_indexed ? header.colour_bits : header.bits) / 8;
  const bool is_grey = header.kind == TgaKind::grey;
  if (header.run_length || (!is_grey && colour_bytes < 3) || (is_indexed && header.bits != 8)) {
    raster.pixel = is_grey ? tga_grey_format(header)
                           : PixelFormat::image(ValueType::u8, std::max(colour_bytes, 3));
    return std::make_unique<StbReader>(source, raster);
  }

  RowPacking packing{.offset = tga_header_bytes + header.id_bytes};
  if (is_indexed) {
    raster.pixel.palette = read_bgr_palette(source, packing.offset, header.colours, colour_bytes);
    packing.offset += static_cast<std::uint64_t>(header.colours) * colour_bytes;
  } else {
    raster.pixel = is_grey ? tga_grey_format(header) : PixelFormat::bgr(colour_bytes);
  }
  raster.bottom_up = !header.top_down;
  return open_packed_rows(source, raster, packing);
}

}  // namespace terrain::detail
