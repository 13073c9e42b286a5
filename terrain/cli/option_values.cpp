#include "option_values.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "failure.hpp"
#include "table/number_reading.hpp"
#include "table/record.hpp"

namespace terrain::cli {

std::vector<OptionValue> OptionValue::parts(std::string_view separators) const {
  std::vector<OptionValue> result;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
    const std::string_view part = std::string_view(text).substr(start, end - start);
    result.push_back({option, form, std::string(without_blanks(part))});
    start = end + 1;
  }
  return result;
}

std::vector<OptionValue> OptionValue::parts(std::size_t fewest, std::size_t most,
                                            std::string_view separators) const {
  std::vector<OptionValue> result = parts(separators);
  if (result.size() < fewest || result.size() > most) {
    refuse(form);
  }
  return result;
}

double OptionValue::number() const {
  const std::optional<double> value = number_in(text);
  if (!value || mark_in(text) == ',') {
    refuse(mark_in(text) == ',' ? "a number with a decimal point" : "a number");
  }
  return *value;
}

double OptionValue::number(double lowest, double highest) const {
  const double value = number();
  if (!(value >= lowest && value <= highest)) {
    refuse(fmt::format("a number from {:g} to {:g}", lowest, highest));
  }
  return value;
}

std::int64_t OptionValue::whole_number(std::int64_t lowest, std::int64_t highest) const {
  const double value = number();
  if (!(value >= static_cast<double>(lowest) && value <= static_cast<double>(highest)) ||
      value != std::floor(value)) {
    refuse(fmt::format("a whole number from {} to {}", lowest, highest));
  }
  return static_cast<std::int64_t>(value);
}

std::size_t OptionValue::bytes() const {
  const std::string plain = lower_case(text);
  const std::size_t unit = std::min(plain.find_first_of("kmgtb"), plain.size());
  const std::size_t power = std::string_view("bkmgt").find(unit < plain.size() ? plain[unit] : 'b');
  const std::string_view rest = std::string_view(plain).substr(std::min(unit + 1, plain.size()));
  const std::optional<double> count = number_in(without_blanks(plain.substr(0, unit)));
  const double size = std::ldexp(count.value_or(0), 10 * static_cast<int>(power));
  // A bare 512 is more likely to lack its unit than to mean bytes.
  if (!(size >= 1 << 14) || mark_in(text) == ',' ||
      (!rest.empty() && rest != "b" && rest != "ib")) {
    refuse("a size of 16K or more, such as 512M or 2G");
  }
  constexpr auto most = static_cast<double>(std::numeric_limits<std::ptrdiff_t>::max());
  return static_cast<std::size_t>(std::min(size, most));
}

std::vector<double> OptionValue::finite_numbers(std::size_t fewest, std::size_t most) const {
  std::vector<double> values;
  for (const OptionValue& part : parts(fewest, most)) {
    values.push_back(part.number());
    if (!std::isfinite(values.back())) {
      part.refuse("a finite number");
    }
  }
  return values;
}

std::optional<std::size_t> OptionValue::find_word() const {
  const std::vector<OptionValue> words = OptionValue{option, form, form}.parts("|,");
  for (std::size_t index = 0; index < words.size(); ++index) {
    if (words[index].text == lower_case(text)) {
      return index;
    }
  }
  return std::nullopt;
}

std::size_t OptionValue::word_index() const {
  const std::optional<std::size_t> index = find_word();
  if (!index) {
    refuse(form);
  }
  return *index;
}

void OptionValue::refuse(const std::string& expected) const {
  throw Failure(fmt::format("{} takes {}, not {}", option, expected, excerpt(text)),
                ExitStatus::bad_usage);
}

}  // namespace terrain::cli
