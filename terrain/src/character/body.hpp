// A character's settings, worked out into the constants that a step uses.
#pragma once

#include <algorithm>

#include "character/props/solid.hpp"
#include "collision/search/tolerance.hpp"
#include "geometry/trigonometry.hpp"
#include "placing/barrier.hpp"
#include "terrain/character.hpp"

namespace terrain::detail {

/// So small a part of a cell that the terrain has no features within it, and yet far above
/// rounding.
inline double sliver_of(const Grid& grid) { return std::min(grid.x.spacing, grid.y.spacing) / 256; }

struct Body {
  Body(const Grid& grid, const CharacterSettings& chosen, const Environment& environment)
      : settings(chosen),
        radius(chosen.radius),
        least_normal_z(std::max(cos_degrees(chosen.max_slope) - slope_slack, sheer_normal_z)),
        stride(std::max(std::clamp(chosen.step_height / 2.0, radius / 8, radius / 2),
                        environment.props == nullptr ? sliver_of(grid)
                                                     : std::min(sliver_of(grid), radius / 2))),
        rounding(arithmetic_skin(grid, radius)),
        touch(std::min(radius * touch_share, widest_touch) + 2 * rounding) {}

  double height() const { return settings.height; }
  /// From the centre of its lower sphere to that of its upper one.
  Vector shaft() const { return upwards * (height() - 2 * radius); }

  /// Holds the capsule.
  Bounds bounds_at(const Vector& position) const {
    return {position - Vector{radius, radius, 0}, position + Vector{radius, radius, height()}};
  }

  bool can_stand_on(const Vector& normal) const { return normal.z >= least_normal_z; }

  // How deep in a surface a position may be. Each allows more than the last, so that what one stage
  // has accepted, the next does not refuse by rounding.

  /// At the end of a move that was solved against that surface.
  double solving_depth() const { return touch / 4; }
  /// At the target of a stride.
  double aiming_depth() const { return touch / 2; }
  /// At the end of a stride, or in a wedge with no way out.
  double wedging_depth() const { return 0.75 * touch; }
  /// How far two kinds of query may disagree about a place of rest, up or down.
  double resting_error() const { return 2 * touch; }

  /// The most that the foot of a lip or a step can be below a character that stands on it.
  double deepest_step() const {
    return std::max(settings.step_height, settings.snap_distance) * (1 + hill_allowance);
  }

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
  /// On a hillside, the hill's own rise is no part of a lip. It may add this much to a lip's limit.
  static constexpr double hill_allowance = 1.0 / 3;
  /// A gap that is this share of the radius cannot be seen, and nor can one of 0.2 mm.
  static constexpr double touch_share = 1.0 / 2048;
  static constexpr double widest_touch = 2e-4;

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
