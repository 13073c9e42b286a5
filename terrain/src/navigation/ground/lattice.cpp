#include "navigation/ground/lattice.hpp"

namespace terrain::detail::navigation {
namespace {

/// The clearance beyond the radius, in radii. It is twice what a follower strays by at a corner.
constexpr double margin_in_radii = 1.0 / 16;
constexpr double greatest_inset = 0.495;

/// Where detail is wanted, cells are halved while they are wider than this, in radii.
constexpr double widest_detailed_cell = 16;
/// Then a patch still holds both diagonals of a checker pattern.
constexpr int most_halvings = patch_shift - 1;
/// No halving for detail alone takes a lattice past this many cells. A flow field visits them all.
constexpr std::int64_t most_detailed_cells = std::int64_t{1} << 22;

}  // namespace

Lattice::Lattice(const Grid& grid, double radius, bool wants_detail)
    : clearance(radius * (1 + margin_in_radii)),
      origin_x(grid.x.origin),
      origin_y(grid.y.origin),
      pitch_x(grid.x.spacing),
      pitch_y(grid.y.spacing) {
  rescale(grid);
  spread.fill(-1);
  const auto shorter_pitch = [&] { return std::min(pitch_x, pitch_y); };
  if (inset_for(clearance) <= greatest_inset) {
    while (wants_detail && shorter_pitch() > widest_detailed_cell * radius &&
           halvings < most_halvings && columns * rows * 4 <= most_detailed_cells) {
      ++halvings;
      rescale(grid);
    }
    inset = inset_for(clearance);
  } else {
    // A spread is whole cells, so they are made from a quarter to one and a half clearances wide.
    while (shorter_pitch() >= 1.5 * clearance) {
      ++halvings;
      rescale(grid);
    }
    while (shorter_pitch() < clearance / 4) {
      ++doublings;
      rescale(grid);
    }
    choose_spread();
  }
  for (int parity = 0; parity < 2; ++parity) {
    for (int column = 0; column < patch_cells; ++column) {
      anti_rows[parity] |= static_cast<Bits>(grid.diagonals().anti_bit(column >> halvings, parity))
                           << column;
    }
  }
}

/// The least diamond that holds a circle.
double Lattice::inset_for(double distance) const {
  return distance * std::sqrt(1 / (pitch_x * pitch_x) + 1 / (pitch_y * pitch_y));
}

void Lattice::rescale(const Grid& grid) {
  const double scale = std::ldexp(1.0, doublings - halvings);
  pitch_x = grid.x.spacing * scale;
  pitch_y = grid.y.spacing * scale;
  columns = static_cast<std::int64_t>(std::ceil(grid.x.cells / scale));
  rows = static_cast<std::int64_t>(std::ceil(grid.y.cells / scale));
}

void Lattice::choose_spread() {
  const double beyond_the_diamond = clearance - greatest_inset / inset_for(1);
  double least_gap = clearance;  // From a blocked cell to one that stays free.
  for (int row = 0; row <= most_spread; ++row) {
    for (int column = 0; column <= most_spread; ++column) {
      const double gap = distance({}, {std::max(column - 1.0, 0.0), std::max(row - 1.0, 0.0)});
      if (gap < beyond_the_diamond) {
        spread[row] = column;
        halo = std::max({halo, row, column});
      } else {
        least_gap = std::min(least_gap, gap);
      }
    }
  }
  inset = inset_for(std::max(clearance - least_gap, clearance * margin_in_radii));
}

}  // namespace terrain::detail::navigation
