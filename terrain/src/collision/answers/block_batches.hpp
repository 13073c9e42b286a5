// A batch of shape queries, taken a block at a time.
#pragma once

#include "collision/answers/reports.hpp"
#include "collision/search/block.hpp"

namespace terrain::detail {

/// Answers a batch that is not refused, and counts its misses. A `Batch` has
/// - `search(first, count, found)`, which runs a kernel on one block;
/// - `miss`, the status of a query that is found `missing`;
/// - `touching(query, found)`, the answer of one that is found touching;
/// - `prefetch(index)` and `single(index)`, for all others.
template <class Batch, class Output>
HWY_NOINLINE std::size_t answer_in_blocks(const Grid& grid, Batch& batch,
                                          const Strided<Output> outputs) {
  std::size_t hits = 0;
  for (std::size_t first = 0; first < outputs.size(); first += block_size) {
    const std::size_t count = std::min(block_size, outputs.size() - first);
    QuerySet unsettled = first_queries(count);
    if (count >= least_block) {
      BlockContacts found;
      batch.search(first, count, found);
      unsettled &= ~(found.missing | found.touching);
      for_each_query(found.missing,
                     [&](std::size_t query) { new (&outputs[first + query]) Output(Batch::miss); });
      for_each_query(found.touching, [&](std::size_t query) {
        hits += (new (&outputs[first + query]) Output(batch.touching(query, found)))->has_value()
                    ? 1
                    : 0;
      });
    }
    QuerySet unfetched = grid.outgrows_caches() ? unsettled & (unsettled - 1) : 0;
    for_each_query(unsettled, [&](std::size_t query) {
      // Two at a time, so that the prefetches draw ahead.
      for (int turn = 0; turn < 2 && unfetched != 0; ++turn, unfetched &= unfetched - 1) {
        batch.prefetch(first + static_cast<std::size_t>(std::countr_zero(unfetched)));
      }
      // Built in place, since a copy would stall on the fresh stores.
      hits +=
          (new (&outputs[first + query]) Output(batch.single(first + query)))->has_value() ? 1 : 0;
    });
  }
  return outputs.size() - hits;
}

}  // namespace terrain::detail
