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
  bool is_loose = false;       ///< The coordinates were known only by their bare names.
};

class ColumnNames {
 public:
  /// `chosen` is what `--columns` gave. A choice that cannot fit the schema is refused.
  ColumnNames(InputSchema schema, std::vector<std::string> chosen);

  const InputSchema& schema() const { return schema_; }
  std::size_t required() const { return schema_.required(); }
  /// Whether `--columns` gave numbers alone, so that a header's names do not matter.
  bool chosen_by_number() const;
  bool chosen_by_name() const { return !chosen_.empty() && !chosen_by_number(); }

  /// Nothing unless the fields name every required input.
  std::optional<HeaderMatch> match(std::span<const std::string_view> fields) const;
  /// The positions in a table without a header.
  Positions by_position() const;
  /// Says what `match` looked for in vain: the one missing column, if there is only one.
  std::string not_found(std::span<const std::string_view> fields) const;

 private:
  HeaderMatch match_chosen(const std::vector<std::string>& header) const;
  std::optional<HeaderMatch> match_known(std::span<const std::string_view> fields) const;

  InputSchema schema_;
  std::vector<std::string> chosen_;
};

/// Whether two columns are named as longitude and latitude, in either order: `--columns lat,lon`
/// is how a table with swapped names is read.
bool names_degrees(std::string_view east, std::string_view north);

/// Whether a column is named as one of heights, whatever its unit.
bool names_height(std::string_view name);

}  // namespace terrain::cli
