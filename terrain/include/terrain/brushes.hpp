// Digging, flattening and painting by world coordinates.
//
// A brush is clipped at the borders, leaves voids void, and is deterministic, as queries are.
// Where a tile is not attached it reads the ground from the world's source, so the result is as if
// the tile had been there. After an error nothing has changed. It takes the maps that shape
// queries do.
#pragma once

#include <cstdint>
#include <span>

#include "terrain/edits.hpp"

namespace terrain {

/// A point or a rectangle, seen from above, and the ground within `radius` of it.
///
///          .-----------------.
///         /   +-----------+   \         The effect is full within the rectangle and for
///        |    |   (x, y)  |<-->|        hardness · radius around it. From there it fades
///         \   +-----------+   /         smoothly, to nothing at the radius.
///          '-----------------'
struct Brush {
  double x = 0;
  double y = 0;  ///< The world's z if y is up.
  /// `raise_ground` and `paint_layer` widen it to a cell's diagonal, so that no brush falls between
  /// samples. With a brush that has no area, they change nothing.
  double radius = 0;
  double hardness = 0;     ///< From 0, for a bowl, to 1, for a sheer edge.
  double half_length = 0;  ///< Along x, before the rectangle is turned.
  double half_width = 0;
  double angle = 0;  ///< In degrees, from x towards the second axis.
};

/// Raises the ground by `amount` where the effect is full, or digs if it is negative. However
/// small the amounts, they add up, to the precision of a float.
Result<DirtyRegion> raise_ground(Terrain& terrain, const Brush& brush, float amount) noexcept;

/// Levels the ground at `height`, for a building: every triangle that reaches into the rectangle
/// becomes level, and beyond those the ground blends back over the radius.
Result<DirtyRegion> flatten_ground(Terrain& terrain, const Brush& brush, float height) noexcept;

/// Paints the cells whose middle the brush covers, and the one under (x, y). Hardness plays no
/// part.
Result<DirtyRegion> paint_material(Terrain& terrain, const Brush& brush,
                                   MaterialId material) noexcept;

/// Blends the first one to four channels of a layer towards `value`, as far as the effect is full.
Result<DirtyRegion> paint_layer(Terrain& terrain, const Brush& brush, std::int32_t layer,
                                std::span<const float> value) noexcept;

}  // namespace terrain
