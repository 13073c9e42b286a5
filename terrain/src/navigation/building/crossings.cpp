#include "navigation/building/crossings.hpp"

namespace terrain::detail::navigation {
namespace {

/// A bit for each two neighbours in a row, which is set if either is.
std::uint16_t pairs_of(Bits cells) {
  Bits pairs = (cells | cells >> 1) & 0x55555555U;
  pairs = (pairs | pairs >> 1) & 0x33333333U;
  pairs = (pairs | pairs >> 2) & 0x0F0F0F0FU;
  pairs = (pairs | pairs >> 4) & 0x00FF00FFU;
  return static_cast<std::uint16_t>(pairs | pairs >> 8);
}

void mark_main_blocks(Patch& patch, const CellSet& cells) {
  const auto others = [&](int row) {
    return (patch.free[0][row] | patch.free[1][row]) & ~cells.row(row);
  };
  for (int row = 0; row < patch_cells; row += 2) {
    patch.main_blocks[row / 2] = static_cast<std::uint16_t>(
        pairs_of(cells.row(row) | cells.row(row + 1)) & ~pairs_of(others(row) | others(row + 1)));
  }
}

}  // namespace

void CrossingFinder::find_regions_of_cells(Patch& patch) const {
  constexpr std::uint16_t unknown = 0xFFFF;
  for (Gate& gate : patch.gates) {
    gate.region = unknown;
  }
  patch.regions = patch.main_region = 0;
  patch.main_blocks = {};
  const Passages passages(map_, patch);
  std::uint32_t most_gates_found = 0;
  for (std::uint32_t first = 0; first < patch.gates.size(); ++first) {
    if (patch.gates[first].region != unknown) {
      continue;
    }
    CellSet cells;
    cells.add(patch.node_of_gate(first));
    passages.flood(cells);
    std::uint32_t count = 0;
    for (std::uint32_t gate = first; gate < patch.gates.size(); ++gate) {
      if (cells.has(patch.node_of_gate(gate))) {
        patch.gates[gate].region = static_cast<std::uint16_t>(patch.regions);
        ++count;
      }
    }
    if (count > most_gates_found) {
      most_gates_found = count;
      patch.main_region = patch.regions;
      mark_main_blocks(patch, cells);
    }
    ++patch.regions;
  }
}

void CrossingFinder::fill(Patch& patch) {
  const auto count = static_cast<std::uint32_t>(patch.gates.size());
  if (!patch.roadmap) {
    find_regions_of_cells(patch);
  }
  costs_.assign(count == 0 ? 0 : patch.crossing_index(count - 1, count - 1) + 1, infinity);
  float greatest = 0;
  for (std::uint32_t from = 0; from < count; ++from) {
    if (patch.roadmap) {
      patch.gates[from].region = static_cast<std::uint16_t>(patch.roadmap->nodes[from].region);
    }
    const std::uint32_t others = patch.roadmap ? count : from;
    search_.spread(anchor_of_gate(patch, from), Heading::outwards, others);
    for (std::uint32_t to = 0; to < others; ++to) {
      const float cost = costs_[patch.crossing_index(from, to)] = search_.cost_to_gate(to);
      greatest = cost < infinity ? std::max(greatest, cost) : greatest;
    }
  }
  patch.crossing_unit = greatest / (Patch::no_crossing - 1);
  const float per_unit = greatest > 0 ? (Patch::no_crossing - 1) / greatest : 0;
  patch.crossings = std::vector<std::uint16_t>(costs_.size() + costs_.size() % 2);
  std::transform(costs_.begin(), costs_.end(), patch.crossings.begin(), [&](float cost) {
    return cost < infinity ? static_cast<std::uint16_t>(cost * per_unit) : Patch::no_crossing;
  });
}

}  // namespace terrain::detail::navigation
