// Between the columns of a table and the library's vectors.
#pragma once

#include <limits>
#include <string>
#include <vector>

#include "table/schema.hpp"
#include "terrain/vector.hpp"

namespace terrain::cli {

/// Adds three columns, such as nx, ny and nz for the prefix "n".
inline void add_vector(std::vector<OutputColumn>& columns, const std::string& prefix,
                       ValueKind kind) {
  for (const char axis : {'x', 'y', 'z'}) {
    columns.push_back({prefix + axis, kind});
  }
}

/// Likewise for a position, which goes back into the table's own system.
inline void add_position(std::vector<OutputColumn>& columns, const std::string& prefix,
                         const InputSchema& inputs) {
  for (const std::string axis : {"x", "y", "z"}) {
    const Measure measure =
        axis == "x" ? Measure::east : (axis == inputs.up() ? Measure::height : Measure::north);
    columns.push_back({.name = prefix + axis, .measure = measure});
  }
}

/// The vectors in the three columns from `first` on.
inline std::vector<Vec3d> vectors_in(const Columns& rows, std::size_t first) {
  std::vector<Vec3d> vectors(rows.rows());
  for (std::size_t row = 0; row < vectors.size(); ++row) {
    vectors[row] = {rows[first][row], rows[first + 1][row], rows[first + 2][row]};
  }
  return vectors;
}

/// Stores each result's status, and the array of numbers that `values_of` makes of it.
template <class T>
void store_answers(const std::vector<Answer<T>>& results, Answers& answers, auto values_of) {
  for (std::size_t row = 0; row < results.size(); ++row) {
    const auto values = values_of(results[row].value_or_nan());
    answers.statuses[row] = results[row].status();
    for (std::size_t column = 0; column < values.size(); ++column) {
      answers.values[column][row] =
          results[row] ? values[column] : std::numeric_limits<double>::quiet_NaN();
    }
  }
}

}  // namespace terrain::cli
