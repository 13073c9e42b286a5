// Works through a table on several threads, in order and in constant memory.
#pragma once

#include <functional>

#include "table/block.hpp"
#include "table/table_reader.hpp"

namespace terrain::cli {

using BlockStep = std::function<void(Block&)>;

/// Each thread in turn reads a block, parses it, calls `work`, and calls `deliver` once the
/// blocks before it are delivered. With one thread, `work` too sees the blocks in order.
///
/// A malformed row is thrown as a `Failure` after the rows before it are delivered. So is whatever
/// a step throws.
void for_each_block(TableReader& table, unsigned threads, const BlockStep& work,
                    const BlockStep& deliver);

}  // namespace terrain::cli
