#include "table/row_writer.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "table/number_writing.hpp"
#include "table/record.hpp"

namespace terrain::cli {
namespace {

/// Both ends lie in a `ByteBuffer`.
char* copy_bytes(char* out, const char* from, std::size_t count) {
  if (count <= ByteBuffer::slack) {
    std::memcpy(out, from, ByteBuffer::slack);
  } else {
    std::memcpy(out, from, count);
  }
  return out + count;
}

}  // namespace

RowWriter::RowWriter(const TableReader& table, std::vector<OutputColumn> columns,
                     const WriteOptions& options)
    : table_(table),
      columns_(std::move(columns)),
      format_(options.format.value_or(table.format())),
      precision_(options.precision),
      new_only_(options.new_only),
      separator_(table.heading().separator),
      repeated_inputs_(new_only_ ? 0 : table.schema().required()) {}

std::string RowWriter::heading() const {
  const Heading& heading = table_.heading();
  if (format_ != TableFormat::text || heading.header.empty()) {
    return format_ != TableFormat::text || new_only_ ? "" : heading.text;
  }
  std::string names;
  for (const OutputColumn& column : columns_) {
    names += separator_ + column.name;
  }
  if (new_only_) {
    return names.substr(1) + '\n';
  }
  std::string text = heading.text;
  return text.insert(text.size() - (text.ends_with("\r\n") ? 2 : 1), names);
}

void RowWriter::write(Block& block) const {
  block.output.keep_first(0);
  if (format_ == TableFormat::f32) {
    write_binary<float>(block);
  } else if (format_ == TableFormat::f64) {
    write_binary<double>(block);
  } else if (table_.format() == TableFormat::text && !new_only_) {
    append_to_text(block);
  } else {
    write_numbers_as_text(block);
  }
}

void RowWriter::append_to_text(Block& block) const {
  const std::string_view text = block.input.view();
  const std::span<const RowEnd> ends = std::span(block.row_ends).first(block.rows.rows());
  std::size_t room = text.size() + ends.size() * columns_.size() * (number_room + 1);
  for (const RowEnd& end : ends) {
    room += end.separators;
  }

  char* out = block.output.room_for(room);
  std::size_t copied = 0;
  for (std::size_t row = 0; row < ends.size(); ++row) {
    const RowEnd end = ends[row];
    out = copy_bytes(out, text.data() + copied, end.offset - copied);
    copied = end.offset;
    *out = separator_;
    out = end.separators == 1 ? out + 1 : std::fill_n(out, end.separators, separator_);
    out = write_answers(out, block, row);
  }
  block.output.end_at(copy_bytes(out, text.data() + copied, text.size() - copied));
}

void RowWriter::write_numbers_as_text(Block& block) const {
  const std::size_t values = block.rows.rows() * (repeated_inputs_ + columns_.size());
  char* out = block.output.room_for(values * (number_room + 1));
  for (std::size_t row = 0; row < block.rows.rows(); ++row) {
    for (std::size_t input = 0; input < repeated_inputs_; ++input) {
      const double value = block.rows[input][row];
      out = table_.format() == TableFormat::f32
                ? write_shortest(out, static_cast<float>(value), '.')
                : write_shortest(out, value, '.');
      *out++ = separator_;
    }
    out = write_answers(out, block, row);
    *out++ = '\n';
  }
  block.output.end_at(out);
}

template <class Value>
void RowWriter::write_binary(Block& block) const {
  const std::size_t width = repeated_inputs_ + columns_.size();
  const std::size_t size = block.rows.rows() * width * sizeof(Value);
  char* const out = block.output.room_for(size);
  for (std::size_t index = 0; index < width; ++index) {
    const std::span<const double> column = index < repeated_inputs_
                                               ? block.rows[index]
                                               : block.answers.values[index - repeated_inputs_];
    for (std::size_t row = 0; row < column.size(); ++row) {
      const auto value = static_cast<Value>(column[row]);
      std::memcpy(out + (row * width + index) * sizeof value, &value, sizeof value);
    }
  }
  block.output.end_at(out + size);
}

inline char* RowWriter::write_answers(char* out, const Block& block, std::size_t row) const {
  const char mark = separator_ == ',' ? '.' : block.decimal_mark;
  std::size_t index = 0;
  for (const OutputColumn& column : columns_) {
    out = write_value(out, block.answers.values[index++][row], column, mark);
    *out++ = separator_;
  }
  return out - 1;
}

inline char* RowWriter::write_value(char* out, double value, const OutputColumn& column,
                                    char mark) const {
  if (std::isnan(value)) {
    return separator_ == blanks ? std::copy_n("nan", 3, out) : out;
  }
  if (column.kind == ValueKind::word) {
    const std::string_view word = column.words[static_cast<std::size_t>(value)];
    return std::copy(word.begin(), word.end(), out);
  }
  if (precision_) {
    return write_fixed(out, value, *precision_, mark);
  }
  return column.kind == ValueKind::float32 ? write_shortest(out, static_cast<float>(value), mark)
                                           : write_shortest(out, value, mark);
}

}  // namespace terrain::cli
