// Which columns of a table hold a command's inputs.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "table/schema.hpp"

namespace terrain::cli {

/// The column of each input, counted from 0. Optional inputs that the table lacks have none.
using Positions = std::vector<std::optional<std::size_t>>;

struct HeaderMatch {
  Positions positions;
  std::string ambiguity = {};  ///< If not empty, why the positions are only a guess.
};

class ColumnNames {
 public:
  /// `chosen` is what `--columns` gave. A choice that cannot fit the schema is refused.
  ColumnNames(InputSchema schema, std::vector<std::string> chosen);

  std::size_t required() const { return schema_.required(); }
  /// Whether `--columns` gave numbers alone, so that a header's names do not matter.
  bool chosen_by_number() const;
  bool chosen_by_name() const { return !chosen_.empty() && !chosen_by_number(); }

  /// Nothing unless the fields name every required input.
  std::optional<HeaderMatch> match(std::span<const std::string_view> fields) const;
  /// The positions in a table without a header.
  Positions by_position() const;
  /// Says what `match` looked for in vain.
  std::string not_found() const;

 private:
  std::optional<HeaderMatch> match_chosen(const std::vector<std::string>& header) const;
  std::optional<HeaderMatch> match_known(const std::vector<std::string>& header) const;

  InputSchema schema_;
  std::vector<std::string> chosen_;
};

/// A column's name in lower case, and without a unit in brackets: "Easting (m)" is "easting".
std::string plain_name(std::string_view name);

}  // namespace terrain::cli
