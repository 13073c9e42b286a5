// Numbers as tables spell them, with a decimal point or a decimal comma.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "table/powers_of_ten.hpp"

namespace terrain::cli {

/// Reads the number at `first`. Returns its end, or `first` if there is none.
const char* read_number(const char* first, const char* last, char decimal_mark, double& value);

/// The same in text that ends with a line end. A plain number of up to 15 digits is the quotient of
/// two exact doubles, so one division rounds it correctly.
inline const char* read_number_in_line(const char* first, const char* last, char decimal_mark,
                                       double& value) {
  std::uint64_t digits = 0;
  // With a fixed count the loop is unrolled, which saves a jump for each digit.
  const auto past_digits = [&digits](const char* at) {
    for (int count = 0; count < 16; ++count) {
      const auto digit = static_cast<std::uint64_t>(static_cast<unsigned char>(at[count])) - '0';
      if (digit > 9) {
        return at + count;
      }
      digits = 10 * digits + digit;
    }
    return at + 16;
  };
  const bool negative = *first == '-';
  const char* const start = first + static_cast<int>(negative);
  const char* const mark = past_digits(start);
  const bool has_mark = *mark == decimal_mark;
  const char* const end = has_mark ? past_digits(mark + 1) : mark;
  if (mark == start || end - start > 15 || *end == 'e' || *end == 'E') {
    return read_number(first, last, decimal_mark, value);
  }
  const auto unit = static_cast<std::int64_t>(powers_of_ten[has_mark ? end - mark - 1 : 0]);
  value = static_cast<double>(static_cast<std::int64_t>(digits)) /
          static_cast<double>(unit * (1 - 2 * static_cast<int>(negative)));
  return end;
}

/// Removes a leading sign, and returns whether it was a minus: a hyphen, U+2212 or an en dash.
bool take_sign(std::string_view& number);

/// The value of a field that is one number and nothing else, with either decimal mark.
std::optional<double> number_in(std::string_view field);

/// The last point or comma in a number, or 0 if it has none or repeats it to group thousands.
char mark_in(std::string_view number);

/// Whether the mark could as well group thousands, as in 1,234 or 12.345.
bool may_group_thousands(std::string_view number);

}  // namespace terrain::cli
