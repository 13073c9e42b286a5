#include "table/decimal_mark.hpp"

#include <algorithm>

#include "table/number_reading.hpp"
#include "table/record.hpp"

namespace terrain::cli {

std::optional<char> find_decimal_mark(std::string_view records, const Heading& heading) {
  bool any_number = false;
  char mark_of_other_columns = '\0';
  Record record;
  for (; !records.empty(); records.remove_prefix(record.size)) {
    record.split(records, heading.separator);
    for (std::size_t column = 0; column < record.fields.size() && !is_comment(records); ++column) {
      const std::string_view field = record.fields[column];
      if (!number_in(field)) {
        continue;
      }
      const char certain_mark = may_group_thousands(field) ? '\0' : mark_in(field);
      if (std::count(heading.positions.begin(), heading.positions.end(), column) == 0) {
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
