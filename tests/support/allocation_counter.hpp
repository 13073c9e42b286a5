// Counts calls of operator new, in a program that links terrain_allocation_counter.
#pragma once

#include <cstddef>

namespace terrain::test {

/// How often this thread has allocated so far.
std::size_t allocation_count();

}  // namespace terrain::test
