// A prop as it is seen from above: a rectangle or a circle that covers it.
#pragma once

#include <optional>

#include "character/props/prop_store.hpp"
#include "grid/sample_coding.hpp"

namespace terrain::detail::navigation {

/// Shares of a straight way.
struct Span {
  double first = 0;
  double last = 1;
};

struct Outline {
  Outline(const PropStore& props, PropIndex index);

  /// Where a way is within `margin` of it. A rectangle's corners are then cut at 45°.
  std::optional<Span> crossing(const Vector& from, const Vector& to, double margin) const;

  /// A place by its offsets from the centre, along the length and across it.
  Vector at(double along, double across) const {
    return {centre.x + axis.x * along - axis.y * across,
            centre.y + axis.y * along + axis.x * across, 0};
  }

  Vector centre;
  Vector axis = {1, 0, 0};
  double half_length = 0;  ///< Both are the radius of a circle.
  double half_width = 0;
  bool is_round = false;
  bool is_level = false;  ///< Its top is.
  double bottom = 0;
  double top = 0;
  /// The heights between which it fills the outline: all of an upright prop, the equator of a
  /// sphere, and none of a tilted box.
  double full_from = infinity;
  double full_to = -static_cast<double>(infinity);
};

/// All heights over the rectangle around two places, and a margin.
inline Bounds column_around(const Vector& one, const Vector& other, double margin) {
  // Beyond any prop, and finite.
  constexpr double sky = 1e12;
  return {{std::min(one.x, other.x) - margin, std::min(one.y, other.y) - margin, -sky},
          {std::max(one.x, other.x) + margin, std::max(one.y, other.y) + margin, sky}};
}

/// A corner that is cut at 45° reaches this many margins from the prop, at most.
constexpr double cut_corner_reach = 1.083;

}  // namespace terrain::detail::navigation
