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
  static constexpr std::size_t no_input = static_cast<std::size_t>(-1);

  void parse_binary(Block& block) const;
  void parse_text(Block& block);
  template <bool Blanks>
  const char* parse_plain_rows(const char* at, Block& block, std::size_t& row) const;
  /// Parses `record_`, and returns what is wrong with it, if anything.
  std::string parse_record(Block& block, std::size_t row) const;
  std::string field_count_fault() const;

  const TableReader& table_;
  /// For each column up to the last one that we need, the input that it holds.
  std::vector<std::size_t> input_of_column_;
  /// Whether no column holds two inputs, which only `parse_record` allows for.
  bool inputs_are_apart_ = true;
  Record record_;
};

}  // namespace terrain::cli
