#include "navigation/building/crossings.hpp"

namespace terrain::detail::navigation {

void CrossingFinder::fill(Patch& patch) {
  const auto count = static_cast<std::uint32_t>(patch.gates.size());
  costs_.assign(count == 0 ? 0 : patch.crossing_index(count - 1, count - 1) + 1, infinity);
  float greatest = 0;
  if (!patch.roadmap) {
    patch.regions = 0;
  }
  for (std::uint32_t from = 0; from < count; ++from) {
    const std::uint32_t others = patch.roadmap ? count : from;
    search_.spread(anchor_of_gate(patch, from), Heading::outwards, others);
    std::uint32_t region = patch.regions;
    for (std::uint32_t to = 0; to < others; ++to) {
      const float cost = costs_[patch.crossing_index(from, to)] = search_.cost_to_gate(to);
      if (cost < infinity) {
        greatest = std::max(greatest, cost);
        region = patch.gates[to].region;
      }
    }
    region = patch.roadmap ? patch.roadmap->nodes[from].region : region;
    patch.gates[from].region = static_cast<std::uint16_t>(region);
    patch.regions = std::max(patch.regions, region + 1);
  }
  patch.crossing_unit = greatest / (Patch::no_crossing - 1);
  const float per_unit = greatest > 0 ? (Patch::no_crossing - 1) / greatest : 0;
  patch.crossings = std::vector<std::uint16_t>(costs_.size());
  std::transform(costs_.begin(), costs_.end(), patch.crossings.begin(), [&](float cost) {
    return cost < infinity ? static_cast<std::uint16_t>(cost * per_unit) : Patch::no_crossing;
  });
}

}  // namespace terrain::detail::navigation
