#include "navigation/plain_dijkstra.hpp"

#include <numeric>
#include <queue>

#include "terrain/surface.hpp"

namespace terrain::test {
namespace {

constexpr float no_way = std::numeric_limits<float>::infinity();

}  // namespace

PlainDijkstra::PlainDijkstra(const World& world, const WalkableGround& ground, int points_in_a_cell)
    : world_(world),
      points_in_a_cell_(points_in_a_cell),
      columns_((world.terrain.layout().columns - 1) * points_in_a_cell),
      rows_((world.terrain.layout().rows - 1) * points_in_a_cell) {
  for (int y = 0; y <= 3; ++y) {
    for (int x = -3; x <= 3; ++x) {
      if (std::gcd(x, y) == 1 && (y > 0 || x > 0)) {
        moves_.push_back({x, y});
      }
    }
  }
  std::vector<Vec3d> positions;
  std::vector<bool> is_open;
  for (int point = 0; point < size(); ++point) {
    positions.push_back(position_of(point));
    is_open.push_back(is_open_ground(ground, positions.back()));
  }
  for (int point = 0; point < size(); ++point) {
    for (int move = 0; move < std::ssize(moves_); ++move) {
      const auto [x, y] = moves_[move];
      const int next = point + y * columns_ + x;
      const bool is_free =
          point % columns_ + x >= 0 && point % columns_ + x < columns_ && next < size() &&
          is_open[point] && is_open[next] &&
          check_straight_way(ground, positions[point], positions[next]) == Status::ok;
      costs_.push_back(is_free ? static_cast<float>(cost_of(point, move)) : no_way);
    }
  }
}

Vec3d PlainDijkstra::position_of(int point) const {
  const Layout& layout = world_.terrain.layout();
  const auto [row, column] = std::div(point, columns_);
  return world_.at(layout.origin_x + column * layout.spacing_x / points_in_a_cell_,
                   layout.origin_y + row * layout.spacing_y / points_in_a_cell_);
}

double PlainDijkstra::cost_of(int point, int move) const {
  const Layout& layout = world_.terrain.layout();
  const double x = moves_[move][0] * layout.spacing_x / points_in_a_cell_;
  const double y = moves_[move][1] * layout.spacing_y / points_in_a_cell_;
  if (world_.material_costs.empty()) {
    return std::hypot(x, y);
  }
  // Every sixth of a move lies in one cell.
  const Vec3d start = world_.swap_up(position_of(point));
  double sum = 0;
  for (int part = 0; part < 6; ++part) {
    const double share = (part + 0.5) / 6;
    sum += world_.material_costs.at(
        surface_at(world_.terrain, start.x() + x * share, start.y() + y * share)->material);
  }
  return std::hypot(x, y) * sum / 6;
}

std::vector<double> PlainDijkstra::costs_from(int start) const {
  std::vector<double> costs(static_cast<std::size_t>(size()), no_way);
  using Entry = std::pair<double, int>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  const auto reach = [&](int point, double cost) {
    if (cost < costs[point]) {
      costs[point] = cost;
      open.emplace(cost, point);
    }
  };
  for (reach(start, 0); !open.empty();) {
    const auto [cost, point] = open.top();
    open.pop();
    for (std::size_t move = 0; cost == costs[point] && move < moves_.size(); ++move) {
      const int offset = moves_[move][1] * columns_ + moves_[move][0];
      if (point + offset < size()) {
        reach(point + offset, cost + costs_[point * moves_.size() + move]);
      }
      if (point >= offset) {
        reach(point - offset, cost + costs_[(point - offset) * moves_.size() + move]);
      }
    }
  }
  return costs;
}

}  // namespace terrain::test
