// Numbers as tables spell them, with a decimal point or a decimal comma.
#pragma once

#include <fast_float/fast_float.h>

#include <optional>
#include <string_view>

namespace terrain::cli {

/// Reads the number at `first`. Returns its end, or `first` if there is none.
inline const char* read_number(const char* first, const char* last, char decimal_mark,
                               double& value) {
  const fast_float::parse_options options(fast_float::chars_format::general, decimal_mark);
  return fast_float::from_chars_advanced(first, last, value, options).ptr;
}

/// The value of a field that is one number and nothing else, with either decimal mark.
std::optional<double> number_in(std::string_view field);

/// The point or comma in a number, or 0.
char mark_in(std::string_view number);

/// Whether the mark could as well group thousands, as in 1,234 or 12.345.
bool may_group_thousands(std::string_view number);

}  // namespace terrain::cli
