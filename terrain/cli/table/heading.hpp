// The top of a text table: titles, comments and the header, and what they say about the rows.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "table/column_names.hpp"

namespace terrain::cli {

struct Heading {
  std::string text;  ///< Everything above the rows. If there is a header, it is the last line.
  char separator = ',';
  std::vector<std::string> header = {};  ///< The columns' plain names, or empty.
  Positions positions = {};
  /// The coordinates are named as longitude and latitude or, without a header, written as angles.
  bool in_degrees = false;
  /// For each input, the metres in the unit that its name mentions. Empty without a header.
  std::vector<std::optional<double>> units = {};
  /// Likewise for the first column of heights that mentions one, be it an input or not.
  std::optional<double> height_unit = std::nullopt;
  /// The inputs whose degrees count towards the west or the south.
  std::vector<std::size_t> reversed = {};

  /// Whether these are angles, which are too small to have thousands.
  bool holds_degrees(const InputSchema& schema, std::size_t input) const {
    return in_degrees && (schema.names[input] == "x" || schema.names[input] == schema.north());
  }
};

/// The heading of the table that starts with these whole lines. It is known as soon as the header
/// or the first row is; until then there is none, unless the lines are `final`. A table whose
/// columns cannot be told is refused, under `table_name`.
std::optional<Heading> find_heading(std::string_view lines, bool final, const ColumnNames& names,
                                    const std::string& table_name);

}  // namespace terrain::cli
