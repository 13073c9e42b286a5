#include "table/row_parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <utility>

#include "table/coordinate_reading.hpp"
#include "table/number_reading.hpp"

namespace terrain::cli {
namespace {

constexpr double empty_field = std::numeric_limits<double>::quiet_NaN();

template <class Value>
void unpack_rows(const char* bytes, Columns& rows, std::size_t inputs) {
  for (std::size_t input = 0; input < inputs; ++input) {
    const std::span<double> column = rows[input];
    for (std::size_t row = 0; row < column.size(); ++row) {
      Value value;
      std::memcpy(&value, bytes + (row * inputs + input) * sizeof value, sizeof value);
      column[row] = value;
    }
  }
}

/// Within a line, which a block always ends.
template <bool Blanks>
const char* past_padding(const char* at) {
  while (*at == ' ' || (Blanks && *at == '\t')) {
    ++at;
  }
  return at;
}

/// Stops early at a quote, and at a "#" that may start a comment.
const char* past_plain_text(const char* at, char separator) {
  while (*at != separator && *at != '"' && *at != '#' && static_cast<unsigned char>(*at) >= ' ') {
    ++at;
  }
  return at;
}

const char* past_text_in_quotes(const char* at) {
  while (*at != '"' && !is_line_end(*at)) {
    ++at;
  }
  return at;
}

/// Nearly every row is plain: it is one line, its quotes hold no other quotes, and its numbers have
/// the table's own decimal mark. Such a row is parsed in one pass.
struct PlainRow {
  std::span<double* const> targets;
  char separator;
  char decimal_mark;
  char unquoted_mark = decimal_mark == separator ? '.' : decimal_mark;

  /// Returns `opening` unless the field is plain.
  const char* past_quoted(const char* opening, const char* end, double* number) const {
    const char* const first = opening + 1;
    const char* const closing = number == nullptr
                                    ? past_text_in_quotes(first)
                                    : read_number_in_line(first, end, decimal_mark, *number);
    return *closing == '"' && (closing != first || number == nullptr) ? closing + 1 : opening;
  }

