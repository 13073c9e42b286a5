#include "table/heading.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "failure.hpp"
#include "table/column_label.hpp"
#include "table/coordinate_reading.hpp"
#include "table/number_reading.hpp"
#include "table/record.hpp"

namespace terrain::cli {
namespace {

/// Each of these occurs inside the fields of tables that use an earlier one.
constexpr std::array<char, 4> separators = {'\t', ';', ',', blanks};

constexpr std::size_t max_title_lines = 100;

bool is_empty_row(std::string_view line) {
  return line.find_first_not_of(" \t;,\"") == std::string_view::npos;
}

struct Header {
  HeaderMatch match;
  char separator;
  Record record;
};

/// Lines are known by their offsets in `lines_`.
class HeadingSearch {
 public:
  HeadingSearch(std::string_view lines, const ColumnNames& names, const std::string& table_name)
      : lines_(lines), names_(names), table_name_(table_name), positions_(names.by_position()) {}

  std::optional<Heading> run(bool final) {
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    start_ = lines_.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
    std::optional<std::size_t> comment;
    for (std::size_t at = start_; at < lines_.size(); at = after(at)) {
      if (is_empty_row(line(at))) {
        continue;
      }
      if (is_comment(line(at))) {
        comment = at;
        continue;
      }
      if (auto heading = settled_by(at, std::exchange(comment, std::nullopt))) {
        return heading;
      }
      if (!final && !record(at, ',').complete) {
        return std::nullopt;
      }
      titles_.push_back(at);
      if (titles_.size() > max_title_lines) {
        return without_any_row();
      }
    }
    return final ? std::optional(without_any_row()) : std::nullopt;
  }

 private:
  std::string_view line(std::size_t at) const { return first_line(lines_.substr(at)); }
  std::size_t after(std::size_t at) const { return at + first_line_size(lines_.substr(at)); }

  Record record(std::size_t at, char separator) const {
    Record result;
    result.split(lines_.substr(at), separator);
    return result;
  }

  [[noreturn]] void refuse(std::size_t at, const std::string& cause) const {
    const std::size_t number = count_lines(lines_.substr(0, at).substr(start_)) + 1;
    throw Failure(table_name_ + ":" + std::to_string(number) + ": " + cause + ": " +
                  excerpt(line(at)) + "; choose the columns by name or number with --columns");
  }

  [[noreturn]] void refuse_as_header(std::size_t at, char separator) const {
    refuse(at, names_.not_found(record(at, separator).fields));
  }

  /// The heading, if this line is the header or the first row.
  std::optional<Heading> settled_by(std::size_t at, std::optional<std::size_t> comment) const {
    if (const auto header = header_at(at); header && !is_sentence(at, *header)) {
      return with_header(at, at + header->record.size, *header);
    }
    if (auto heading = comment ? with_comment_as_header(*comment, at) : std::nullopt) {
      return heading;
    }
    if (const auto separator = separator_of_row(at, positions_)) {
      return without_known_names(at, *separator, true);
    }
    return std::nullopt;
  }

  std::optional<Header> header_at(std::size_t at) const {
    for (const char separator : separators) {
      const Record split = record(at, separator);
      if (auto match = split.complete ? names_.match(split.fields) : std::nullopt) {
        return Header{std::move(*match), separator, split};
      }
    }
    return std::nullopt;
  }

  /// A title such as "Wells by x and y" gives itself away by the real header below it.
  bool is_sentence(std::size_t at, const Header& header) const {
    do {
      at = after(at);
    } while (at < lines_.size() && (is_empty_row(line(at)) || is_comment(line(at))));
    return header.separator == blanks && header_at(at);
  }

  /// The separator under which this line has numbers, or gaps, in all the positions.
  std::optional<char> separator_of_row(std::size_t at, const Positions& positions,
                                       bool in_degrees = false) const {
    for (const char separator : separators) {
      const Record row = record(at, separator);
      const auto fits = [&](std::optional<std::size_t> column) {
        return !column ||
               (*column < row.fields.size() && coordinate_in(row.fields[*column], in_degrees));
      };
      if (row.complete && std::all_of(positions.begin(), positions.end(), fits) &&
          has_number(row, &positions)) {
        return separator;
      }
    }
    return std::nullopt;
  }

  /// In one of the positions, or anywhere if they are null. A word such as NA stands for one.
  static bool has_number(const Record& row, const Positions* positions) {
    for (std::size_t column = 0; column < row.fields.size(); ++column) {
      const bool counts = positions == nullptr || std::find(positions->begin(), positions->end(),
                                                            column) != positions->end();
      if (counts && !row.fields[column].empty() && coordinate_in(row.fields[column])) {
        return true;
      }
    }
    return false;
  }

  Heading with_header(std::size_t at, std::size_t end, const Header& header) const {
    if (!header.match.ambiguity.empty()) {
      refuse(at, header.match.ambiguity);
    }
    Heading heading{std::string(lines_.substr(0, end)), header.separator};
    for (const std::string_view name : header.record.fields) {
      heading.header.push_back(plain_name(name));
      if (!heading.height_unit && names_height(name)) {
        heading.height_unit = length_unit_in(name);
      }
    }
    heading.positions = header.match.positions;
    heading.in_degrees = is_in_degrees(header);
    for (std::size_t input = 0; input < heading.positions.size(); ++input) {
      const std::string_view name = field_at(header.record, heading.positions[input]);
      heading.units.push_back(length_unit_in(name));
      if (heading.holds_degrees(names_.schema(), input) && counts_west_or_south(name)) {
        heading.reversed.push_back(input);
      }
    }
    return heading;
  }

