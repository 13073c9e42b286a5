#include "table/row_writer.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <set>
#include <utility>

#include "table/record.hpp"

namespace terrain::cli {
namespace {

/// `out` and `from` lie in a `ByteBuffer`, whose slack a short copy may overrun.
char* copy_bytes(char* out, const char* from, std::size_t count) {
  if (count <= ByteBuffer::slack) {
    std::memcpy(out, from, ByteBuffer::slack);
  } else {
    std::memcpy(out, from, count);
  }
  return out + count;
}

/// Few enough for their texts to stay in the fastest cache.
constexpr std::size_t group_rows = 64;

/// The printed fields of some rows, column after column.
struct FieldGroup {
  const FieldText* texts;
  std::size_t width;
  std::size_t rows;
  char separator;

  std::size_t room() const { return rows * width * sizeof(FieldText); }

  char* write_fields(char* out, std::size_t row) const {
    for (std::size_t column = 0; column < width; ++column) {
      const FieldText& text = texts[column * group_rows + row];
      std::memcpy(out, &text, sizeof text);
      out = text.size == 0 && separator == blanks ? std::copy_n("nan", 3, out) : out + text.size;
      *out++ = separator;
    }
    return out - 1;
  }

  void write_rows(ByteBuffer& output) const {
    char* out = output.room_for(room());
    for (std::size_t row = 0; row < rows; ++row) {
      out = write_fields(out, row);
      *out++ = '\n';
    }
    output.end_at(out);
  }

  /// Copies the input from `copied` on, and returns how far it has then been copied.
  std::size_t append_to_rows(std::string_view input, std::size_t copied, const RowEnd* ends,
                             ByteBuffer& output) const {
    char* out =
        output.room_for(room() + ends[rows - 1].offset - copied + rows * RowEnd::most_separators);
    for (std::size_t row = 0; row < rows; ++row) {
      const RowEnd end = ends[row];
      out = copy_bytes(out, input.data() + copied, end.offset - copied);
      copied = end.offset;
      *out = separator;
      out = end.separators == 1 ? out + 1 : std::fill_n(out, end.separators, separator);
      out = write_fields(out, row);
    }
    output.end_at(out);
    return copied;
  }
};

/// Each after a separator. Where one is taken, all get the same number, as in "nx_2,ny_2,nz_2", so
/// that they are still seen to belong together.
std::string new_names(const std::vector<OutputColumn>& columns,
                      const std::vector<std::string>& header, char separator) {
  const std::set<std::string> taken(header.begin(), header.end());
  std::string suffix;
  const auto is_taken = [&](const OutputColumn& column) {
    return taken.contains(column.name + suffix);
  };
  for (int number = 2; std::ranges::any_of(columns, is_taken); ++number) {
    suffix = '_' + std::to_string(number);
  }
  std::string names;
  for (const OutputColumn& column : columns) {
    names.append(1, separator).append(column.name).append(suffix);
  }
  return names;
}

}  // namespace

RowWriter::RowWriter(const TableReader& table, std::vector<OutputColumn> columns,
                     const WriteOptions& options)
    : table_(table),
      columns_(std::move(columns)),
      format_(options.format.value_or(table.format())),
      precision_(options.precision),
      new_only_(options.new_only),
      in_degrees_(options.in_degrees),
      separator_(table.heading().separator),
      repeated_inputs_(new_only_ ? 0 : table.schema().required()) {}

std::string RowWriter::heading() const {
  const Heading& heading = table_.heading();
  if (format_ != TableFormat::text || heading.header.empty()) {
    return format_ != TableFormat::text || new_only_ ? "" : heading.text;
  }
  if (new_only_) {
    return header_alone();
  }
  const std::string names = new_names(columns_, heading.header, separator_);
  std::string text = heading.text;
  return text.insert(text.size() - (text.ends_with("\r\n") ? 2 : 1), names);
}

std::string RowWriter::header_alone() const {
  return format_ == TableFormat::text ? new_names(columns_, {}, separator_).substr(1) + '\n' : "";
}

void RowWriter::write(Block& block) const {
  block.output.keep_first(0);
  if (format_ == TableFormat::f32) {
    write_binary<float>(block);
  } else if (format_ == TableFormat::f64) {
    write_binary<double>(block);
  } else {
    write_text(block);
  }
}

// Each column's numbers are printed in a loop of their own, and then the rows are put together.
void RowWriter::write_text(Block& block) const {
  const bool appends = table_.format() == TableFormat::text && !new_only_;
  const std::size_t inputs = appends ? 0 : repeated_inputs_;
  const std::size_t width = inputs + columns_.size();
  std::vector<FieldText> texts(width * group_rows);
  const std::string_view input = block.input.view();
  std::size_t copied = 0;
  for (std::size_t first = 0; first < block.rows.rows(); first += group_rows) {
    const std::size_t count = std::min(group_rows, block.rows.rows() - first);
    for (std::size_t index = 0; index < inputs; ++index) {
      const auto write = table_.format() == TableFormat::f32 ? write_floats : write_doubles;
      write(block.as_given()[index].subspan(first, count), '.', &texts[index * group_rows]);
    }
    for (std::size_t index = 0; index < columns_.size(); ++index) {
      print(columns_[index], block.answers.values[index].subspan(first, count), block.decimal_mark,
            &texts[(inputs + index) * group_rows]);
    }
    const FieldGroup group{texts.data(), width, count, separator_};
    if (appends) {
      copied = group.append_to_rows(input, copied, &block.row_ends[first], block.output);
    } else {
      group.write_rows(block.output);
    }
  }
  if (appends) {
    block.output.append(input.substr(copied));
  }
}

void RowWriter::print(const OutputColumn& column, std::span<const double> values, char decimal_mark,
                      FieldText* texts) const {
  const char mark = separator_ == ',' ? '.' : decimal_mark;
  if (column.kind == ValueKind::word) {
    for (const double value : values) {
      const std::string_view word =
          std::isnan(value) ? "" : column.words[static_cast<std::size_t>(value)];
      texts->size = static_cast<std::uint8_t>(word.copy(texts->bytes.data(), texts->bytes.size()));
      ++texts;
    }
  } else if (column.kind == ValueKind::whole) {
    write_fixed(values, 0, mark, texts);
  } else if (precision_) {
    const bool is_angle =
        in_degrees_ && (column.measure == Measure::east || column.measure == Measure::north);
    write_fixed(values, decimals_for(*precision_, is_angle), mark, texts);
  } else if (column.kind == ValueKind::float32) {
    write_floats(values, mark, texts);
  } else {
    write_doubles(values, mark, texts);
  }
}

template <class Value>
void RowWriter::write_binary(Block& block) const {
  const std::size_t width = repeated_inputs_ + columns_.size();
  const std::size_t size = block.rows.rows() * width * sizeof(Value);
  char* const out = block.output.room_for(size);
  for (std::size_t index = 0; index < width; ++index) {
    const std::span<const double> column = index < repeated_inputs_
                                               ? block.as_given()[index]
                                               : block.answers.values[index - repeated_inputs_];
    for (std::size_t row = 0; row < column.size(); ++row) {
      const auto value = static_cast<Value>(column[row]);
      std::memcpy(out + (row * width + index) * sizeof value, &value, sizeof value);
    }
  }
  block.output.end_at(out + size);
}

}  // namespace terrain::cli
