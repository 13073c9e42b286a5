// A caller's position, joined to the walkable ground.
#pragma once

#include <optional>

#include "navigation/ground/walk_map.hpp"
#include "navigation/search/anchor.hpp"

namespace terrain::detail::navigation {

class NodeSearch;

struct Place {
  /// Whether it was joined. A character can also stand where it cannot get away.
  bool is_anchored() const { return anchor.patch != nullptr; }
  bool is_in_margin() const { return !(spot == anchor.spot); }

  Status status = Status::invalid;  ///< Why the character cannot stand there, or `ok`.
  Spot spot = {};
  /// The same, or just short of it if that is on the corner of a steep face.
  Spot footing = {};
  /// At the same spot, or a few paces away if that is in the margin of open ground.
  Anchor anchor = {};
  /// None in a pocket of cells that leads to no gate.
  std::optional<Components::Id> component = std::nullopt;
};

/// The anchor of a spot on open ground, with at most this many links. In a roadmap it may have
/// none.
/// They are the nearest, or the best for getting to the source of a `field`.
Anchor anchor_at(const WalkMap& map, const Spot& spot, std::size_t most_links,
                 const NodeSearch* field = nullptr);

std::optional<Components::Id> component_of(const WalkMap& map, const Anchor& anchor);

/// Leaves out the component, unless it needs one to choose an anchor.
Place find_anchor(const WalkMap& map, const Vector& position, std::size_t most_links,
                  const NodeSearch* field = nullptr);
/// Moves the place to its footing, which is where a route starts or ends.
Place find_place(const WalkMap& map, const Vector& position, std::size_t most_links);

/// `ok`, `unreachable` or `not_loaded`, for two places where the character can stand.
Status check_reach(const WalkMap& map, const Place& from, const Place& to);

}  // namespace terrain::detail::navigation
