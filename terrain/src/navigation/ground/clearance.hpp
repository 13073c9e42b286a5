// Exact tests of the character's diamond against the lattice's bits. They know nothing of props.
#pragma once

#include <optional>

#include "navigation/ground/walk_map.hpp"

namespace terrain::detail::navigation {

/// Whether the diamond meets no blocked half on its way. Both ends must be on the lattice.
bool is_clear(const WalkMap& map, const Spot& from, const Spot& to);

inline bool is_clear(const WalkMap& map, const Spot& spot) {
  return map.lattice.holds(spot) && is_clear(map, spot, spot);
}

/// What a clear way costs.
double cost_of_clear_way(const WalkMap& map, const Spot& from, const Spot& to);

/// Whether every half of a cell that has this corner is free.
bool is_free_at_corner(const WalkMap& map, std::int32_t column, std::int32_t row, int corner);
/// The same for the four cells around a vertex.
bool is_vertex_free(const WalkMap& map, std::int32_t column, std::int32_t row);

/// The clear spot in a cell that is nearest to another, unless the cell is blocked.
std::optional<Spot> nearest_clear_spot(const WalkMap& map, std::int32_t column, std::int32_t row,
                                       const Spot& to);

}  // namespace terrain::detail::navigation
