// Numbers of everyday size are written here, a run at a time, and with no branch on their sign or
// length, which vary from row to row. The rest are left to fmt. bench/README.md has the gain.
//
//   -215.3125  ─split─►  215, 31250000  ─spell─►  00000215, 31250000  ─join─►  "-215.3125"
//
// All but the last step are plain loops, in which the compiler puts a number in each SIMD lane.
// They choose by arithmetic or between constants, because one branch would prevent that.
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
#include "terrain/simd.hpp"

namespace terrain::cli {
namespace {

// A word holds digits, one in each byte, in the order of text.
static_assert(std::endian::native == std::endian::little);

constexpr std::size_t run_length = 32;
template <class T, std::size_t each = 1>
using PerNumber = std::array<T, each * run_length>;

/// A run of numbers, in parts of eight digits: the whole part, and then the decimals.
template <std::size_t parts>
struct Split {
  std::array<PerNumber<std::uint32_t>, parts> eights;
  PerNumber<std::uint32_t> is_negative;
  PerNumber<std::uint32_t> needs_care;  ///< The parts may be wrong.
};

template <std::size_t parts>
using Digits = std::array<PerNumber<std::uint64_t>, parts>;

std::uint64_t bits_of(double value) { return std::bit_cast<std::uint64_t>(value); }

/// The magnitude, brought into a range. NaN counts as large.
double clamped_magnitude(double value, double least, double greatest) {
  const double magnitude = std::abs(value);
  return std::bit_cast<double>(
      std::min(std::max(bits_of(magnitude), bits_of(least)), bits_of(greatest)));
}

std::uint32_t truncated(double number) {
  return static_cast<std::uint32_t>(static_cast<std::int32_t>(number));
}

/// The digits of numbers below 1e8, with leading zeros.
PerNumber<std::uint64_t> spell(const PerNumber<std::uint32_t>& eights) {
  const auto halve = [](const auto& numbers, auto unit, auto& halves) {
    for (std::size_t index = 0; index < numbers.size(); ++index) {
      using Half = std::remove_reference_t<decltype(halves[0])>;
      const auto upper = static_cast<Half>(numbers[index] / unit);
      halves[2 * index] = upper;
      halves[2 * index + 1] = static_cast<Half>(numbers[index] - upper * unit);
    }
  };
  PerNumber<std::uint16_t, 2> fours;
  PerNumber<std::uint16_t, 4> twos;
  halve(eights, std::uint16_t{10000}, fours);
  halve(fours, std::uint16_t{100}, twos);
  for (std::uint16_t& two : twos) {
    const auto tens = static_cast<std::uint16_t>(two / 10);
    two = static_cast<std::uint16_t>(tens | (two - 10 * tens) << 8);
  }
  return std::bit_cast<PerNumber<std::uint64_t>>(twos);
}

/// How many of eight digits there are up to the last that is not zero, but at least one.
std::uint64_t digits_in_use(std::uint64_t digits) {
  return 8 - static_cast<std::uint64_t>(std::countl_zero(digits | 1U)) / 8;
}

void write_digits(char* out, std::uint64_t digits) {
  const std::uint64_t text = digits | 0x3030303030303030;
  std::memcpy(out, &text, sizeof text);
}

char* with_mark(char* first, char* last, char decimal_mark) {
  if (decimal_mark != '.') {
    std::replace(first, last, '.', decimal_mark);
  }
  return last;
}

template <class Value>
[[gnu::noinline]] char* write_any_shortest(char* out, Value value, char decimal_mark) {
  if constexpr (std::is_same_v<Value, float>) {
    // Such floats are whole numbers, which only some releases of fmt write with an exponent.
    if (std::abs(value) >= 1e7F && std::abs(value) < 1e16F) {
      return write_any_shortest(out, double{value}, decimal_mark);
    }
  }
  // Adding zero turns −0 into 0.
  return std::isnan(value)
             ? out
             : with_mark(out, fmt::format_to(out, FMT_COMPILE("{}"), value + 0), decimal_mark);
}

[[gnu::noinline]] char* write_any_fixed(char* out, double value, int decimals, char decimal_mark) {
  if (!(std::abs(value) < 1e17)) {
    return write_any_shortest(out, value, decimal_mark);
  }
  char* end = fmt::format_to(out, FMT_COMPILE("{:.{}f}"), value, decimals);
  if (*out == '-' && std::none_of(out, end, [](char digit) { return digit > '0'; })) {
    end = std::copy(out + 1, end, out);
  }
  return with_mark(out, end, decimal_mark);
}

struct ScalarArithmetic {
  static std::uint64_t upper_half_of_product(std::uint64_t a, std::uint64_t b) {
    std::uint64_t upper = 0;
    hwy::Mul128(a, b, &upper);
    return upper;
  }

