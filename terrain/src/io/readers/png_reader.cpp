// PNG: a signature, then chunks of length, type, data and checksum.
#include <zlib.h>

#include "io/readers/stb_decoder.hpp"

namespace terrain::detail {
namespace {

constexpr std::size_t png_signature_bytes = 8;
constexpr std::size_t chunk_frame_bytes = 12;
constexpr std::size_t png_header_bytes = png_signature_bytes + chunk_frame_bytes + 13;

struct Chunk {
  std::string_view type;
  std::size_t end;
};

Chunk checked_chunk(Bytes file, std::size_t start) {
  const std::size_t left = file.size() - start;
  if (left < chunk_frame_bytes ||
      big_endian<std::uint32_t>(file, start) > left - chunk_frame_bytes) {
    refuse_data("the file is truncated or damaged: it ends within the chunk at byte ", start);
  }
  const auto length = big_endian<std::uint32_t>(file, start);
  const std::byte* const type = &file[start + 4];
  const Chunk chunk{{reinterpret_cast<const char*>(type), 4}, start + chunk_frame_bytes + length};
  if (crc32(0, reinterpret_cast<const Bytef*>(type), length + 4) !=
      big_endian<std::uint32_t>(file, chunk.end - 4)) {
    refuse_data("the file is damaged: the ", excerpt(chunk.type), " chunk at byte ", start,
                " fails its checksum");
  }
  return chunk;
}

/// Whether a tRNS chunk, which comes before the pixels, makes one colour transparent.
bool has_clear_colour(ByteSource& source) {
  for (std::uint64_t at = png_header_bytes; at + chunk_frame_bytes <= source.size();) {
    const auto start = source.read<8>(at);
    const std::string_view type(reinterpret_cast<const char*>(&start[4]), 4);
    if (type == "tRNS" || type == "IDAT") {
      return type == "tRNS";
    }
    at += chunk_frame_bytes + std::uint64_t{big_endian<std::uint32_t>(start, 0)};
  }
  return false;
}

class PngReader final : public StbReader {
 public:
  using StbReader::StbReader;

 private:
  void verify(Bytes file) const override {
    Chunk chunk{"", png_signature_bytes};
    while (chunk.type != "IEND") {
      chunk = checked_chunk(file, chunk.end);
    }
  }
};

}  // namespace

ReaderPointer open_png(ByteSource& source) {
  const auto header = source.read<png_header_bytes>(0);
  if (const Chunk first = checked_chunk(header, png_signature_bytes);
      first.type != "IHDR" || first.end != header.size()) {
    refuse_data("the file is damaged: it does not start with the IHDR chunk of a PNG");
  }
  const int depth = byte_at(header, 24);
  const int colour_type = byte_at(header, 25);
  const bool has_palette = (colour_type & 1) != 0;
  const bool has_colour = (colour_type & 2) != 0;
  const bool has_alpha =
      (colour_type & 4) != 0 || has_palette || (has_colour && has_clear_colour(source));
  if (!std::has_single_bit(static_cast<unsigned>(depth)) || depth > 16 ||
      (depth < 8 && colour_type != 0 && !has_palette)) {
    refuse_data("the file is damaged: no PNG has ", depth, " bits and colour type ", colour_type);
  }

  Raster raster;
  raster.format = MapFormat::png;
  raster.set_size(big_endian<std::uint32_t>(header, 16), big_endian<std::uint32_t>(header, 20));
  raster.pixel = PixelFormat::image(depth == 16 ? ValueType::u16 : ValueType::u8,
                                    (has_colour ? 3 : 1) + (has_alpha ? 1 : 0));
  if (depth < 8 && !has_palette) {
    raster.bits = depth;
    raster.highest_value = (1 << depth) - 1;
  }
  return std::make_unique<PngReader>(source, raster);
}

}  // namespace terrain::detail
