// A caller's position, joined to the walkable ground.
#pragma once

#include <optional>

#include "navigation/search/anchoring.hpp"

namespace terrain::detail::navigation {

struct Place {
  /// Whether it was joined. A character can also stand where it cannot get away.
  bool is_anchored() const { return anchor.patch != nullptr; }
  bool is_in_margin() const { return !(spot == anchor.spot); }
  /// From its footing to its anchor.
  Course way_out() const { return {footing, trail, anchor.spot}; }

  Status status = Status::invalid;  ///< Why the character cannot stand there, or `ok`.
  Spot spot = {};
  /// The same, or just short of it if that is on steep ground.
  Spot footing = {};
  /// At the same spot, or a few paces away if that is in the margin of open ground.
  Anchor anchor = {};
  /// None in a pocket of cells that leads to no gate and no pass.
  std::optional<Passes::Area> area = std::nullopt;
  /// Unless the way to the anchor is straight.
  std::optional<Trail> trail = std::nullopt;
};

/// Leaves out the area, unless it needs one to choose an anchor.
Place find_anchor(const WalkMap& map, const Vector& position, std::size_t most_links,
                  const NodeSearch* field = nullptr);
/// Moves the place to its footing, which is where a route starts or ends.
Place find_place(const WalkMap& map, const Vector& position, std::size_t most_links);
Place place_on_open_ground(const WalkMap& map, const Spot& spot);

/// `ok`, `unreachable` or `not_loaded`, for two places where the character can stand.
Status check_reach(const WalkMap& map, const Place& from, const Place& to);

}  // namespace terrain::detail::navigation
