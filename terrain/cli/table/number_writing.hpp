// Numbers as text, a column at a time.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace terrain::cli {

inline constexpr int max_precision = 17;

/// Of a fixed size, which is faster to copy than a text's own length.
struct FieldText {
  std::array<char, 47> bytes;
  std::uint8_t size;

  std::string_view view() const { return {bytes.data(), size}; }
  void end_at(const char* end) { size = static_cast<std::uint8_t>(end - bytes.data()); }
};

// Each of these fills one text for each value. NaN gives an empty one, and zero has no sign.

/// The fewest digits that read back as the same float, or the same double.
void write_floats(std::span<const double> values, char decimal_mark, FieldText* texts);
void write_doubles(std::span<const double> values, char decimal_mark, FieldText* texts);

/// The digits of printf's "%.*f", but 1e17 or more has an exponent.
void write_fixed(std::span<const double> values, int decimals, char decimal_mark, FieldText* texts);

}  // namespace terrain::cli
