#include "picture/png_writer.hpp"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <new>

namespace terrain::cli {
namespace {

std::string big_endian(std::size_t value) {
  return {static_cast<char>(value >> 24U), static_cast<char>(value >> 16U),
          static_cast<char>(value >> 8U), static_cast<char>(value)};
}

std::string chunk(const char* type, std::string_view data) {
  const std::string checked = type + std::string(data);
  return big_endian(data.size()) + checked +
         big_endian(crc32_z(0, reinterpret_cast<const Bytef*>(checked.data()), checked.size()));
}

/// PNG's Paeth predictor. Trying its other filters on every row gains nothing on shaded ground.
int predicted(int left, int above, int corner) {
  const int from_left = std::abs(above - corner);
  const int from_above = std::abs(left - corner);
  const int from_corner = std::abs(left + above - 2 * corner);
  const int otherwise = from_above <= from_corner ? above : corner;
  return from_left <= std::min(from_above, from_corner) ? left : otherwise;
}

}  // namespace

PngWriter::PngWriter(int width, int height, Pixel pixel)
    : rows_left_(height),
      pixel_bytes_(static_cast<std::size_t>(pixel)),
      header_(big_endian(width) + big_endian(height) +
              std::string{8, pixel == Pixel::grey ? '\0' : '\6', 0, 0, 0}),
      above_(pixel_bytes_ * width),
      filtered_(above_.size() + 1),
      stream_(new z_stream(), [](z_stream* stream) {
        deflateEnd(stream);
        delete stream;
      }) {
  // A mask is all runs, which zlib finds several times faster if it looks for nothing else.
  constexpr int level = 4;
  if (deflateInit2(stream_.get(), level, Z_DEFLATED, MAX_WBITS, 8,
                   pixel == Pixel::grey ? Z_RLE : Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
}

void PngWriter::add_rows(std::span<const std::uint8_t> bytes) {
  constexpr std::uint8_t paeth_filter = 4;
  const std::size_t size = above_.size();
  const std::size_t back = pixel_bytes_;
  const std::uint8_t* const above = above_.data();
  std::uint8_t* const out = filtered_.data() + 1;
  for (; !bytes.empty(); bytes = bytes.subspan(size), --rows_left_) {
    const std::uint8_t* const row = bytes.data();
    filtered_[0] = paeth_filter;
    for (std::size_t at = 0; at < back; ++at) {
      out[at] = static_cast<std::uint8_t>(row[at] - above[at]);
    }
    for (std::size_t at = back; at < size; ++at) {
      out[at] = static_cast<std::uint8_t>(row[at] -
                                          predicted(row[at - back], above[at], above[at - back]));
    }
    std::copy_n(row, size, above_.begin());
    compress(filtered_, Z_NO_FLUSH);
  }
}

std::string PngWriter::finish() {
  compress({}, Z_FINISH);
  constexpr std::size_t longest_chunk = 1U << 30U;
  std::string file = "\x89PNG\r\n\x1A\n" + chunk("IHDR", header_);
  for (std::size_t start = 0; start < packed_.size(); start += longest_chunk) {
    file += chunk("IDAT", std::string_view(packed_).substr(start, longest_chunk));
  }
  return file + chunk("IEND", "");
}

void PngWriter::compress(std::span<std::uint8_t> bytes, int flush) {
  stream_->next_in = bytes.data();
  stream_->avail_in = static_cast<uInt>(bytes.size());
  std::array<Bytef, 4096> room;
  do {
    stream_->next_out = room.data();
    stream_->avail_out = static_cast<uInt>(room.size());
    deflate(stream_.get(), flush);
    packed_.append(room.begin(), room.end() - stream_->avail_out);
  } while (stream_->avail_out == 0);
}

std::string png_of(const Picture& picture) {
  std::vector<std::uint8_t> pixels(4 * picture.values().size());
  std::uint8_t* out = pixels.data();
  for (const Colour& colour : picture.values()) {
    for (const float channel : {colour.red, colour.green, colour.blue, colour.alpha}) {
      *out++ = static_cast<std::uint8_t>(std::clamp(channel + 0.5F, 0.0F, 255.0F));
    }
  }
  PngWriter png(picture.width(), picture.height(), PngWriter::Pixel::rgba);
  png.add_rows(pixels);
  return png.finish();
}

}  // namespace terrain::cli
