#include "table/table_reader.hpp"

#include <algorithm>
#include <utility>

#include "failure.hpp"
#include "table/decimal_mark.hpp"
#include "table/file_kind.hpp"
#include "table/record.hpp"

namespace terrain::cli {

TableReader::TableReader(Source& source, std::string name, InputSchema schema, ReadOptions options)
    : source_(source),
      name_(std::move(name)),
      schema_(std::move(schema)),
      options_(std::move(options)) {
  if (format() == TableFormat::text) {
    read_heading(ColumnNames(schema_, options_.columns));
  } else if (!options_.columns.empty()) {
    throw Failure("--columns is for text; a binary row holds the command's inputs alone, in order",
                  ExitStatus::bad_usage);
  }
}

void TableReader::read_heading(const ColumnNames& names) {
  ByteBuffer top;
  std::optional<Heading> heading;
  while (!heading) {
    const std::size_t known = top.size();
    read_more(top, 2 * known + options_.block_bytes);
    if (const auto verdict = why_not_text(top.view())) {
      throw Failure(name_ + ": " + std::string(*verdict));
    }
    const std::string_view first =
        whole_lines(top.view().substr(0, first_line_size(top.view())), true);
    if (!first.empty()) {
      line_end_ = first.substr(first_line(first).size());
    }
    end_last_line(top);
    const std::string_view lines = whole_lines(top.view(), ended_);
    if (ended_ || lines.size() >= known) {
      heading = find_heading(lines, ended_, names, name_);
    }
    if (heading ? heading->text.size() > max_record_bytes : top.size() > max_record_bytes + 2) {
      throw Failure(name_ + ":" + std::to_string(count_lines(lines) + 1) +
                    ": no row ends within the limit of 1 MiB for a line, and for the lines above "
                    "the first row");
    }
  }
  heading_ = std::move(*heading);
  rest_.assign(top.view().substr(heading_.text.size()));
}

void TableReader::read_more(ByteBuffer& bytes, std::size_t target) {
  do {
    const std::size_t wanted = target - bytes.size();
    char* const end = bytes.room_for(wanted);
    const std::size_t count = source_.read_some({end, wanted});
    bytes.end_at(end + count);
    bytes_read_ += count;
    ended_ = count == 0;
  } while (!ended_ && bytes.size() < target && source_.is_ready());
}

void TableReader::end_last_line(ByteBuffer& bytes) const {
  const std::string_view text = bytes.view();
  if (ended_ && format() == TableFormat::text && !text.empty() && !is_line_end(text.back())) {
    bytes.append(line_end_);
  }
}

std::size_t TableReader::size_of_whole_rows(std::string_view bytes) const {
  if (ended_) {
    return bytes.size();
  }
  if (format() == TableFormat::text) {
    return whole_records(whole_lines(bytes, false), heading_.separator).size();
  }
  return bytes.size() - bytes.size() % (schema_.required() * value_bytes(format()));
}

bool TableReader::next(Block& block, const std::function<bool()>& may_wait) {
  ByteBuffer& bytes = block.input;
  bytes.assign(rest_.view());
  if (!ended_ && bytes.size() < options_.block_bytes && source_.is_ready()) {
    read_more(bytes, options_.block_bytes);
  }
  std::size_t size = size_of_whole_rows(bytes.view());
  while (size == 0 && !ended_) {
    if (bytes.size() > max_record_bytes + 1) {
      // The parser refuses it, with its line number.
      ended_ = true;
    } else if (source_.is_ready() || may_wait()) {
      read_more(bytes, bytes.size() + options_.block_bytes);
    } else {
      return false;
    }
    size = size_of_whole_rows(bytes.view());
  }
  rest_.assign(bytes.view().substr(size));
  bytes.keep_first(size);
  end_last_line(bytes);

  if (format() == TableFormat::text && !options_.decimal_mark) {
    options_.decimal_mark = find_decimal_mark(bytes.view(), schema_, heading_);
  }
  block.decimal_mark = options_.decimal_mark.value_or('.');
  block.input_end = bytes_read_ - std::min<std::uint64_t>(bytes_read_, rest_.size());
  return size > 0;
}

}  // namespace terrain::cli
