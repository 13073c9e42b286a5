// The values of options. Each function refuses a bad one by the option's name.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace terrain::cli {

struct OptionValue {
  std::string option;  ///< Such as "--spacing".
  std::string form;    ///< What the help shows, such as "DX[,DY]" or "z|y".
  std::string text;

  /// The parts between commas, or between any of the `separators`.
  std::vector<OptionValue> parts(std::string_view separators = ",") const;
  /// The same, which must number from `fewest` to `most`.
  std::vector<OptionValue> parts(std::size_t fewest, std::size_t most,
                                 std::string_view separators = ",") const;

  /// NaN and infinity included.
  double number() const;
  double number(double lowest, double highest) const;
  /// A radius or a distance.
  float length() const { return static_cast<float>(number(0, 1e9)); }
  std::int64_t whole_number(std::int64_t lowest, std::int64_t highest) const;
  /// Such as 512M or 1.5GB, counted in powers of 1024.
  std::size_t bytes() const;
  std::vector<double> finite_numbers(std::size_t fewest, std::size_t most) const;

  /// The place of the text among the words of `form`, in either case.
  std::optional<std::size_t> find_word() const;
  std::size_t word_index() const;
  /// For an enumeration that is in the order of those words.
  template <class Enumeration>
  Enumeration word() const {
    return static_cast<Enumeration>(word_index());
  }

  [[noreturn]] void refuse(const std::string& expected) const;
};

}  // namespace terrain::cli
