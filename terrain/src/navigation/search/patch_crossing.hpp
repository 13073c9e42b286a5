// The arithmetic of one patch's turn in a search over gates, with a gate in each SIMD lane.
#pragma once

#include <span>

#include "navigation/ground/patch.hpp"

namespace terrain::detail::navigation {

/// What a search knows of one patch's gates. Each array has room for whole blocks.
struct GateLabels {
  static constexpr std::uint32_t block = 16;
  static constexpr std::uint32_t room_for(std::size_t gates) {
    return static_cast<std::uint32_t>((gates + block - 1) / block * block);
  }

  std::uint32_t first_id = 0;  ///< The search's number for the first gate.
  float* costs = nullptr;
  std::uint32_t* parents = nullptr;  ///< The number of the gate before each on its way.
};

/// A gate by which a patch has been entered.
struct Entry {
  std::uint32_t gate = 0;
  float cost = 0;
};

/// Lowers each gate's cost to that of the best way to it from an entry. Lists the gates that have
/// become cheaper in order, in room for whole blocks, and returns how many they are.
std::size_t cross_patch(const Patch& patch, std::span<const Entry> entries,
                        const GateLabels& labels, std::uint32_t* cheaper);

}  // namespace terrain::detail::navigation
