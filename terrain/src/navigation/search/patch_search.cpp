#include "navigation/search/patch_search.hpp"

#include "navigation/ground/clearance.hpp"

namespace terrain::detail::navigation {
namespace {

/// What a wavefront takes, in the steps of a budget.
constexpr std::size_t wavefront_work = 16;

/// A wavefront counts cells, so they must all cost the same, and be about square.
bool fits_wavefront(const Lattice& lattice, const Patch& patch) {
  constexpr double greatest_aspect = 1.05;
  return !patch.roadmap && patch.has_one_cost() &&
         lattice.longer_pitch() <= greatest_aspect * std::min(lattice.pitch_x, lattice.pitch_y);
}

/// That of a free cell, if it can be told without a flood.
std::optional<std::uint32_t> known_region(const Patch& patch, NodeIndex cell) {
  if (patch.is_surely_in_main_region(cell)) {
    return patch.main_region;
  }
  for (std::uint32_t gate = 0; gate < patch.gates.size(); ++gate) {
    if (patch.node_of_gate(gate) == cell) {
      return patch.gates[gate].region;
    }
  }
  return std::nullopt;
}

}  // namespace

std::size_t PatchSearch::spread(const Anchor& source, Heading heading, std::size_t gates,
                                const Anchor* other) {
  patch_ = source.patch;
  source_ = source.spot;
  is_all_free_ = gates > 0 && patch_->free_rows == all_bits && patch_->is_plain(patch_->least_cost);
  uses_wavefront_ = is_all_free_ || fits_wavefront(map_.lattice, *patch_);
  if (is_all_free_) {
    return 1;
  }
  if (uses_wavefront_) {
    CellSet targets;
    const std::optional<std::uint32_t> region =
        gates > 0 ? known_region(*patch_, source.links[0].node) : std::nullopt;
    for (std::uint32_t gate = 0; gate < gates; ++gate) {
      // Waiting for a gate of another region would flood this one to its last cell.
      if (!region || patch_->gates[gate].region == *region) {
        targets.add(patch_->node_of_gate(gate));
      }
    }
    if (other != nullptr) {
      targets.add(other->links[0].node);
    }
    wavefront_.enter(map_, *patch_);
    wavefront_.spread(source.links[0].node, targets);
    return wavefront_work;
  }
  nodes_.start(source, heading, NodeSearch::Range::one_patch, gates == 0 ? other : nullptr);
  std::size_t work = wavefront_work;
  while (nodes_.advance()) {
    ++work;
  }
  return work;
}

std::size_t PatchSearch::append_way(const Anchor& from, const Anchor& to, Path& path) {
  std::size_t work = 1;
  const Patch& patch = *from.patch;
  if (patch.is_plain(patch.least_cost) && is_clear(map_, from.spot, to.spot)) {
    path.push_back({to.spot});
    return work;
  }
  // A search is traced back to its source, so that is the end of the way.
  work += spread(to, Heading::inwards, 0, &from);
  if (uses_wavefront_) {
    wavefront_.trace(from.links[0].node, [&](const Spot& spot) { path.push_back({spot}); });
    path.push_back({to.spot});
  } else {
    append_found_way(nodes_, from, to, path);
  }
  return work;
}

float PatchSearch::cost_to(const Anchor& anchor) const {
  return uses_wavefront_ ? cost_by_wavefront(anchor.links[0].node, anchor.spot)
                         : nodes_.best_link(anchor).second;
}

float PatchSearch::cost_to_gate(std::uint32_t gate) const {
  const NodeIndex node = patch_->node_of_gate(gate);
  if (uses_wavefront_) {
    return cost_by_wavefront(node, patch_->spot_of_gate(gate));
  }
  // From the middles of two cells to their sides.
  const double rest = patch_->roadmap ? 0 : map_.lattice.longer_pitch() * patch_->least_cost;
  return nodes_.cost_of(nodes_.find(*patch_, node)) + static_cast<float>(rest);
}

float PatchSearch::cost_by_wavefront(NodeIndex cell, const Spot& spot) const {
  const double detour = is_all_free_ ? 0 : wavefront_.detour_to(cell) * map_.lattice.pitch_x;
  const double length = map_.lattice.distance(source_, spot) + detour;
  return static_cast<float>(length) * patch_->least_cost;
}

void append_found_way(const NodeSearch& search, const Anchor& from, const Anchor& to, Path& path) {
  search.trace(search.best_link(from).first, [&](const Spot& spot, bool is_drop) {
    path.push_back({spot, is_drop});
    return true;
  });
  path.push_back({to.spot});
}

}  // namespace terrain::detail::navigation
