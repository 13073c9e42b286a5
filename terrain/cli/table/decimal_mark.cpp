#include "table/decimal_mark.hpp"

#include <algorithm>
#include <cmath>

#include "table/coordinate_reading.hpp"
#include "table/number_reading.hpp"
#include "table/record.hpp"

namespace terrain::cli {
namespace {

bool is_number(std::string_view field, bool in_degrees) {
  const std::optional<Coordinate> number = coordinate_in(field, in_degrees);
  return number && !std::isnan(number->value);
}

/// 0 if it has none, or one that may group thousands.
char certain_mark_in(std::string_view number, bool in_degrees) {
  return !in_degrees && may_group_thousands(number) ? '\0' : mark_in(number);
}

}  // namespace

std::optional<char> find_decimal_mark(std::string_view records, const InputSchema& schema,
                                      const Heading& heading) {
  bool any_number = false;
  char mark_of_other_columns = '\0';
  Record record;
  for (; !records.empty(); records.remove_prefix(record.size)) {
    record.split(records, heading.separator);
    for (std::size_t column = 0; column < record.fields.size() && !is_comment(records); ++column) {
      const std::string_view field = record.fields[column];
      const auto input = static_cast<std::size_t>(std::ranges::find(heading.positions, column) -
                                                  heading.positions.begin());
      const bool is_input = input < heading.positions.size();
      const bool in_degrees = is_input && heading.holds_degrees(schema, input);
      if (!is_number(field, in_degrees)) {
        continue;
      }
      const char certain_mark = certain_mark_in(field, in_degrees);
      if (!is_input) {
        mark_of_other_columns = certain_mark != '\0' ? certain_mark : mark_of_other_columns;
        continue;
      }
      if (certain_mark != '\0') {
        return certain_mark;
      }
      any_number = true;
    }
  }
  if (!any_number) {
    return std::nullopt;
  }
  if (heading.separator == ';' && mark_of_other_columns != '\0') {
    return mark_of_other_columns;
  }
  // Spreadsheets use semicolons because the comma is their decimal mark.
  return heading.separator == ';' ? ',' : '.';
}

}  // namespace terrain::cli
