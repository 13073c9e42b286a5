// Cuts a table into blocks of whole rows, which can then be parsed on any thread.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "system/source.hpp"
#include "table/block.hpp"
#include "table/heading.hpp"

namespace terrain::cli {

class TableReader {
 public:
  /// Reads as far as the header or the first row. `name` stands in messages.
  TableReader(Source& source, std::string name, InputSchema schema, ReadOptions options);

  const std::string& name() const { return name_; }
  const InputSchema& schema() const { return schema_; }
  TableFormat format() const { return options_.format; }
  const Heading& heading() const { return heading_; }
  /// False for an optional input that the table lacks.
  bool has_input(std::size_t input) const {
    return format() == TableFormat::text ? heading_.positions[input].has_value()
                                         : input < schema_.required();
  }

  /// Takes the rows that have arrived, and waits only if there is none. Before each wait it asks
  /// `may_wait`. False at the end of the table, or if that said no.
  bool next(Block& block, const std::function<bool()>& may_wait);

 private:
  void read_heading(const ColumnNames& names);
  /// Reads once, and then on while that needs no waiting, until `bytes` holds `target`.
  void read_more(ByteBuffer& bytes, std::size_t target);
  void end_last_line(ByteBuffer& bytes) const;
  std::size_t size_of_whole_rows(std::string_view bytes) const;

  Source& source_;
  std::string name_;
  InputSchema schema_;
  ReadOptions options_;
  Heading heading_;
  ByteBuffer rest_;              ///< Read, but not yet in a block.
  std::string line_end_ = "\n";  ///< The first line's, for a last line that has none.
  std::uint64_t bytes_read_ = 0;
  bool ended_ = false;
};

}  // namespace terrain::cli
