#include "profile/leg.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace terrain::cli {
namespace {

/// In cells. Cuts that are nearer to each other are one, such as the three at a vertex. It is
/// above the rounding of a coordinate on Earth with cells of a centimetre.
constexpr double same_cut = 1e-7;

constexpr double never = std::numeric_limits<double>::infinity();

/// The leg along one axis. A share runs from 0 at its start to 1 at its end.
class LegAxis {
 public:
  LegAxis(double from, double to, double origin, double spacing, std::int32_t samples)
      : origin_(origin),
        spacing_(spacing),
        last_line_(samples - 1),
        start_(in_cells(from)),
        delta_(in_cells(to) - start_) {}

  double cells() const { return std::abs(delta_); }
  double at(double share) const { return start_ + share * delta_; }
  bool has_cell(double cell) const { return cell >= 0 && cell < last_line_; }

  /// Narrows a range of shares to where the leg is between two coordinates.
  void clip(double low, double high, double& enters, double& leaves) const {
    if (delta_ != 0) {
      enters = std::max(enters, share_at(in_cells(delta_ > 0 ? low : high)));
      leaves = std::min(leaves, share_at(in_cells(delta_ > 0 ? high : low)));
    } else if (start_ < in_cells(low) - same_cut || start_ > in_cells(high) + same_cut) {
      enters = never;
    }
  }

  /// Where it next crosses a line of samples.
  double next_line(double share) const {
    const double direction = delta_ > 0 ? 1 : -1;
    const double line = direction * std::floor(direction * at(share) + same_cut) + direction;
    return delta_ != 0 && line >= 0 && line <= last_line_ ? share_at(line) : never;
  }

  /// Takes the rounding out of a coordinate that lies on a line.
  double tidied(double coordinate) const {
    const double line = std::round(in_cells(coordinate));
    const bool is_on_line = delta_ != 0 && std::abs(in_cells(coordinate) - line) < same_cut;
    return is_on_line ? origin_ + line * spacing_ : coordinate;
  }

 private:
  double in_cells(double coordinate) const { return (coordinate - origin_) / spacing_; }
  double share_at(double cells) const { return (cells - start_) / delta_; }

  double origin_;
  double spacing_;
  double last_line_;
  double start_;
  double delta_;
};

bool has_main_diagonal(Diagonal diagonal, double column, double row) {
  if (diagonal == Diagonal::main || diagonal == Diagonal::anti) {
    return diagonal == Diagonal::main;
  }
  return std::fmod(diagonal == Diagonal::checker ? column + row : row, 2) == 0;
}

/// Between two shares that lie within one cell.
double diagonal_crossing(Diagonal diagonal, const LegAxis& x, const LegAxis& y, double enters,
                         double leaves) {
  const double column = std::floor(x.at((enters + leaves) / 2));
  const double row = std::floor(y.at((enters + leaves) / 2));
  if (!x.has_cell(column) || !y.has_cell(row)) {
    return never;
  }
  const auto side = [&](double share) {
    const double across = x.at(share) - column;
    const double along = y.at(share) - row;
    return has_main_diagonal(diagonal, column, row) ? across - along : across + along - 1;
  };
  const double before = side(enters);
  const double after = side(leaves);
  const bool crosses = std::min(before, after) < -same_cut && std::max(before, after) > same_cut;
  return crosses ? std::lerp(enters, leaves, before / (before - after)) : never;
}

}  // namespace

Waypoint between(const Waypoint& from, const Waypoint& to, double share) {
  return {from.x + share * (to.x - from.x), from.y + share * (to.y - from.y),
          from.z + share * (to.z - from.z)};
}

void cut_leg(const Layout& layout, const Extent& covered, const Waypoint& from, const Waypoint& to,
             const std::function<void(const Waypoint&)>& visit) {
  const LegAxis x(from.x, to.x, layout.origin_x, layout.spacing_x, layout.columns);
  const LegAxis y(from.y, to.y, layout.origin_y, layout.spacing_y, layout.rows);
  const double same_share = same_cut / std::max(x.cells(), y.cells());
  double last_cut = 0;
  const auto cut_at = [&](double share) {
    if (share > last_cut + same_share && share < 1 - same_share) {
      const Waypoint point = between(from, to, share);
      visit({x.tidied(point.x), y.tidied(point.y), point.z});
      last_cut = share;
    }
  };

  double share = 0;
  double leaves = 1;
  x.clip(covered.min_x, covered.max_x, share, leaves);
  y.clip(covered.min_y, covered.max_y, share, leaves);
  if (share < leaves) {
    cut_at(share);
  }
  while (share < leaves) {
    const double line = std::min({x.next_line(share), y.next_line(share), leaves});
    // On a leg that starts absurdly far away, rounding could otherwise keep it in one place.
    const double next = std::max(line, std::nextafter(share, never));
    cut_at(diagonal_crossing(layout.diagonal, x, y, share, next));
    cut_at(next);
    share = next;
  }
  visit(to);
}

}  // namespace terrain::cli
