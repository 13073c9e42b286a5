#include "table/number_writing.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace terrain::cli {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::array<std::int64_t, 9> powers_of_ten = {1,      10,      100,      1000,     10000,
                                                       100000, 1000000, 10000000, 100000000};

char* with_mark(char* first, char* last, char decimal_mark) {
  if (decimal_mark != '.') {
    std::replace(first, last, '.', decimal_mark);
  }
  return last;
}

/// The eight digits of a number below 1e8, one in each byte, in the order of text. Each step
/// halves all the groups at once, dividing by multiplication.
std::uint64_t eight_digits(std::int64_t number) {
  const auto value = static_cast<std::uint32_t>(number);
  const std::uint64_t fours = (value / 10000) | (std::uint64_t{value % 10000} << 32);
  const std::uint64_t hundreds = ((fours * 10486) >> 20) & 0x0000007f0000007f;
  const std::uint64_t twos = hundreds | ((fours - 100 * hundreds) << 16);
  const std::uint64_t tens = ((twos * 103) >> 10) & 0x000f000f000f000f;
  return tens | ((twos - 10 * tens) << 8);
}

char* write_last_digits(char* out, std::uint64_t digits, int count) {
  const std::uint64_t text = (digits | 0x3030303030303030) >> (8 * (8 - count));
  std::memcpy(out, &text, sizeof text);
  return out + count;
}

char* write_any_fixed(char* out, double value, int decimals, char decimal_mark) {
  if (!(std::abs(value) < 1e17)) {
    return write_shortest(out, value, decimal_mark);
  }
  char* end = fmt::format_to(out, FMT_COMPILE("{:.{}f}"), value, decimals);
  if (*out == '-' && std::none_of(out, end, [](char digit) { return digit > '0'; })) {
    end = std::copy(out + 1, end, out);
  }
  return with_mark(out, end, decimal_mark);
}

}  // namespace

// Adding zero turns −0 into 0.
char* write_shortest(char* out, float value, char decimal_mark) {
  return with_mark(out, fmt::format_to(out, FMT_COMPILE("{}"), value + 0.0F), decimal_mark);
}

char* write_shortest(char* out, double value, char decimal_mark) {
  return with_mark(out, fmt::format_to(out, FMT_COMPILE("{}"), value + 0.0), decimal_mark);
}

// Signs and lengths vary from row to row, so the usual case has no branch on either.
char* write_fixed(char* out, double value, int decimals, char decimal_mark) {
  const double magnitude = std::abs(value);
  if (decimals > 8 || !(magnitude < 1e7)) {
    return write_any_fixed(out, value, decimals, decimal_mark);
  }
  const std::int64_t unit = powers_of_ten[decimals];
  const double scaled = magnitude * static_cast<double>(unit);
  const double rounded = (scaled + 0x1p52) - 0x1p52;
  // The product's own rounding can carry it onto a tie, but never across one.
  if (std::abs(scaled - rounded) == 0.5 &&
      std::fma(magnitude, static_cast<double>(unit), -scaled) != 0) {
    return write_any_fixed(out, value, decimals, decimal_mark);
  }
  auto whole = static_cast<std::int64_t>(magnitude);
  std::int64_t fraction = static_cast<std::int64_t>(rounded) - whole * unit;
  if (fraction == unit) {
    ++whole;
    fraction = 0;
  }

  *out = '-';
  out += static_cast<int>(std::copysign(rounded, value) < 0);
  const std::uint64_t digits = eight_digits(whole);
  const int leading_zeros = std::countr_zero(digits | (std::uint64_t{1} << 56)) / 8;
  out = write_last_digits(out, digits, 8 - leading_zeros);
  if (decimals == 0) {
    return out;
  }
  *out = decimal_mark;
  return write_last_digits(out + 1, eight_digits(fraction), decimals);
}

}  // namespace terrain::cli
