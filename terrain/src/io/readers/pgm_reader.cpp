// Netpbm's PGM and PPM: "P2" or "P5" (with colour, "P3" or "P6"), the width, the height and the
// highest value. Then come numbers as text, or one blank and big-endian binary.
#include <algorithm>

#include "io/readers/packed_rows.hpp"
#include "io/readers/text_scanner.hpp"
#include "io/sample_writer.hpp"

namespace terrain::detail {
namespace {

std::int64_t take_count(TextScanner& scanner, std::string_view meaning) {
  const std::optional<std::int64_t> count = as_count(parse_number(scanner.peek()));
  if (!count) {
    scanner.refuse_word(meaning);
  }
  scanner.take();
  return *count;
}

class TextPgmReader final : public RasterReader {
 public:
  TextPgmReader(ByteSource& source, Raster header, TextScanner body)
      : source_(source), body_(std::move(body)) {
    raster = std::move(header);
    raster.pixel.type = ValueType::u16;
  }

  void decode(SampleWriter& writer) override {
    source_.require(body_.offset() + 2 * raster.sample_count() * raster.pixel.channels);
    const int highest = raster.highest_value.value_or(0);
    TextScanner scanner = body_;
    std::vector<std::uint16_t> values(static_cast<std::size_t>(raster.columns) *
                                      raster.pixel.channels);
    for (std::int32_t row = 0; row < raster.rows; ++row) {
      if (scanner.take_numbers(values) < values.size()) {
        scanner.refuse_word("a whole number from 0 to " + std::to_string(highest) + " in row " +
                            std::to_string(row + 1) + " of " + std::to_string(raster.rows));
      }
      if (const int value = std::ranges::max(values); value > highest) {
        refuse_data("row ", row + 1, " holds the value ", value,
                    ", and the header says that the highest is ", highest);
      }
      writer.write_row(row, values.data());
    }
    if (!scanner.peek().empty()) {
      scanner.refuse_word("no more values than the header's width and height allow");
    }
  }

 private:
  ByteSource& source_;
  TextScanner body_;
};

}  // namespace

bool looks_like_pgm(std::string_view head) {
  const std::string_view magic = from_first_word(head).substr(0, 2);
  return magic == "P2" || magic == "P3" || magic == "P5" || magic == "P6";
}

ReaderPointer open_pgm(ByteSource& source) {
  TextScanner scanner(source);
  if (scanner.peek().size() != 2) {
    scanner.refuse_word("P2, P3, P5 or P6");
  }
  const char kind = scanner.take()[1];
  const std::int64_t width = take_count(scanner, "the width");
  const std::int64_t height = take_count(scanner, "the height");
  const std::int64_t highest = take_count(scanner, "the highest value");
  if (highest < 1 || highest > 65535) {
    refuse_data("the header's highest value is ", highest, "; it must be from 1 to 65535");
  }

  Raster raster;
  raster.format = MapFormat::pgm;
  raster.set_size(width, height);
  raster.pixel = PixelFormat::image(highest > 255 ? ValueType::u16 : ValueType::u8,
                                    kind == '3' || kind == '6' ? 3 : 1);
  raster.bits = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(highest)));
  raster.highest_value = static_cast<int>(highest);
  if (kind == '2' || kind == '3') {
    return std::make_unique<TextPgmReader>(source, raster, std::move(scanner));
  }

  // The format allows one blank here. Windows makes it two, which the file's length gives away.
  const std::uint64_t body_bytes = raster.pixel.row_bytes(width) * raster.rows;
  const auto blanks = source.read<2>(scanner.offset());
  const bool is_crlf = byte_at(blanks, 0) == '\r' && byte_at(blanks, 1) == '\n' &&
                       source.size() > scanner.offset() + 1 + body_bytes;
  const std::uint64_t offset = scanner.offset() + (is_crlf ? 2 : 1);
  // A body that is too long is refused too: a line end after it is the most that writers add.
  if (byte_at(blanks, 0) == '#' || source.size() > offset + body_bytes + 2) {
    refuse_data("the file is damaged, or holds several images: ", width, "x", height,
                " pixels take ", body_bytes, " bytes, and it has ", source.size() - offset);
  }
  return open_packed_rows(source, raster, {.offset = offset, .order = std::endian::big});
}

}  // namespace terrain::detail
