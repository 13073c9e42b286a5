// Finite numbers as text. Each function may touch `number_room` bytes, and returns its text's end.
#pragma once

#include <cstddef>

namespace terrain::cli {

inline constexpr int max_precision = 17;
inline constexpr std::size_t number_room = 40;

/// The fewest digits that read back as the same float or double.
char* write_shortest(char* out, float value, char decimal_mark);
char* write_shortest(char* out, double value, char decimal_mark);

/// The digits of printf's "%.*f", but zero has no sign and 1e17 or more has an exponent.
char* write_fixed(char* out, double value, int decimals, char decimal_mark);

}  // namespace terrain::cli
