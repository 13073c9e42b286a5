// Firm ground: terrain on which the character's lower sphere rests at a walkable angle.
//
// Every stride that ends on it is taken, whatever its length. It holds all open ground that is not
// a lip, and also most of the margin, the crest of a ridge between steep faces, and the gaps
// between steep triangles that are smaller than the character. The lattice cannot show those.
#pragma once

#include "navigation/ground/walk_map.hpp"

namespace terrain::detail::navigation {

/// It must not be too deep or forbidden either.
bool is_firm(const WalkMap& map, const Spot& spot);

/// Whether it is firm along a straight way and as far beside it as a follower strays, with no prop
/// near.
bool is_firm_way(const WalkMap& map, const Spot& from, const Spot& to);

/// Whether a straight way runs along a border of the map, and that is a wall.
bool is_along_border(const WalkMap& map, const Spot& from, const Spot& to);
/// Whether the character gets along such a way and back, with no prop near. It need not be firm,
/// since the wall holds a character against a steep face beside it.
bool can_edge_along(const WalkMap& map, const Spot& from, const Spot& to);

/// Whether a straight way is gentle, with the terrain falling away on both sides of its middle.
/// Four heights tell that, so it is far quicker than `is_firm`.
bool is_gentle_crest(const WalkMap& map, const Spot& from, const Spot& to);

/// The open ground in the cell that has a vertex for this corner, if a firm way leads there.
std::optional<Spot> firm_way_into_cell(const WalkMap& map, const Vertex& vertex, int corner);

}  // namespace terrain::detail::navigation
