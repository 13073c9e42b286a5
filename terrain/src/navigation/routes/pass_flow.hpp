// The part of a flow field that leads through passes.
//
// The field is spread in rounds. The first covers the goal's own area, and each later one starts
// from the passes that lead from areas not yet covered into those that are.
#pragma once

#include <climits>

#include "navigation/routes/place.hpp"
#include "navigation/search/node_search.hpp"

namespace terrain::detail::navigation {

class PassFlow {
 public:
  /// Carries on a search that has finished its first round, up to a cost.
  void spread(const WalkMap& map, NodeSearch& search, const Spot& goal, float max_cost);

  /// The entrance of the pass from which the search started at this node, if any.
  std::optional<Spot> entrance_at(const WalkMap& map, NodeSearch::Id source) const;
  /// Whether a node's way to the goal takes a pass.
  bool leads(NodeSearch::Id node) const { return node < led_.size() && led_[node]; }

  struct Step {
    Spot target;
    double cost = 0;
  };
  /// The step of a character on the terrain that is on its way through a pass, if it is.
  std::optional<Step> step_at(const WalkMap& map, const NodeSearch& search, const Spot& spot) const;

  std::size_t memory_bytes() const {
    return bytes_of(uses_) + bytes_of(sources_) + bytes_of(round_of_area_) + led_.size() / CHAR_BIT;
  }

 private:
  struct Use {
    std::uint32_t round = 0;  ///< 0 if the pass is not used.
    int entrance = 0;
    float cost_beyond = 0;
  };

  /// A pass that the field has not come to, with the anchors of its ends.
  struct Mouths {
    std::uint32_t pass = 0;
    std::array<Anchor, 2> anchors;
  };
  /// A node that the search has started from, and its pass.
  using Source = std::pair<NodeSearch::Id, std::uint32_t>;

  bool touches_area_before(const WalkMap& map, const NodeSearch& search, const Spot& spot,
                           std::uint32_t round) const;
  bool start_round(const WalkMap& map, NodeSearch& search, float max_cost, std::uint32_t round,
                   std::vector<Mouths>& waiting);

  std::vector<Use> uses_;                     ///< For each pass.
  std::vector<Source> sources_;               ///< In order.
  std::vector<std::uint32_t> round_of_area_;  ///< 0 unless a pass leads out of it.
  std::vector<bool> led_;                     ///< For each node.
};

}  // namespace terrain::detail::navigation
