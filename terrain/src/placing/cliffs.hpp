// What counts as a cliff to a resting body, and where its foot is.
#pragma once

#include <optional>
#include <utility>

#include "collision/search/contact.hpp"
#include "placing/barrier.hpp"

namespace terrain::detail {

/// Ground steeper than 50° holds nothing: it is the face of a cliff.
constexpr double cliff_gradient = 1.2;

inline bool is_cliff(const Rest& ground) {
  const double z = ground.normal.z;
  return z * z * (1 + cliff_gradient * cliff_gradient) < 1;
}

/// In how many steps the way from the middle to a contact is searched for a brink or a foot.
constexpr int spoke_steps = 16;

/// The share of a spoke, which ends at `offset`, that is past the foot of a cliff higher than
/// `far`. `ground_under(offset)` gives a contact whose measure is its height.
template <class GroundUnder>
std::optional<double> share_past_foot(const Vector& offset, const Vector& spoke, double far,
                                      GroundUnder ground_under) {
  const auto rest_at = [&](double share) { return ground_under(offset - spoke * share); };
  const auto climbs = [&](const Answer<Rest>& from, const Answer<Rest>& to, double share) {
    return from && to &&
           (is_cliff(*to) ? dot(convert<double>(to->normal), horizontal(spoke)) < 0
                          : to->height - from->height > cliff_gradient * length(spoke) * share);
  };
  // Outwards from the middle, to where the last steep climb begins.
  constexpr double stride = 1.0 / spoke_steps;
  double share = 1;
  Answer<Rest> foot = rest_at(share);
  Answer<Rest> top = foot;
  const auto is_high = [&] { return foot && top && top->height - foot->height > far; };
  for (int step = spoke_steps - 1; step >= 0 && !is_high(); --step) {
    const Answer<Rest> before = std::exchange(top, rest_at(step * stride));
    if (!climbs(before, top, stride)) {
      share = step * stride;
      foot = top;
    }
  }
  if (share > 0 && !is_high() && top && is_cliff(*top)) {
    // The end is low on a face, which may go on up.
    const Vector uphill = unit(horizontal(convert<double>(top->normal))) * -far;
    top = ground_under(offset + uphill);
  }
  if (!is_high()) {
    return std::nullopt;
  }
  // Closing in on the foot keeps the pose from jumping by a stride.
  constexpr int halvings = 10;
  for (int halving = 1; halving <= halvings; ++halving) {
    const double part = stride / (1 << halving);
    const Answer<Rest> ground = rest_at(share - part);
    if (ground && !is_cliff(*ground) && !climbs(foot, ground, part)) {
      share -= part;
      foot = ground;
    }
  }
  return share;
}

}  // namespace terrain::detail
