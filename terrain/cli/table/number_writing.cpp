// Numbers of everyday size are written here, without a branch on their sign or length, which vary
// from row to row. The rest are left to fmt. docs/performance.md has what that gains.
#include "table/number_writing.hpp"

#include <fmt/compile.h>
#include <hwy/base.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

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
inline std::uint64_t eight_digits(std::uint64_t number) {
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

/// The digits after the mark, as a whole number, and how many they are.
struct Decimals {
  std::uint64_t digits;
  int count;
};

/// The fewest decimals that read back as the same number, perhaps with zeros after them. The number
/// has `bits` binary places, which are the highest bits of `fraction`.
//
// Its neighbours lie a gap of 2^−bits away. With enough decimals that a step of the last is no more
// than the gap, rounding always reads back the same. With one fewer, at most one number does, and
// any shorter one is that number without its last zeros.
inline Decimals shortest_decimals(std::uint64_t fraction, int bits) {
  constexpr std::uint64_t one_half = std::uint64_t{1} << 63;
  const int fewer = bits * 1233 / 4096;  // Times log₁₀ 2, rounded down.
  const std::uint64_t rest = fraction * powers_of_ten[fewer];
  const std::uint64_t half_gap = powers_of_ten[fewer] << (63 - bits);
  const int count = fewer + static_cast<int>(std::min(rest, 0 - rest) >= half_gap);

  std::uint64_t digits = 0;
  const std::uint64_t lost = hwy::Mul128(fraction, powers_of_ten[count], &digits);
  // A tie goes to the even one.
  return {digits + static_cast<std::uint64_t>(lost > one_half - (digits & 1U)), count};
}

/// Writes `groups` of eight digits, and returns the end of the last that is not zero.
template <std::size_t groups>
inline char* write_without_last_zeros(char* out, const std::array<std::uint64_t, groups>& digits) {
  char* end = out;
  for (const std::uint64_t group : digits) {
    out = write_last_digits(out, group, 8);
    end = group != 0 ? out - std::countl_zero(group) / 8 : end;
  }
  return end;
}

template <class Value>
inline char* write_shortest(char* out, Value value, char decimal_mark) {
  constexpr bool is_float = std::is_same_v<Value, float>;
  // Below these fmt gives a float an exponent, and a double may need more than 19 decimals.
  constexpr double least = is_float ? 1e-4 : 0x1p-8;
  // Above these a float has no binary places, and a double more than eight whole digits.
  constexpr double greatest = is_float ? 0x1p23 : 1e8;
  const double magnitude = std::abs(value);
  if (value == 0) {
    return write_whole(out, false, 0);
  }
  if (!(magnitude > least && magnitude < greatest)) {
    return write_any_shortest(out, value, decimal_mark);
  }
  const auto stored = std::bit_cast<std::uint64_t>(magnitude);
  const int exponent = static_cast<int>(stored >> 52) - 1023;
  constexpr int spare_bits =
      std::numeric_limits<double>::digits - std::numeric_limits<Value>::digits;
  const int bits = 52 - spare_bits - exponent;
  const std::uint64_t significand = (stored << 11 | std::uint64_t{1} << 63) >> (11 + spare_bits);
  const std::uint64_t fraction = significand << (64 - bits);

  out = write_whole(out, value < 0, eight_digits(static_cast<std::int64_t>(magnitude)));
  if (fraction == 0) {
    return out;
  }
  *out++ = decimal_mark;
  const Decimals decimals = shortest_decimals(fraction, bits);
  if (decimals.count <= 8) {
    return write_without_last_zeros<1>(
        out, {eight_digits(decimals.digits * powers_of_ten[8 - decimals.count])});
  }
  if (is_float || decimals.count <= 16) {
    const std::uint64_t sixteen = decimals.digits * powers_of_ten[16 - decimals.count];
    return write_without_last_zeros<2>(
        out, {eight_digits(sixteen / powers_of_ten[8]), eight_digits(sixteen % powers_of_ten[8])});
  }
  const std::uint64_t nineteen = decimals.digits * powers_of_ten[19 - decimals.count];
  return write_without_last_zeros<3>(
      out, {eight_digits(nineteen / powers_of_ten[11]),
            eight_digits(nineteen / 1000 % powers_of_ten[8]), three_digits[nineteen % 1000]});
}

inline char* write_one_fixed(char* out, double value, int decimals, char decimal_mark) {
  const double magnitude = std::abs(value);
  if (decimals > 8 || !(magnitude < 1e7)) {
    return write_any_fixed(out, value, decimals, decimal_mark);
  }
  const auto unit = static_cast<double>(static_cast<std::int64_t>(powers_of_ten[decimals]));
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
    const Decimal number =
        split_at_mark(magnitude, units, static_cast<std::int64_t>(powers_of_ten[decimals]));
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
    return write_shortest(out, static_cast<float>(value), decimal_mark);
  });
}

void write_doubles(std::span<const double> values, char decimal_mark, FieldText* texts) {
  write_each(values, texts,
             [=](char* out, double value) { return write_shortest(out, value, decimal_mark); });
}

void write_fixed(std::span<const double> values, int decimals, char decimal_mark,
                 FieldText* texts) {
  write_each(values, texts, [=](char* out, double value) {
    return write_one_fixed(out, value, decimals, decimal_mark);
  });
}

}  // namespace terrain::cli
