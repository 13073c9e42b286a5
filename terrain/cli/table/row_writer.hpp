// Writes each row again, with a command's answers after it.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "table/block.hpp"
#include "table/number_writing.hpp"
#include "table/table_reader.hpp"

namespace terrain::cli {

/// The decimals for a `--precision`, which are more for an angle.
inline int decimals_for(int precision, bool is_angle) {
  constexpr int decimals_to_a_metre = 5;  // Of a degree.
  return std::min(precision + (is_angle ? decimals_to_a_metre : 0), max_precision);
}

/// Any number of threads may share one.
class RowWriter {
 public:
  RowWriter(const TableReader& table, std::vector<OutputColumn> columns,
            const WriteOptions& options);

  /// What goes before the first block.
  std::string heading() const;
  /// The new columns' names as a line, whether or not the table has a header.
  std::string header_alone() const;
  /// Fills `block.output`.
  void write(Block& block) const;

 private:
  void write_text(Block& block) const;
  void print(const OutputColumn& column, std::span<const double> values, char decimal_mark,
             FieldText* texts) const;
  template <class Value>
  void write_binary(Block& block) const;

  const TableReader& table_;
  std::vector<OutputColumn> columns_;
  TableFormat format_;
  std::optional<int> precision_;
  bool new_only_;
  bool in_degrees_;
  char separator_;
  /// The inputs that come out as numbers, because their own bytes are of another format.
  std::size_t repeated_inputs_;
};

}  // namespace terrain::cli