  /// Returns the line's end and its number of fields, which is 0 unless it is plain.
  template <bool Blanks>
  std::pair<const char*, std::size_t> parse(const char* at, const char* end,
                                            std::size_t row) const {
    at = past_padding<Blanks>(at);
    for (std::size_t column = 0;; ++column) {
      double* const target = column < targets.size() ? targets[column] : nullptr;
      const char* field_end = nullptr;
      if (*at == '"') [[unlikely]] {
        field_end = past_quoted(at, end, target == nullptr ? nullptr : target + row);
      } else if (target == nullptr) {
        field_end = past_plain_text(at, separator);
      } else {
        field_end = read_number_in_line(at, end, unquoted_mark, target[row]);
      }
      if (field_end == at && (Blanks || target != nullptr)) {
        return {at, 0};
      }
      at = past_padding<Blanks>(field_end);
      if (is_line_end(*at)) {
        return {at, column + 1};
      }
      if (Blanks ? at == field_end : *at != separator) {
        return {at, 0};
      }
      at = Blanks ? at : past_padding<Blanks>(at + 1);
    }
  }
};

}  // namespace

RowParser::RowParser(const TableReader& table) : table_(table) {
  for (const auto column : table.heading().positions) {
    targets_.resize(std::max(targets_.size(), column.value_or(0) + 1));
  }
}

void RowParser::parse(Block& block) {
  block.lines = 0;
  block.error.clear();
  if (table_.format() == TableFormat::text) {
    parse_text(block);
  } else {
    parse_binary(block);
  }
  const InputSchema& schema = table_.schema();
  for (std::size_t input = schema.required(); input < schema.names.size(); ++input) {
    if (!table_.has_input(input)) {
      std::fill_n(block.rows[input].begin(), block.rows.rows(), empty_field);
    }
  }
}

void RowParser::parse_binary(Block& block) const {
  const std::size_t inputs = table_.schema().required();
  const std::size_t row_bytes = inputs * value_bytes(table_.format());
  block.lines = block.input.size() / row_bytes;
  block.rows.reshape(table_.schema().names.size(), block.lines);
  const auto unpack =
      table_.format() == TableFormat::f32 ? unpack_rows<float> : unpack_rows<double>;
  unpack(block.input.view().data(), block.rows, inputs);
  if (const std::size_t rest = block.input.size() % row_bytes; rest > 0) {
    block.error = "the last row has only " + std::to_string(rest) + " of its " +
                  std::to_string(row_bytes) + " bytes; check --input-format";
  }
}

bool RowParser::aim_at(Columns& rows) {
  const Positions& positions = table_.heading().positions;
  bool apart = true;
  for (std::size_t input = 0; input < positions.size(); ++input) {
    if (const auto column = positions[input]) {
      targets_[*column] = rows[input].data();
      apart = apart && std::count(positions.begin(), positions.end(), column) == 1;
    }
  }
  return apart;
}

void RowParser::parse_text(Block& block) {
  const std::string_view text = block.input.view();
  const char separator = table_.heading().separator;
  // A row has a byte after each field.
  const std::size_t most_rows = text.size() / targets_.size() + 1;
  block.rows.reshape(table_.schema().names.size(), most_rows);
  block.row_ends.resize(std::max(block.row_ends.size(), most_rows));
  const bool may_be_plain = aim_at(block.rows) && table_.heading().reversed.empty();

  std::size_t row = 0;
  for (std::size_t at = 0; at < text.size(); at += record_.size) {
    if (may_be_plain) {
      const char* const stop = separator == blanks ? parse_plain_rows<true>(&text[at], block, row)
                                                   : parse_plain_rows<false>(&text[at], block, row);
      at = static_cast<std::size_t>(stop - text.data());
    }
    record_.split(text.substr(at), separator);
    const std::string fault = parse_record(block, row);
    if (fault.empty()) {
      block.row_ends[row++].offset = static_cast<std::uint32_t>(at + record_.text.size());
    } else if (record_.text.size() > max_record_bytes ||
               !(without_blanks(record_.text).empty() || is_comment(record_.text))) {
      block.error = fault + ": " + excerpt(first_line(record_.text));
      block.input.keep_first(at);
      break;
    }
    block.lines += count_lines(text.substr(at, record_.size));
  }
  block.rows.keep_first(row);
}

// Returns the start of the first row that is not plain.
template <bool Blanks>
const char* RowParser::parse_plain_rows(const char* at, Block& block, std::size_t& rows) const {
  const char* const begin = block.input.view().data();
  const char* const end = begin + block.input.size();
  const PlainRow shape{targets_, table_.heading().separator, block.decimal_mark};
  const std::size_t header_fields = table_.heading().header.size();
  const std::size_t fewest_fields = std::max(header_fields, targets_.size());
  const std::size_t most_fields = header_fields > 0 ? header_fields : max_record_bytes;
  RowEnd* const row_ends = block.row_ends.data();

  std::size_t row = rows;
  while (at != end) {
    const auto [cursor, fields] = shape.parse<Blanks>(at, end, row);
    if (fields < fewest_fields || fields > most_fields ||
        static_cast<std::size_t>(cursor - at) > max_record_bytes) {
      break;
    }
    row_ends[row++] = {static_cast<std::uint32_t>(cursor - begin), 1};
    at = cursor + (cursor[0] == '\r' && cursor + 1 != end && cursor[1] == '\n' ? 2 : 1);
  }
  block.lines += row - rows;
  rows = row;
  return at;
}

std::string RowParser::parse_record(Block& block, std::size_t row) const {
  if (!record_.complete || record_.stray_quote) {
    return "a quote is opened and not closed";
  }
  if (record_.text.size() > max_record_bytes) {
    return "the line is longer than the limit of 1 MiB";
  }
  // Other lines that start with "#" are rows if they can be, such as "#3 well,10,20".
  if (without_blanks(record_.text).starts_with("# ")) {
    return "the line is a comment";
  }
  if (std::string fault = field_count_fault(); !fault.empty()) {
    return fault;
  }
  const Heading& heading = table_.heading();
  for (std::size_t input = 0; input < heading.positions.size(); ++input) {
    const auto column = heading.positions[input];
    const std::string_view field = column ? record_.fields[*column] : "";
    if (std::string fault = parse_field(field, input, block.decimal_mark, block.rows[input][row]);
        !fault.empty()) {
      return table_.schema().names[input] + " is " + excerpt(field) + fault;
    }
  }
  const std::size_t fields = record_.fields.size();
  const std::size_t lined_up = heading.header.empty() ? fields : heading.header.size();
  block.row_ends[row].separators = static_cast<std::uint32_t>(lined_up + 1 - fields);
  return {};
}

std::string RowParser::parse_field(std::string_view field, std::size_t input, char decimal_mark,
                                   double& value) const {
  const InputSchema& schema = table_.schema();
  const Heading& heading = table_.heading();
  const bool is_east = schema.names[input] == "x";
  const bool is_horizontal = is_east || schema.names[input] == schema.north();
  const bool in_degrees = heading.holds_degrees(schema, input);
  const std::optional<Coordinate> number = coordinate_in(field, in_degrees);
  if (!number || (!is_horizontal && (number->is_angle || number->bearing != Bearing::none))) {
    return std::string(in_degrees ? ", which is not an angle such as 46°30'15\"N or -46"
                                  : ", which is not a plain number such as -1234") +
           decimal_mark + "5" +
           (heading.header.empty() ? " (--columns chooses other columns)" : "");
  }
  if (number->bearing == (is_east ? Bearing::north_south : Bearing::east_west)) {
    return ", so latitude and longitude are swapped (--columns takes the longitude first)";
  }
  if (!in_degrees && mark_in(field) != decimal_mark && may_group_thousands(field)) {
    return fmt::format(
        ", where \"{}\" may mark decimals or thousands (if decimals, give --decimal-mark {})",
        mark_in(field), mark_in(field) == ',' ? "comma" : "point");
  }
  const bool is_reversed =
      number->bearing == Bearing::none && std::ranges::count(heading.reversed, input) > 0;
  if (is_reversed && number->value < 0) {
    return ", which is negative in a column marked as west or south (if the sign already says "
           "that, take the mark out of the header)";
  }
  value = is_reversed ? -number->value : number->value;
  return {};
}

// A row may leave out its last fields, or end in a spare separator. Between blanks, though, a
// missing field cannot be told from the others.
std::string RowParser::field_count_fault() const {
  const std::size_t fields = record_.fields.size();
  const std::size_t named = table_.heading().header.size();
  const auto has = [&] {
    return "the row has " + std::to_string(fields) + (fields == 1 ? " field" : " fields");
  };
  if (fields < targets_.size()) {
    return has() + ", and needs " + std::to_string(targets_.size());
  }
  if (named == 0 || fields == named) {
    return {};
  }
  const bool lines_up = fields < named ? named - fields < RowEnd::most_separators
                                       : fields == named + 1 && record_.fields.back().empty();
  if (lines_up && table_.heading().separator != blanks && !is_comment(record_.text)) {
    return {};
  }
  return has() + " and the header " + std::to_string(named) +
         (fields > named ? " (a field that holds the separator needs quotes)" : "");
}

}  // namespace terrain::cli
