// Takes a command's inputs from the rows of a block.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "table/block.hpp"
#include "table/record.hpp"
#include "table/table_reader.hpp"

namespace terrain::cli {

/// For one thread.
class RowParser {
 public:
  explicit RowParser(const TableReader& table);

  /// Stops before the first malformed row, and says why in `block.error`.
  void parse(Block& block);

 private:
  void parse_binary(Block& block) const;
  void parse_text(Block& block);
  /// Sets `targets_`. False if a column holds two inputs, which only `parse_record` allows for.
  bool aim_at(Columns& rows);
  template <bool Blanks>
  const char* parse_plain_rows(const char* at, Block& block, std::size_t& rows) const;
  /// Parses `record_`, and returns what is wrong with it, if anything.
  std::string parse_record(Block& block, std::size_t row) const;
  /// Likewise for one field. What it returns goes on from the field's text.
  std::string parse_field(std::string_view field, std::size_t input, char decimal_mark,
                          double& value) const;
  std::string field_count_fault() const;

  const TableReader& table_;
  /// For each column up to the last one that we need, where its numbers go, or null.
  std::vector<double*> targets_;
  Record record_;
};

}  // namespace terrain::cli
