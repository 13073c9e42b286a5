// The detail of a patch that has props or drops: places to stand, and straight ways between them.
// It is as fine as the props are, whatever the size of a cell, and may have many floors.
#pragma once

#include <compare>
#include <memory>
#include <span>
#include <vector>

#include "navigation/ground/lattice.hpp"

namespace terrain::detail::navigation {

struct Roadmap {
  struct Node {
    bool operator==(const Node&) const = default;

    Spot spot;
    std::uint32_t first_edge = 0;
    std::uint32_t region = 0;
  };

  /// Both ends list an edge. A drop can only be walked down.
  enum class Passage : std::uint8_t { both_ways, down, up };
  struct Edge {
    bool operator==(const Edge&) const = default;

    std::uint32_t to = 0;
    float cost = 0;
    Passage passage = Passage::both_ways;
    bool is_bare = false;  ///< It is on the terrain throughout.
  };

  /// What a rehearsal found, which a repair need not find again if nothing near it has changed.
  struct Rehearsed {
    bool operator==(const Rehearsed&) const = default;

    std::uint32_t from = 0;
    std::uint32_t to = 0;
    float cost = 0;  ///< Infinity if there is no way.
  };

  std::span<const Edge> edges_of(std::size_t node) const {
    const std::size_t end = node + 1 < nodes.size() ? nodes[node + 1].first_edge : edges.size();
    return {edges.data() + nodes[node].first_edge, edges.data() + end};
  }

  bool operator==(const Roadmap&) const = default;

  std::vector<Node> nodes;
  std::vector<Edge> edges;
  std::vector<Rehearsed> rehearsed;  ///< In order.
};

inline bool are_equal(const std::unique_ptr<Roadmap>& one, const std::unique_ptr<Roadmap>& other) {
  return one && other ? *one == *other : one == other;
}

}  // namespace terrain::detail::navigation
