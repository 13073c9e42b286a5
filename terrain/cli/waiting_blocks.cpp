#include "waiting_blocks.hpp"

#include <algorithm>
#include <chrono>
#include <utility>
#include <vector>

namespace terrain::cli {

WaitingBlocks::WaitingBlocks(const Map& map, const Query& query, const TrackOf& track_of,
                             BlockStep finish)
    : map_(map), query_(query), track_of_(track_of), finish_(std::move(finish)) {}

void WaitingBlocks::add(const Block& block, const File& input) {
  const std::size_t rows = block.rows.rows();
  Block& copy = blocks_.emplace_back();
  copy.input.assign(block.input.view());
  copy.decimal_mark = block.decimal_mark;
  copy.input_end = block.input_end;
  copy.rows = block.rows.trimmed();
  copy.given = block.given;
  copy.row_ends.assign(block.row_ends.begin(),
                       block.row_ends.begin() + std::min(rows, block.row_ends.size()));
  copy.answers = {block.answers.values.trimmed(), block.answers.statuses};

  constexpr std::size_t bytes_to_sort_a_row = 12;
  const std::size_t values =
      copy.rows.columns() * (copy.given ? 2 : 1) + copy.answers.values.columns();
  bytes_ += sizeof(Block) + copy.input.size() + copy.row_ends.size() * sizeof(RowEnd) +
            rows * (values * sizeof(double) + sizeof(Status) + bytes_to_sort_a_row);
  rows_ += rows;

  // Whoever sends a few rows may be waiting for their answers. A program that sends many has only
  // fallen behind.
  constexpr std::size_t few_rows = 100;
  const std::chrono::milliseconds patience(rows_ > few_rows ? 250 : 0);
  if (bytes_ >= map_.room_for_rows() || !block.error.empty() || !input.is_ready_within(patience)) {
    flush();
  }
}

void WaitingBlocks::flush() {
  std::vector<AskedRows> asked;
  asked.reserve(blocks_.size());
  for (Block& block : blocks_) {
    asked.push_back({&block.rows, &block.answers});
  }
  if (!asked.empty()) {
    map_.complete(query_, track_of_, asked);
  }
  for (; !blocks_.empty(); blocks_.pop_front()) {
    finish_(blocks_.front());
  }
  bytes_ = rows_ = 0;
}

}  // namespace terrain::cli
