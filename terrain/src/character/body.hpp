// A character's settings, worked out into the constants that a step uses.
#pragma once

#include <algorithm>

#include "collision/search/tolerance.hpp"
#include "geometry/trigonometry.hpp"
#include "placing/barrier.hpp"
#include "terrain/character.hpp"

namespace terrain::detail {

struct Body {
  Body(const Grid& grid, const CharacterSettings& chosen)
      : settings(chosen),
        radius(chosen.radius),
        least_normal_z(std::max(cos_degrees(chosen.max_slope) - slope_slack, sheer_normal_z)),
        stride(std::max(std::clamp(chosen.step_height / 2.0, radius / 8, radius / 2),
                        std::min(grid.x.spacing, grid.y.spacing) / 256)),
        rounding(arithmetic_skin(grid, radius)),
        touch(std::min(radius / 2048, 2e-4) + 2 * rounding) {}

  bool can_stand_on(const Vector& normal) const { return normal.z >= least_normal_z; }

  /// How far from the ground a character that stands on it may be.
  double standing_gap() const { return 3 * touch - 4 * rounding; }

  /// How far to press a character into its surroundings, to feel what holds it: 6 mm by default.
  double feel() const { return radius / 64 + 8 * touch; }

  /// Where the lower sphere meets the terrain, when it stands at a barrier's point.
  Vector contact_with(const Barrier& ground) const {
    return ground.point + (upwards - ground.normal) * radius;
  }

  /// Of the normal's z, so that a slope built at the limit is walkable however it was rounded. That
  /// is 0.01° at 45°, and 0.8° on the level.
  static constexpr double slope_slack = 1e-4;
  /// Within about 1° of the vertical, a surface is a wall whatever the settings.
  static constexpr double sheer_normal_z = 0.02;

  const CharacterSettings& settings;
  double radius;
  double least_normal_z;
  /// The longest move that is judged by its ends alone. Nothing that the sphere would hit fits
  /// between them, and no rise that it could not step up.
  double stride;
  double rounding;  ///< What a query's floats may be off by.
  double touch;     ///< Nearer than this is in contact: 0.15 mm by default.
};

}  // namespace terrain::detail
