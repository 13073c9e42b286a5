// Blocks of rows that wait for their tiles, so that one reading of a tile serves many rows.
#pragma once

#include <cstddef>
#include <deque>

#include "map.hpp"
#include "system/file.hpp"
#include "table/pipeline.hpp"

namespace terrain::cli {

class WaitingBlocks {
 public:
  /// `finish` gets each block in order, once all its rows are answered.
  WaitingBlocks(const Map& map, const Query& query, const TrackOf& track_of, BlockStep finish);

  bool empty() const { return blocks_.empty(); }
  /// Keeps a copy, and flushes if the memory is used up or if `input` has no more rows for now.
  void add(const Block& block, const File& input);
  void flush();

 private:
  const Map& map_;
  const Query& query_;
  const TrackOf& track_of_;
  BlockStep finish_;
  std::deque<Block> blocks_;
  std::size_t bytes_ = 0;
  std::size_t rows_ = 0;
};

}  // namespace terrain::cli
