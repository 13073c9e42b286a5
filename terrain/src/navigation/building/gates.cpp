#include "navigation/building/gates.hpp"

#include "navigation/building/stops.hpp"

namespace terrain::detail::navigation {
namespace {

/// A longer run of open sides has more than one gate. The smoother takes the kinks out of a route,
/// but they sway its choice of a way.
constexpr int longest_run = 11;

/// A run's cells must be joined along the border on both sides, so that one gate serves them all.
void find_gates_on_terrain(const WalkMap& map, const Patch& patch, Side side,
                           std::vector<Spot>& gates) {
  const Side onwards = side == east || side == west ? north : east;
  const auto cell_at = [&](int along) {
    const auto [column, row] = cell_on_side(side, along);
    return std::array{patch.column * patch_cells + column, patch.row * patch_cells + row};
  };
  const auto goes_on = [&](std::int32_t column, std::int32_t row) {
    return map.is_open(column, row, onwards) &&
           map.cost_in(column, row) == map.cost_in(column + step_x(onwards), row + step_y(onwards));
  };
  int run = 0;
  for (int along = 0; along < patch_cells; ++along) {
    const auto [column, row] = cell_at(along);
    if (!map.is_open(column, row, side)) {
      continue;
    }
    ++run;
    if (along < patch_mask && goes_on(column, row) &&
        goes_on(column + step_x(side), row + step_y(side)) &&
        map.is_open(column + step_x(onwards), row + step_y(onwards), side)) {
      continue;
    }
    const int count = (run + longest_run - 1) / longest_run;
    for (int gate = 0; gate < count; ++gate) {
      const auto [x, y] = cell_at(along + 1 - run + (2 * gate + 1) * run / (2 * count));
      gates.push_back(middle_of_side(x, y, side));
    }
    run = 0;
  }
}

}  // namespace

void find_gates(const WalkMap& map, const Patch& patch, Side side, std::vector<Spot>& gates) {
  const std::size_t first = gates.size();
  find_gates_on_terrain(map, patch, side, gates);
  if (map.props() != nullptr) {
    const Spot from = {patch.corner().x + int{side == east} * patch_cells,
                       patch.corner().y + int{side == north} * patch_cells};
    const Spot to = {patch.corner().x + int{side != west} * patch_cells,
                     patch.corner().y + int{side != south} * patch_cells};
    find_stops_on_border(map, from, to, gates, first);
  }
}

}  // namespace terrain::detail::navigation