  static std::string_view field_at(const Record& row, std::optional<std::size_t> column) {
    return column && *column < row.fields.size() ? row.fields[*column] : "";
  }

  std::string_view field_of(std::string_view input, const Record& row,
                            const Positions& positions) const {
    const std::optional<std::size_t> index = names_.schema().find(input);
    return field_at(row, index ? positions[*index] : std::nullopt);
  }

  bool is_in_degrees(const Header& header) const {
    return names_degrees(field_of("x", header.record, header.match.positions),
                         field_of(names_.schema().north(), header.record, header.match.positions));
  }

  /// The first row has to say what a header would have.
  Heading without_header(std::size_t end, std::size_t row, char separator) const {
    Heading heading{std::string(lines_.substr(0, end)), separator, {}, positions_};
    const InputSchema& schema = names_.schema();
    const Record first = record(row, separator);
    const auto east = coordinate_in(field_of("x", first, positions_)).value_or(Coordinate());
    const auto north =
        coordinate_in(field_of(schema.north(), first, positions_)).value_or(Coordinate());
    heading.in_degrees = east.is_angle && north.is_angle;
    if (names_.chosen_by_number()) {
      return heading;
    }
    if (east.bearing == Bearing::north_south && north.bearing == Bearing::east_west) {
      std::swap(heading.positions[0], heading.positions[schema.find(schema.north()).value_or(0)]);
    }
    if (number_in(field_at(first, schema.required()))) {
      if (schema.find("tx")) {
        refuse(row, "a row of over four numbers may be two points with their heights (--columns " +
                        std::string(schema.y_up ? "1,3,4,6,2,5" : "1,2,4,5,3,6") +
                        "), or two without and more (--columns 1,2,3,4)");
      }
      if (schema.y_up && schema.find("z") == 1 && !heading.in_degrees) {
        refuse(row,
               "with y up, a row of three numbers may be x,y,z (--columns 1,3), or x,z and another "
               "(--columns 1,2)");
      }
      if (schema.takes_next_column) {
        heading.positions[schema.required()] = schema.required();
      }
    }
    return heading;
  }

  /// NumPy and GMT write their headers as "# lat lon".
  std::optional<Heading> with_comment_as_header(std::size_t comment, std::size_t row) const {
    auto header = header_at(lines_.find('#', comment) + 1);
    const auto separator =
        header ? separator_of_row(row, header->match.positions, is_in_degrees(*header))
               : std::nullopt;
    if (!header || !separator || header->record.text != first_line(header->record.text)) {
      return std::nullopt;
    }
    const std::size_t count = header->record.fields.size();
    const bool may_be_prose = header->separator != *separator && count > names_.required();
    if (may_be_prose || record(row, *separator).fields.size() != count) {
      return std::nullopt;
    }
    header->separator = *separator;
    return with_header(comment, after(comment), *header);
  }

  /// Nothing has looked like a header or a sound row. If anything looks like a malformed row, it
  /// is left for the row parser, which says what is wrong with it.
  Heading without_any_row() const {
    if (titles_.empty()) {
      return {std::string(lines_), ',', {}, positions_};
    }
    const auto splits = [&](char separator) {
      return record(titles_.back(), separator).fields.size() > 1;
    };
    const char separator = *std::find_if(separators.begin(), separators.end() - 1, splits);
    return without_known_names(after(titles_.back()), separator, false);
  }

  Heading without_known_names(std::size_t row, char separator, bool row_is_sound) const {
    auto title = titles_.rbegin();
    for (; title != titles_.rend(); ++title) {
      if (!has_number(record(*title, separator), row_is_sound ? &positions_ : nullptr)) {
        break;
      }
      row = *title;
    }
    const bool has_title = title != titles_.rend();
    if (names_.chosen_by_name() || (has_title && !names_.chosen_by_number())) {
      refuse_as_header(has_title ? *title : row, separator);
    }
    if (!has_title) {
      return without_header(start_, row, separator);
    }
    const Record names = record(*title, separator);
    const bool is_header = names.complete && *title + names.size <= row &&
                           std::all_of(positions_.begin(), positions_.end(), [&](auto column) {
                             return column.value_or(0) < names.fields.size();
                           });
    if (is_header) {
      return with_header(*title, *title + names.size, {{positions_}, separator, names});
    }
    if (!row_is_sound) {
      refuse_as_header(*title, separator);
    }
    return without_header(after(*title), row, separator);
  }

  std::string_view lines_;
  const ColumnNames& names_;
  const std::string& table_name_;
  Positions positions_;              ///< As if there were no header.
  std::size_t start_ = 0;            ///< Past the byte order mark.
  std::vector<std::size_t> titles_;  ///< The lines so far that are neither header nor row.
};

}  // namespace

std::optional<Heading> find_heading(std::string_view lines, bool final, const ColumnNames& names,
                                    const std::string& table_name) {
  try {
    return HeadingSearch(lines, names, table_name).run(final);
  } catch (const Failure&) {
    if (lines.substr(0, 256).find('\0') == std::string_view::npos) {
      throw;
    }
    throw Failure(table_name + ": the table is not text; for binary numbers give --input-format");
  }
}

}  // namespace terrain::cli
