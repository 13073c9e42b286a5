// Prints scores as a Markdown table, line by line as they come.
#pragma once

#include "harness/heat.hpp"

namespace terrain::bench {

void print_table_head();
void print_score(const Score& score);

/// Counts the targets that were met, and ranks the others, worst first.
void print_summary(std::vector<Score> scores);

/// Whether a peer's answers differ from ours so often that the two cannot be doing the same work.
bool is_disputed(const Score& score);

}  // namespace terrain::bench