  static std::uint64_t quotient(std::uint64_t number, std::uint64_t unit) { return number / unit; }
};

/// No vector instruction multiplies or divides 64-bit numbers in full.
struct LaneArithmetic {
  static std::uint64_t upper_half_of_product(std::uint64_t a, std::uint64_t b) {
    constexpr std::uint64_t low = 0xFFFFFFFF;
    const std::uint64_t middle = (a >> 32) * (b & low) + ((a & low) * (b & low) >> 32);
    return (a >> 32) * (b >> 32) + (middle >> 32) +
           (((a & low) * (b >> 32) + (middle & low)) >> 32);
  }

  /// It must be below 1e8, so that an estimate that is a little high is right or one too many.
  static std::uint64_t quotient(std::uint64_t number, std::uint64_t unit) {
    const auto estimate = static_cast<std::uint64_t>(
        static_cast<double>(number) * (1 / static_cast<double>(unit)) + 0.25);
    return estimate - ((number - estimate * unit) >> 63);
  }
};

/// The fewest decimals that read back as the same number, with zeros after them up to `places`. The
/// number has `bits` binary places, which are the highest bits of `fraction`.
//
// Its neighbours lie a gap of 2^−bits away. With enough decimals that a step of the last is no more
// than the gap, rounding always reads back the same. With one fewer, at most one number does, and
// any shorter one is that number without its last zeros.
template <class Arithmetic, std::uint64_t places>
std::uint64_t shortest_decimals(std::uint64_t fraction, std::uint64_t bits) {
  constexpr std::uint64_t one_half = std::uint64_t{1} << 63;
  const std::uint64_t fewer = bits * 1233 / 4096;  // Times log₁₀ 2, rounded down.
  const std::uint64_t coarse = powers_of_ten[fewer];
  const std::uint64_t rest = fraction * coarse;
  const std::uint64_t more = std::min(rest, 0 - rest) >= coarse << (63 - bits) ? 1 : 0;
  const std::uint64_t unit = coarse + (9 * coarse & (0 - more));
  const std::uint64_t digits = Arithmetic::upper_half_of_product(fraction, unit);
  // A tie goes to the even one.
  const std::uint64_t rounded = digits + (fraction * unit > one_half - (digits & 1U) ? 1 : 0);
  return (rounded + (9 * rounded & (more - 1))) * powers_of_ten[places - 1 - fewer];
}

template <class Value>
struct Shortest {
  static constexpr bool is_float = std::is_same_v<Value, float>;
  static constexpr std::size_t parts = is_float ? 3 : 4;

