// What any batch can be refused for.
#pragma once

#include "terrain/result.hpp"

namespace terrain::detail {

inline constexpr BatchError unequal_lengths = {"the views of a batch have unequal lengths"};

}  // namespace terrain::detail
