#include "table/column_label.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "table/record.hpp"

namespace terrain::cli {
namespace {

struct LengthWord {
  std::string_view word;
  double metres;
};

constexpr double foot = 0.3048;
constexpr double survey_foot = 1200.0 / 3937;

constexpr std::array<LengthWord, 13> length_words = {{{"m", 1},
                                                      {"meter", 1},
                                                      {"meters", 1},
                                                      {"metre", 1},
                                                      {"metres", 1},
                                                      {"km", 1000},
                                                      {"cm", 0.01},
                                                      {"mm", 0.001},
                                                      {"ft", foot},
                                                      {"feet", foot},
                                                      {"foot", foot},
                                                      {"ftus", survey_foot},
                                                      {"usft", survey_foot}}};

constexpr std::array<std::string_view, 11> qualifiers = {
    "amsl", "asl", "dd", "decimal", "deg", "degree", "degrees", "gps", "msl", "us", "wgs84"};

/// In lower case. A word ends at punctuation, or where a capital follows a small letter.
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words(1);
  bool after_small = false;
  for (const char letter : name) {
    const bool is_small = letter >= 'a' && letter <= 'z';
    const bool is_capital = letter >= 'A' && letter <= 'Z';
    const bool is_punctuation = !is_small && !is_capital && (letter < '0' || letter > '9') &&
                                static_cast<unsigned char>(letter) < 0x80;
    if (is_punctuation || (is_capital && after_small)) {
      words.emplace_back();
    }
    if (!is_punctuation) {
      words.back() += lower_case({&letter, 1});
    }
    after_small = is_small;
  }
  return words;
}

std::optional<double> metres_in(std::string_view word) {
  const auto found = std::ranges::find(length_words, word, &LengthWord::word);
  return found == length_words.end() ? std::nullopt : std::optional(found->metres);
}

std::string_view without_brackets(std::string_view name) {
  const bool has_brackets = name.ends_with(')') || name.ends_with(']');
  return has_brackets ? without_blanks(name.substr(0, name.find_last_of("(["))) : name;
}

}  // namespace

std::string plain_name(std::string_view name) { return lower_case(without_brackets(name)); }

std::string bare_name(std::string_view name) {
  std::string bare;
  for (const std::string& word : words_of(without_brackets(name))) {
    if (!metres_in(word) && std::ranges::count(qualifiers, word) == 0) {
      bare += word;
    }
  }
  return bare;
}

std::optional<double> length_unit_in(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  for (const std::string& word : words) {
    if (const std::optional<double> metres = metres_in(word)) {
      return *metres == foot && std::ranges::count(words, "us") > 0 ? survey_foot : *metres;
    }
  }
  return std::nullopt;
}

bool counts_west_or_south(std::string_view name) {
  std::string brackets(name.substr(without_brackets(name).size()));
  // A degree sign, in whichever encoding.
  std::erase_if(brackets, [](unsigned char letter) { return letter >= 0x80; });
  std::string said;
  for (const std::string& word : words_of(brackets)) {
    said += word == "positive" || std::ranges::count(qualifiers, word) > 0 ? "" : word;
  }
  return brackets.find('-') == std::string::npos &&
         (said == "w" || said == "west" || said == "s" || said == "south");
}

}  // namespace terrain::cli