  template <class Arithmetic>
  static void split(double number, Split<parts>& into, std::size_t index) {
    // Below these fmt gives a float an exponent, and a double may need more than 19 decimals.
    constexpr double least = is_float ? 1e-4 : 0x1p-8;
    // Above these a float has no binary places, and a double more than eight whole digits.
    constexpr double greatest = is_float ? 0x1p23 : 1e8;
    const double value = static_cast<Value>(number);
    const double magnitude = clamped_magnitude(value, least, greatest);
    const std::uint64_t stored = bits_of(magnitude);
    constexpr std::uint64_t spare_bits =
        std::numeric_limits<double>::digits - std::numeric_limits<Value>::digits;
    const std::uint64_t bits = 52 - spare_bits + 1023 - (stored >> 52);
    const std::uint64_t significand = (stored << 11 | std::uint64_t{1} << 63) >> (11 + spare_bits);
    std::uint64_t decimals = shortest_decimals < Arithmetic,
                  is_float ? 16 : 19 > (significand << 1 << (63 - bits), bits);

    into.is_negative[index] = static_cast<std::uint32_t>(bits_of(value) >> 63);
    // One comparison finds both ends of the range.
    into.needs_care[index] =
        stored - bits_of(least) - 1 >= bits_of(greatest) - bits_of(least) - 1 ? 1 : 0;
    into.eights[0][index] = truncated(magnitude);
    const auto take = [&decimals](std::uint64_t unit) {
      const std::uint64_t units = Arithmetic::quotient(decimals, unit);
      decimals -= units * unit;
      return static_cast<std::uint32_t>(units);
    };
    if constexpr (is_float) {
      into.eights[1][index] = take(powers_of_ten[8]);
      into.eights[2][index] = static_cast<std::uint32_t>(decimals);
    } else {
      into.eights[1][index] = take(powers_of_ten[11]);
      into.eights[2][index] = take(powers_of_ten[3]);
      into.eights[3][index] = static_cast<std::uint32_t>(decimals * powers_of_ten[5]);
    }
  }

  /// The mark and the decimals, up to the last that is not zero.
  static std::uint64_t size_from_mark(const Digits<parts>& digits, std::size_t index) {
    std::uint64_t size = 0;
    for (std::size_t part = 1; part < parts; ++part) {
      const std::uint64_t eight = digits[part][index];
      const std::uint64_t if_any = 0 - ((0 - eight) >> 63);  // All ones, unless it is 0.
      size = std::max(size, (8 * part - 7 + digits_in_use(eight)) & if_any);
    }
    return size;
  }

  static void correct(double value, char decimal_mark, FieldText& text) {
    char* const out = text.bytes.data();
    text.end_at(value == 0 ? std::fill_n(out, 1, '0')
                           : write_any_shortest(out, static_cast<Value>(value), decimal_mark));
  }
};

struct Fixed {
  static constexpr std::size_t parts = 2;
  static constexpr int most_decimals = 8;
  /// Below this, a number with its decimals has no more digits than a double holds.
  static constexpr double greatest = 1e7;

  template <class Arithmetic>
  void split(double value, Split<parts>& into, std::size_t index) const {
    const double magnitude = std::abs(value) < greatest ? std::abs(value) : greatest;
    const double scaled = magnitude * unit;
    const double units = (scaled + 0x1p52) - 0x1p52;  // The nearest. A tie goes to the even one.
    const auto below = static_cast<double>(static_cast<std::int32_t>(magnitude));
    const double whole = below + (units == (below + 1) * unit ? 1.0 : 0.0);
    into.eights[0][index] = truncated(whole);
    into.eights[1][index] = truncated((units - whole * unit) * padding);
    into.is_negative[index] = truncated(std::copysign(units, value) < 0 ? 1.0 : 0.0);
    // The product's own rounding can carry it onto a tie, but never across one.
    into.needs_care[index] =
        truncated((0.5 - std::abs(scaled - units)) * (greatest - magnitude) == 0 ? 1.0 : 0.0);
  }

  std::uint64_t size_from_mark(const Digits<parts>& /*digits*/, std::size_t /*index*/) const {
    return decimals > 0 ? decimals + 1 : 0;
  }

  void correct(double value, char decimal_mark, FieldText& text) const {
    if (!(std::abs(value) < greatest) || std::fma(value, unit, -value * unit) != 0) {
      text.end_at(write_any_fixed(text.bytes.data(), value, decimals, decimal_mark));
    }
  }

