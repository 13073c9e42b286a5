// A run of whole rows, on its way from the input's bytes to the output's.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "table/byte_buffer.hpp"
#include "table/schema.hpp"

namespace terrain::cli {

/// Where a text row's new fields go. Comments and empty lines between rows have no such place.
struct RowEnd {
  /// Bounds what one short row can add to the output.
  static constexpr std::size_t most_separators = 256;

  std::uint32_t offset;
  /// To put before the first new field so that it lines up with its name: 1 after a full row.
  std::uint32_t separators;
};

struct Block {
  // From `TableReader`.
  ByteBuffer input;  ///< Text ends with a line end.
  char decimal_mark = '.';
  std::uint64_t input_end = 0;  ///< The bytes of the table up to this block's end.

  // From `RowParser`.
  Columns rows;
  std::vector<RowEnd> row_ends;  ///< Only the first `rows.rows()` count.
  std::size_t lines = 0;
  /// If not empty, what is wrong with the next line. The block has been cut short before it.
  std::string error;

  // From `PointMapping`, if it has changed `rows`.
  std::optional<Columns> given;
  const Columns& as_given() const { return given ? *given : rows; }

  // From the command and `RowWriter`.
  Answers answers;
  ByteBuffer output;
};

}  // namespace terrain::cli
