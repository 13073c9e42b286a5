// ESRI ASCII grids: pairs of a keyword and a number, in any order and case, and then the heights
// row by row from the north.
#include <algorithm>

#include "grid/sample_coding.hpp"
#include "io/readers/readers.hpp"
#include "io/readers/text_scanner.hpp"
#include "io/sample_writer.hpp"

namespace terrain::detail {
namespace {

constexpr auto esri_keywords =
    std::to_array<std::string_view>({"ncols", "nrows", "xllcorner", "yllcorner", "xllcenter",
                                     "yllcenter", "cellsize", "dx", "dy", "nodata_value"});

std::optional<double> parse_height(std::string_view word) {
  return means_missing(word) ? no_height : parse_number(word);
}

class EsriHeader {
 public:
  explicit EsriHeader(TextScanner& scanner) {
    for (;;) {
      const std::string keyword = lower_case(scanner.peek());
      const std::size_t index = index_of(keyword);
      if (index == values_.size()) {
        return;
      }
      if (values_[index]) {
        refuse_data("line ", scanner.line(), ": the header has ", keyword, " twice");
      }
      scanner.take();
      const std::int64_t line = scanner.line();
      values_[index] =
          keyword == "nodata_value" ? parse_height(scanner.peek()) : parse_number(scanner.peek());
      if (!values_[index] || scanner.line() != line) {
        scanner.refuse_word("the number for " + keyword);
      }
      scanner.take();
    }
  }

  std::optional<double> find(std::string_view keyword) const { return values_[index_of(keyword)]; }

  /// The value of whichever of two keywords is there.
  double either(std::string_view usual, std::string_view other) const {
    const std::optional<double> value = find(usual) ? find(usual) : find(other);
    if (!value) {
      refuse_data("the header is truncated or incomplete: it has no ", usual);
    }
    if (usual != other && find(usual) && find(other)) {
      refuse_data("the header has both ", usual, " and ", other, "; keep one");
    }
    return *value;
  }

  std::int64_t count(std::string_view keyword) const {
    const double value = either(keyword, keyword);
    const std::optional<std::int64_t> count = as_count(value);
    if (!count) {
      refuse_data("the header's ", keyword, " is ", value, "; it must be a whole number from 2 up");
    }
    return *count;
  }

 private:
  static std::size_t index_of(std::string_view keyword) {
    return std::ranges::find(esri_keywords, keyword) - esri_keywords.begin();
  }

  std::array<std::optional<double>, esri_keywords.size()> values_;
};

FilePlace esri_georeference(const EsriHeader& header) {
  FilePlace place;
  place.spacing_x = header.either("cellsize", "dx");
  place.spacing_y = header.either("cellsize", "dy");
  place.west = header.either("xllcorner", "xllcenter") +
               (header.find("xllcorner") ? place.spacing_x / 2 : 0);
  place.south = header.either("yllcorner", "yllcenter") +
                (header.find("yllcorner") ? place.spacing_y / 2 : 0);
  place.pixel_is_area = true;  // Either keyword only says which point of a cell is given.
  return place;
}

class EsriAsciiReader final : public RasterReader {
 public:
  explicit EsriAsciiReader(ByteSource& source) : source_(source), body_(source) {
    const EsriHeader header(body_);
    if (!body_.peek().empty() && !parse_height(body_.peek())) {
      body_.refuse_word("a keyword of the header, or the first height");
    }
    raster.format = MapFormat::asc;
    raster.set_size(header.count("ncols"), header.count("nrows"));
    raster.pixel.type = ValueType::f32;
    raster.georeference = esri_georeference(header);
    raster.reads_rows_alone = true;
    raster.nodata = header.find("nodata_value").value_or(-9999);  // The format's default.
  }

  void decode(SampleWriter& writer) override {
    if (row_starts_.empty()) {
      return read_all(writer);
    }
    body_.go_to(row_starts_[writer.first_row()]);
    std::vector<float> heights(raster.columns);
    for (std::int32_t row = writer.first_row(); row < writer.end_row(); ++row) {
      take_row(body_, row, heights);
      writer.write_row(row, heights.data());
    }
  }

 private:
  void take_row(TextScanner& scanner, std::int32_t row, std::span<float> heights) const {
    while (!(heights = heights.subspan(scanner.take_numbers(heights))).empty()) {
      if (!means_missing(scanner.peek())) {
        scanner.refuse_word("a height in row " + std::to_string(row + 1) + " of " +
                            std::to_string(raster.rows));
      }
      scanner.take();
      heights.front() = no_height;
      heights = heights.subspan(1);
    }
  }

  /// No row's place is certain until all have been counted, so the first read takes them all, and
  /// notes where they start.
  void read_all(SampleWriter& writer) {
    source_.require(body_.offset() + 2 * raster.sample_count() - 1);
    TextScanner scanner = body_;
    std::vector<float> heights(raster.columns);
    // Line breaks are free in this format. But where they follow the rows, one out of step means
    // a value lost or added, which would shift all that follow.
    const std::int64_t first_line_values = count_first_line();
    const bool line_per_row = first_line_values == raster.columns;
    if (!line_per_row && first_line_values == raster.rows && lines_are_alike(first_line_values)) {
      refuse_data("the header says ", raster.columns, " columns and ", raster.rows,
                  " rows, and the lines have ", raster.rows, " values; are the two swapped?");
    }

    std::vector<TextScanner::Mark> starts;
    for (std::int32_t row = 0; row < raster.rows; ++row) {
      scanner.peek();
      const std::int64_t line = scanner.line();
      starts.push_back(scanner.mark());
      take_row(scanner, row, heights);
      const bool spills = scanner.line() != line;
      const bool has_more = !scanner.peek().empty() && scanner.line() == line;
      if (line_per_row && (spills || has_more)) {
        refuse_data("line ", line, " has ", spills ? "fewer" : "more", " than the ", raster.columns,
                    " values of a row");
      }
      writer.write_row(row, heights.data());
    }
    if (!scanner.peek().empty()) {
      scanner.refuse_word("no more heights than ncols and nrows allow");
    }
    row_starts_ = std::move(starts);
  }

  static std::int64_t take_line(TextScanner& scanner) {
    std::int64_t words = 0;
    scanner.peek();
    for (const std::int64_t line = scanner.line();
         !scanner.peek().empty() && scanner.line() == line; ++words) {
      scanner.take();
    }
    return words;
  }

  std::int64_t count_first_line() const {
    TextScanner scanner = body_;
    return take_line(scanner);
  }

  bool lines_are_alike(std::int64_t values) const {
    TextScanner scanner = body_;
    std::int32_t lines = 0;
    while (take_line(scanner) == values) {
      ++lines;
    }
    return lines == raster.columns;
  }

  ByteSource& source_;
  TextScanner body_;  ///< At the first height, until `row_starts_` is filled.
  std::vector<TextScanner::Mark> row_starts_;
};

}  // namespace

bool looks_like_esri_ascii(std::string_view head) {
  const std::string text = lower_case(from_first_word(head));
  return std::ranges::any_of(esri_keywords,
                             [&](std::string_view keyword) { return text.starts_with(keyword); });
}

ReaderPointer open_esri_ascii(ByteSource& source) {
  return std::make_unique<EsriAsciiReader>(source);
}

}  // namespace terrain::detail