  int decimals;
  double unit = static_cast<double>(powers_of_ten[decimals]);
  double padding = static_cast<double>(powers_of_ten[most_decimals - decimals]);
};

/// Fills `count` texts, from a whole run of values. A `Format` is `Shortest` or `Fixed`.
template <class Arithmetic, class Format>
void write_run(Format format, const double* values, std::size_t count, char decimal_mark,
               FieldText* texts) {
  Split<Format::parts> split;
  for (std::size_t index = 0; index < run_length; ++index) {
    format.template split<Arithmetic>(values[index], split, index);
  }
  Digits<Format::parts> digits;
  std::ranges::transform(split.eights, digits.begin(),
                         [](const auto& part) { return spell(part); });

  PerNumber<std::uint32_t> marks;
  PerNumber<std::uint32_t> sizes;
  for (std::size_t index = 0; index < run_length; ++index) {
    const std::uint64_t whole = digits[0][index] | std::uint64_t{1} << 56;
    // From the lowest set bit, since vector instructions count zeros only from the top.
    const std::uint64_t leading_zeros = digits_in_use(whole & (0 - whole)) - 1;
    digits[0][index] >>= 8 * leading_zeros;
    marks[index] = static_cast<std::uint32_t>(split.is_negative[index] + 8 - leading_zeros);
    sizes[index] = static_cast<std::uint32_t>(marks[index] + format.size_from_mark(digits, index));
  }

  for (std::size_t index = 0; index < count; ++index) {
    FieldText& text = texts[index];
    char* const mark = text.bytes.data() + marks[index];
    text.bytes[0] = '-';
    write_digits(&text.bytes[split.is_negative[index]], digits[0][index]);
    *mark = decimal_mark;
    for (std::size_t part = 1; part < Format::parts; ++part) {
      write_digits(mark + 8 * part - 7, digits[part][index]);
    }
    text.size = static_cast<std::uint8_t>(sizes[index]);
    if (split.needs_care[index] != 0) [[unlikely]] {
      format.correct(values[index], decimal_mark, text);
    }
  }
}

template <class Arithmetic, class Format>
[[gnu::flatten]] void write_runs(Format format, std::span<const double> values, char decimal_mark,
                                 FieldText* texts) {
  PerNumber<double> last_run;
  for (std::size_t first = 0; first < values.size(); first += run_length) {
    const std::size_t count = std::min(run_length, values.size() - first);
    const double* run = &values[first];
    if (count < run_length) {
      std::fill(std::copy_n(run, count, last_run.begin()), last_run.end(), 0);
      run = last_run.data();
    }
    write_run<Arithmetic>(format, run, count, decimal_mark, texts + first);
  }
}

#if defined(__x86_64__) && defined(__GNUC__)
template <class Format>
[[gnu::flatten, gnu::target("avx2,bmi,bmi2,lzcnt")]] void write_with_avx2(
    Format format, std::span<const double> values, char decimal_mark, FieldText* texts) {
  write_runs<ScalarArithmetic>(format, values, decimal_mark, texts);
}

template <class Format>
[[gnu::flatten, gnu::target("avx512f,avx512vl,avx512dq,avx512bw,avx512cd,bmi,bmi2,lzcnt")]] void
write_with_avx512(Format format, std::span<const double> values, char decimal_mark,
                  FieldText* texts) {
  write_runs<LaneArithmetic>(format, values, decimal_mark, texts);
}
#endif

/// With the instructions that the queries use.
template <class Format>
void write(Format format, std::span<const double> values, char decimal_mark, FieldText* texts) {
  auto best = write_runs<ScalarArithmetic, Format>;
#if defined(__x86_64__) && defined(__GNUC__)
  const std::string_view target = simd_target();
  best = target == "avx2" ? write_with_avx2<Format> : best;
  best = target == "avx512" ? write_with_avx512<Format> : best;
#endif
  best(format, values, decimal_mark, texts);
}

}  // namespace

void write_floats(std::span<const double> values, char decimal_mark, FieldText* texts) {
  write(Shortest<float>(), values, decimal_mark, texts);
}

void write_doubles(std::span<const double> values, char decimal_mark, FieldText* texts) {
  write(Shortest<double>(), values, decimal_mark, texts);
}

void write_fixed(std::span<const double> values, int decimals, char decimal_mark,
                 FieldText* texts) {
  if (decimals <= Fixed::most_decimals) {
    write(Fixed{decimals}, values, decimal_mark, texts);
    return;
  }
  for (const double value : values) {
    texts->end_at(write_any_fixed(texts->bytes.data(), value, decimals, decimal_mark));
    ++texts;
  }
}

}  // namespace terrain::cli
