#include "table/number_reading.hpp"

#include <fast_float/fast_float.h>

namespace terrain::cli {

const char* read_number(const char* first, const char* last, char decimal_mark, double& value) {
  const fast_float::parse_options options(fast_float::chars_format::general, decimal_mark);
  return fast_float::from_chars_advanced(first, last, value, options).ptr;
}

std::optional<double> number_in(std::string_view field) {
  if (field.starts_with('+') && !field.starts_with("+-")) {
    field.remove_prefix(1);
  }
  const char* const end = field.data() + field.size();
  const char mark = mark_in(field) == ',' ? ',' : '.';
  double value = 0;
  if (field.empty() || read_number(field.data(), end, mark, value) != end) {
    return std::nullopt;
  }
  return value;
}

char mark_in(std::string_view number) {
  const std::size_t at = number.find_first_of(".,");
  return at == std::string_view::npos ? '\0' : number[at];
}

bool may_group_thousands(std::string_view number) {
  if (number.starts_with('+') || number.starts_with('-')) {
    number.remove_prefix(1);
  }
  const std::size_t mark = number.find_first_of(".,");
  return mark >= 1 && mark <= 3 && number.size() == mark + 4 && number.front() != '0' &&
         number.find_first_of("eE") == std::string_view::npos;
}

}  // namespace terrain::cli
