#include "table/number_reading.hpp"

#include <fast_float/fast_float.h>

namespace terrain::cli {

const char* read_number(const char* first, const char* last, char decimal_mark, double& value) {
  const fast_float::parse_options options(fast_float::chars_format::general, decimal_mark);
  return fast_float::from_chars_advanced(first, last, value, options).ptr;
}

bool take_sign(std::string_view& number) {
  for (const std::string_view sign : {"+", "-", "\xe2\x88\x92", "\xe2\x80\x93"}) {
    if (number.starts_with(sign)) {
      number.remove_prefix(sign.size());
      return sign != "+";
    }
  }
  return false;
}

std::optional<double> number_in(std::string_view field) {
  const bool is_negative = take_sign(field);
  const char* const end = field.data() + field.size();
  const char mark = mark_in(field) == ',' ? ',' : '.';
  double value = 0;
  if (field.empty() || field.front() == '-' || read_number(field.data(), end, mark, value) != end) {
    return std::nullopt;
  }
  return is_negative ? -value : value;
}

char mark_in(std::string_view number) {
  const std::size_t at = number.find_last_of(".,");
  return at == std::string_view::npos || number.find(number[at]) != at ? '\0' : number[at];
}

bool may_group_thousands(std::string_view number) {
  take_sign(number);
  const std::size_t mark = number.find_first_of(".,");
  return mark >= 1 && mark <= 3 && number.size() == mark + 4 && number.find_last_of(".,") == mark &&
         number.front() != '0' &&
         number.find_first_not_of("0123456789.,") == std::string_view::npos;
}

}  // namespace terrain::cli
