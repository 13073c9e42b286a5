// Numbers of everyday size are written here, without a branch on their sign or length, which vary
// from row to row. The rest are left to fmt.
#include "table/number_writing.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "table/powers_of_ten.hpp"

namespace terrain::cli {
namespace {

// A word holds digits, one in each byte, in the order of text.
static_assert(std::endian::native == std::endian::little);

constexpr std::array<std::uint32_t, 1000> three_digits = [] {
  std::array<std::uint32_t, 1000> words{};
  for (std::uint32_t number = 0; number < words.size(); ++number) {
    words[number] = (number / 100) | (number / 10 % 10) << 8 | (number % 10) << 16;
  }
  return words;
}();

/// Of a number below 1e8, with leading zeros.
inline std::uint64_t eight_digits(std::int64_t number) {
  const auto ones = static_cast<std::uint32_t>(number);
  const std::uint32_t thousands = ones / 1000;
  const std::uint32_t millions = ones / 1000000;
  return three_digits[millions] >> 8 |
         std::uint64_t{three_digits[thousands - 1000 * millions]} << 16 |
         std::uint64_t{three_digits[ones - 1000 * thousands]} << 40;
}

/// Writes eight bytes, which start with the last `count` digits, and returns the end of those.
inline char* write_last_digits(char* out, std::uint64_t digits, int count) {
  const std::uint64_t text = (digits | 0x3030303030303030) >> (64 - 8 * count);
  std::memcpy(out, &text, sizeof text);
  return out + count;
}

char* with_mark(char* first, char* last, char decimal_mark) {
  if (decimal_mark != '.') {
    std::replace(first, last, '.', decimal_mark);
  }
  return last;
}

/// For values from 0 to 2⁵². A tie goes to the even one.
double nearest_whole(double value) { return (value + 0x1p52) - 0x1p52; }

struct Decimal {
  std::int64_t whole;
  std::int64_t fraction;
};

/// Splits a magnitude that has been rounded to a number of `units`, `unit` of which make 1.
Decimal split_at_mark(double magnitude, double units, std::int64_t unit) {
  const auto whole = static_cast<std::int64_t>(magnitude);
  const std::int64_t fraction = static_cast<std::int64_t>(units) - whole * unit;
  return fraction == unit ? Decimal{whole + 1, 0} : Decimal{whole, fraction};
}

inline char* write_whole(char* out, bool negative, std::uint64_t digits) {
  *out = '-';
  const int leading_zeros = std::countr_zero(digits | (std::uint64_t{1} << 56)) / 8;
  return write_last_digits(out + static_cast<int>(negative), digits, 8 - leading_zeros);
}

inline char* write_without_last_zeros(char* out, std::int64_t number) {
  const std::uint64_t digits = eight_digits(number);
  return write_last_digits(out, digits, 8) - std::countl_zero(digits) / 8;
}

template <class Value>
char* write_any_shortest(char* out, Value value, char decimal_mark) {
  // Adding zero turns −0 into 0.
  return std::isnan(value)
             ? out
             : with_mark(out, fmt::format_to(out, FMT_COMPILE("{}"), value + 0), decimal_mark);
}

char* write_any_fixed(char* out, double value, int decimals, char decimal_mark) {
  if (!(std::abs(value) < 1e17)) {
    return write_any_shortest(out, value, decimal_mark);
  }
  char* end = fmt::format_to(out, FMT_COMPILE("{:.{}f}"), value, decimals);
  if (*out == '-' && std::none_of(out, end, [](char digit) { return digit > '0'; })) {
    end = std::copy(out + 1, end, out);
  }
  return with_mark(out, end, decimal_mark);
}

// Floats near this one lie `gap` apart. With enough decimals that a step of the last is no more
// than the gap, rounding always reads back the same. With one fewer, at most one number does, and
// any shorter one is that number without its last zeros. All the products are exact in doubles.
inline char* write_float(char* out, float value, char decimal_mark) {
  const double magnitude = std::abs(value);
  if (value == 0) {
    return write_whole(out, false, 0);
  }
  if (!(magnitude > 1e-4 && magnitude < 0x1p23)) {
    return write_any_shortest(out, value, decimal_mark);
  }
  const int gap_exponent = static_cast<int>(std::bit_cast<std::uint32_t>(value) >> 23 & 0xff) - 150;
  const double half_gap = std::bit_cast<double>(std::int64_t{1022 + gap_exponent} << 52);
  const int fewer = -gap_exponent * 1233 / 4096;  // Times log₁₀ 2, rounded down.
  const auto fewer_unit = static_cast<double>(powers_of_ten[fewer]);
  const double scaled = magnitude * fewer_unit;
  const int decimals =
      fewer + static_cast<int>(std::abs(nearest_whole(scaled) - scaled) >= half_gap * fewer_unit);

  const std::int64_t unit = powers_of_ten[decimals];
  const Decimal number =
      split_at_mark(magnitude, nearest_whole(magnitude * static_cast<double>(unit)), unit);
  out = write_whole(out, value < 0, eight_digits(number.whole));
  if (number.fraction == 0) {
    return out;
  }
  *out++ = decimal_mark;
  const std::int64_t sixteen = number.fraction * powers_of_ten[16 - decimals];
  const std::int64_t first = sixteen / powers_of_ten[8];
  const std::int64_t second = sixteen % powers_of_ten[8];
  return second == 0
             ? write_without_last_zeros(out, first)
             : write_without_last_zeros(write_last_digits(out, eight_digits(first), 8), second);
}

inline char* write_one_fixed(char* out, double value, int decimals, char decimal_mark) {
  const double magnitude = std::abs(value);
  if (decimals > 8 || !(magnitude < 1e7)) {
    return write_any_fixed(out, value, decimals, decimal_mark);
  }
  const auto unit = static_cast<double>(powers_of_ten[decimals]);
  const double scaled = magnitude * unit;
  const double units = nearest_whole(scaled);
  // The product's own rounding can carry it onto a tie, but never across one.
  if (std::abs(scaled - units) == 0.5 && std::fma(magnitude, unit, -scaled) != 0) {
    return write_any_fixed(out, value, decimals, decimal_mark);
  }
  const bool negative = std::copysign(units, value) < 0;
  std::uint64_t digits = 0;
  if (units < 1e8 && decimals < 8) {
    digits = eight_digits(static_cast<std::int64_t>(units));
    out = write_whole(out, negative, digits << (8 * decimals));
  } else {
    const Decimal number = split_at_mark(magnitude, units, powers_of_ten[decimals]);
    digits = eight_digits(number.fraction);
    out = write_whole(out, negative, eight_digits(number.whole));
  }
  if (decimals == 0) {
    return out;
  }
  *out = decimal_mark;
  return write_last_digits(out + 1, digits, decimals);
}

void write_each(std::span<const double> values, FieldText* texts, auto write) {
  for (const double value : values) {
    texts->end_at(write(texts->bytes.data(), value));
    ++texts;
  }
}

}  // namespace

void write_floats(std::span<const double> values, char decimal_mark, FieldText* texts) {
  write_each(values, texts, [=](char* out, double value) {
    return write_float(out, static_cast<float>(value), decimal_mark);
  });
}

void write_doubles(std::span<const double> values, char decimal_mark, FieldText* texts) {
  write_each(values, texts,
             [=](char* out, double value) { return write_any_shortest(out, value, decimal_mark); });
}

void write_fixed(std::span<const double> values, int decimals, char decimal_mark,
                 FieldText* texts) {
  write_each(values, texts, [=](char* out, double value) {
    return write_one_fixed(out, value, decimals, decimal_mark);
  });
}

}  // namespace terrain::cli
