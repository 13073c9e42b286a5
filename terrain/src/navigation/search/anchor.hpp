// The two ends of a search, and the path between them.
#pragma once

#include <vector>

#include "base/short_list.hpp"
#include "navigation/ground/patch.hpp"

namespace terrain::detail::navigation {

/// A spot on open ground, with the nodes that it can walk straight to: its cell, or in a roadmap a
/// few nodes of one region.
struct Anchor {
  struct Link {
    NodeIndex node = 0;
    float cost = 0;
  };
  static constexpr std::size_t most_links = 8;

  std::span<const Link> all_links() const { return {links.data(), link_count}; }
  void add(NodeIndex node, double cost) { links[link_count++] = {node, static_cast<float>(cost)}; }

  Spot spot;
  const Patch* patch = nullptr;
  std::array<Link, most_links> links = {};
  std::size_t link_count = 0;
};

inline Anchor anchor_of_gate(const Patch& patch, std::uint32_t gate) {
  Anchor anchor = {patch.spot_of_gate(gate), &patch};
  anchor.add(patch.node_of_gate(gate), 0);
  return anchor;
}

/// Whether a search finds the ways that lead from its source, or those that lead to it.
enum class Heading : std::uint8_t { outwards, inwards };

struct PathPoint {
  Spot spot;
  bool is_drop = false;  ///< The way from the point before is one.
};

/// Each point can be walked to from the one before, in a straight line.
using Path = std::vector<PathPoint>;

}  // namespace terrain::detail::navigation
