// Gives a patch its gates, its roadmap if it needs one, and the costs of crossing it.
#pragma once

#include "navigation/building/crossings.hpp"
#include "navigation/building/roadmap_edges.hpp"

namespace terrain::detail::navigation {

class Linker {
 public:
  explicit Linker(const WalkMap& map) : map_(map), crossings_(map) {}

  /// The lattice's cells in which a way may have changed since the patches were last linked.
  std::vector<GridRect> changed;

  /// Its neighbours must have their free halves and their drops. Returns whether it has changed,
  /// which it takes for granted if told so.
  bool link(Patch& patch, bool has_changed);

 private:
  void list_gates(const Patch& patch);
  void add_drop_gates(const Patch& from, const Patch& to, bool is_outwards);
  NodeIndex add_stop(const Spot& spot, bool is_sink = false);
  std::unique_ptr<Roadmap> make_roadmap(Patch& patch);

  const WalkMap& map_;
  CrossingFinder crossings_;
  std::array<std::uint16_t, 5> first_gate_on_ = {};
  std::vector<Spot> stops_;  ///< The gates come first.
  std::vector<bool> sinks_;  ///< For each stop, whether it is the foot of a drop in another patch.
  std::vector<std::pair<Spot, NodeIndex>> drops_out_;
  bool has_drop_gates_ = false;
};

}  // namespace terrain::detail::navigation
