#include "io/mosaic/tile_names.hpp"

#include <algorithm>
#include <charconv>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "io/byte_source.hpp"

namespace terrain::detail {
namespace {

struct LabelledNumber {
  std::string label;  ///< The word before it.
  std::int32_t value = 0;
};

std::vector<LabelledNumber> numbers_in(const std::filesystem::path& name) {
  constexpr std::string_view digits = "0123456789";
  constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz";
  const std::string text = lower_case(path_text(name));
  std::vector<LabelledNumber> numbers;
  for (std::size_t first = text.find_first_of(digits); first != std::string::npos;
       first = text.find_first_of(digits, text.find_first_not_of(digits, first))) {
    std::string_view before = std::string_view(text).substr(0, first);
    // In "3-4" and "tile-4" the dash only separates.
    const bool negative = std::ranges::any_of(
        std::array{"x-", "y-", "z-", "_-"}, [&](const char* end) { return before.ends_with(end); });
    before = before.substr(0, before.find_last_not_of("_-= ") + 1);
    LabelledNumber number = {std::string(before.substr(before.find_last_not_of(letters) + 1))};
    const char* const start = text.data() + first - (negative ? 1 : 0);
    if (std::from_chars(start, text.data() + text.size(), number.value).ec == std::errc{}) {
      numbers.push_back(std::move(number));
    }
  }
  return numbers;
}

/// The last number with the first of these labels that occurs.
std::optional<std::int32_t> labelled(const std::vector<LabelledNumber>& numbers,
                                     std::initializer_list<std::string_view> labels) {
  for (const std::string_view label : labels) {
    const auto found = std::find_if(numbers.rbegin(), numbers.rend(),
                                    [&](const auto& number) { return number.label == label; });
    if (found != numbers.rend()) {
      return found->value;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<TileIndex> place_in_name(const std::filesystem::path& path) {
  std::vector<LabelledNumber> numbers = numbers_in(path.stem());
  const auto column = labelled(numbers, {"x", "column", "col", "c"});
  const auto row = labelled(numbers, {"y", "z", "row", "r"});
  if (column && row) {
    return TileIndex{*column, *row};
  }
  // A map server's zoom/x/y.png has nothing but the numbers.
  const std::vector<LabelledNumber> folder = numbers_in(path.parent_path().filename());
  if (numbers.size() == 1 && folder.size() == 1 && (numbers[0].label + folder[0].label).empty()) {
    return TileIndex{folder[0].value, numbers[0].value};
  }
  if (numbers.size() < 2) {
    return std::nullopt;
  }
  return TileIndex{numbers[numbers.size() - 2].value, numbers.back().value};
}

}  // namespace terrain::detail
