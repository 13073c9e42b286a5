// A parabola against every triangle of the oracle, in map coordinates.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>

#include "support/oracle.hpp"

namespace terrain::test {

/// At the fraction f it is at from + travel·f, less drop·f² in height.
struct Parabola {
  /// The one between two points that sags by `sag`·f·(1 − f).
  static Parabola sagging(const Vec3d& from, const Vec3d& to, double sag) {
    return {from, to - from - Vec3d(0, 0, sag), -sag};
  }

  Vec3d at(double f) const { return from + travel * f - Vec3d(0, 0, drop * f * f); }
  double over(const Facet& facet, double f) const {
    return at(f).z() - facet.height_at(at(f).x(), at(f).y());
  }

  /// Calls `visit(facet, first, turn, last)` for each triangle that it is over before `end`. Its
  /// height over the triangle only rises or only falls on either side of `turn`.
  template <class Visit>
  void for_each_facet(const Oracle& oracle, double end, Visit visit) const {
    // In plain numbers, since Eigen's are slow in a build that is not optimised.
    const std::array<double, 4> track = {from.x(), from.y(), travel.x(), travel.y()};
    const auto [x, y, dx, dy] = track;
    for (const Facet& facet : oracle.facets()) {
      const double* const low = facet.min.data();
      const double* const high = facet.max.data();
      if (std::abs((low[0] - x) * dy - (low[1] - y) * dx) >
          2 * ((high[0] - low[0]) * std::abs(dy) + (high[1] - low[1]) * std::abs(dx))) {
        continue;
      }
      double first = 0;
      double last = end;
      for (int side = 0; side < 3 && first <= last; ++side) {
        const Vec3d edge = facet.corners[(side + 1) % 3] - facet.corners[side];
        const Vec3d start = from - facet.corners[side];
        const double inside = edge.x() * start.y() - edge.y() * start.x();
        const double rate = edge.x() * travel.y() - edge.y() * travel.x();
        if (rate == 0) {
          last = inside < 0 ? -1 : last;
        } else if (rate > 0) {
          first = std::max(first, -inside / rate);
        } else {
          last = std::min(last, -inside / rate);
        }
      }
      if (first <= last) {
        const double gain = travel.dot(facet.normal) / facet.normal.z();
        visit(facet, first, drop == 0 ? first : std::clamp(gain / (2 * drop), first, last), last);
      }
    }
  }

  /// Its least height over the ground up to a fraction, and infinity if there is none.
  double clearance(const Oracle& oracle, double end = 1) const {
    double least = std::numeric_limits<double>::infinity();
    for_each_facet(oracle, end, [&](const Facet& facet, double first, double turn, double last) {
      least = std::min({least, over(facet, first), over(facet, turn), over(facet, last)});
    });
    return least;
  }

  /// The first fraction at which it passes down through the surface, by bisection.
  std::optional<double> first_crossing(const Oracle& oracle) const {
    std::optional<double> crossing;
    for_each_facet(oracle, 1, [&](const Facet& facet, double first, double turn, double last) {
      for (auto [above, below] : {std::pair(first, turn), std::pair(turn, last)}) {
        if (over(facet, above) >= 0 && over(facet, below) < 0) {
          for (int step = 0; step < 50; ++step) {
            const double middle = (above + below) / 2;
            (over(facet, middle) >= 0 ? above : below) = middle;
          }
          crossing = std::min(above, crossing.value_or(1));
        }
      }
    });
    return crossing;
  }

  Vec3d from;
  Vec3d travel;
  double drop = 0;
};

}  // namespace terrain::test
