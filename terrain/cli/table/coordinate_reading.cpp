#include "table/coordinate_reading.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <span>

#include "table/number_reading.hpp"
#include "table/record.hpp"

namespace terrain::cli {
namespace {

constexpr std::array<std::string_view, 7> gap_words = {"",     "na",   "n/a", "<na>",
                                                       "null", "none", "\\n"};

// In UTF-8, with the look-alikes that keyboards and word processors give, and then in Windows-1252.
constexpr std::array<std::string_view, 6> degree_marks = {"\xc2\xb0", "\xc2\xba", "\xcb\x9a",
                                                          "d",        "\xb0",     "\xba"};
constexpr std::array<std::string_view, 5> minute_marks = {"'", "\xe2\x80\xb2", "\xe2\x80\x99",
                                                          "\xc2\xb4", "\x92"};
constexpr std::array<std::string_view, 6> second_marks = {"\"\"",         "\"",           "''",
                                                          "\xe2\x80\xb3", "\xe2\x80\x9d", "\x94"};

bool take_mark(std::string_view& text, std::span<const std::string_view> marks) {
  const auto mark = std::ranges::find_if(marks, [&](auto one) { return text.starts_with(one); });
  text.remove_prefix(mark == marks.end() ? 0 : mark->size());
  return mark != marks.end();
}

/// Removes the compass letter from either end, and returns it as a small letter, or 0.
char take_compass_letter(std::string_view& text, std::string_view letters) {
  for (const std::size_t at : {text.size() - 1, std::size_t{0}}) {
    if (letters.find(text[at]) != std::string_view::npos) {
      const char letter = lower_case(text.substr(at, 1)).front();
      text = without_blanks(at == 0 ? text.substr(1) : text.substr(0, at));
      return letter;
    }
  }
  return '\0';
}

/// Such as 4,000,020 or 1.200,5, without a sign. A lone comma or point is not this function's to
/// judge. Nor is a plain space, which may part fields.
std::optional<double> grouped_number_in(std::string_view text) {
  constexpr std::array<std::string_view, 6> group_marks = {
      ",", ".", "'", "\xc2\xa0", "\xe2\x80\xaf", "\xa0"};
  const auto take_digits = [&text] {
    const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    text.remove_prefix(digits.size());
    return digits;
  };
  std::string plain(take_digits());
  const auto mark =
      std::ranges::find_if(group_marks, [&](auto one) { return text.starts_with(one); });
  if (plain.empty() || plain.size() > 3 || plain.front() == '0' || mark == group_marks.end()) {
    return std::nullopt;
  }
  while (take_mark(text, {&*mark, 1})) {
    const std::string_view group = take_digits();
    if (group.size() != 3) {
      return std::nullopt;
    }
    plain += group;
  }
  return number_in(plain.append(text));
}

/// Degrees, perhaps minutes, and perhaps seconds, without a sign.
std::optional<double> sexagesimal_in(std::string_view text, bool needs_degree_mark) {
  const std::array<std::span<const std::string_view>, 3> marks = {degree_marks, minute_marks,
                                                                  second_marks};
  double sum = 0;
  double parts_in_degree = 1;
  for (std::size_t part = 0; part < marks.size(); ++part) {
    const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789.,"));
    const std::optional<double> number = number_in(digits);
    text = without_blanks(text.substr(digits.size()));
    const bool is_marked = take_mark(text, marks[part]);
    if (!number || (part == 0 ? needs_degree_mark && !is_marked : *number >= 60)) {
      return std::nullopt;
    }
    sum += *number;
    text = without_blanks(text);
    if (text.empty()) {
      return sum / parts_in_degree;
    }
    if (mark_in(digits) != '\0') {
      return std::nullopt;  // Only the last part has decimals.
    }
    text.remove_prefix(!is_marked && text.starts_with(':') ? 1 : 0);
    sum *= 60;
    parts_in_degree *= 60;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Coordinate> coordinate_in(std::string_view field, bool in_degrees) {
  if (const std::optional<double> number = number_in(field)) {
    return Coordinate{*number};
  }
  if (std::ranges::count(gap_words, lower_case(field)) > 0 || is_spreadsheet_error(field)) {
    return Coordinate{std::numeric_limits<double>::quiet_NaN()};
  }
  std::string_view digits = field;
  const double sign = take_sign(digits) ? -1 : 1;
  if (const std::optional<double> number = in_degrees ? std::nullopt : grouped_number_in(digits)) {
    return Coordinate{sign * *number};
  }
  // Elsewhere a small letter is more likely a unit, or an exponent that was cut off.
  const char letter = take_compass_letter(field, in_degrees ? "NSEWnsew" : "NSEW");
  const bool has_minus = take_sign(field);
  const std::optional<double> size = sexagesimal_in(field, letter == '\0' && !in_degrees);
  if (!size) {
    return std::nullopt;
  }
  // A larger number with a letter is a grid reference, where S may only name the zone.
  const bool is_angle = *size <= 360;
  const bool is_south_or_west = letter == 's' || letter == 'w';
  if ((has_minus && letter != '\0') || (!is_angle && letter != 'e' && letter != 'n')) {
    return std::nullopt;
  }
  const Bearing bearing =
      letter == 'e' || letter == 'w' ? Bearing::east_west : Bearing::north_south;
  return Coordinate{has_minus || is_south_or_west ? -*size : *size, is_angle,
                    letter == '\0' ? Bearing::none : bearing};
}

}  // namespace terrain::cli
