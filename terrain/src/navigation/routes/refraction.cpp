#include "navigation/routes/refraction.hpp"

#include "navigation/ground/clearance.hpp"
#include "navigation/search/nearest_few.hpp"

namespace terrain::detail::navigation {
namespace {

/// In cells. A leg is taken in pieces, each with the vertices that are so near it to either side,
/// and past its ends. Pieces overlap, since a way need not pass vertices in the route's order.
constexpr int longest_piece = 2;
constexpr int widest_bend = 2;
constexpr int overlap = 1;
/// No such vertex is more columns or rows from the middle of its piece.
constexpr int reach = 4;
constexpr std::size_t most_bends_of_a_piece = 64;

/// How many of the points before one it may be joined to.
constexpr std::size_t points_behind = 20;

/// Just off a vertex, on the side of the cheaper cells, unless all four cost the same. A way along
/// a side of the cells then has their cost.
std::optional<Spot> cheap_side_of(const WalkMap& map, const Vertex& vertex) {
  std::array<float, 4> costs;
  for (int corner = 0; corner < 4; ++corner) {
    const Vertex cell = vertex.cell_with_corner(corner);
    costs[corner] = map.cost_in(cell.column, cell.row);
  }
  const auto [least, greatest] = std::ranges::minmax_element(costs);
  if (*least == *greatest) {
    return std::nullopt;
  }
  const auto towards_cheaper = [](float ahead, float behind) {
    return ahead <= behind ? Lattice::inset_slack : -Lattice::inset_slack;
  };
  return Spot{vertex.column + towards_cheaper(costs[0] + costs[2], costs[1] + costs[3]),
              vertex.row + towards_cheaper(costs[0] + costs[1], costs[2] + costs[3])};
}

/// Calls `visit(spot)` for the places at a vertex where a cheapest way may bend.
template <class Visit>
void for_each_bend_at(const WalkMap& map, const Vertex& vertex, Visit visit) {
  if (!is_vertex_free(map, vertex.column, vertex.row)) {
    const double inset = map.lattice.inset + Lattice::inset_slack;
    for (const Side side : all_sides) {
      visit(Spot{vertex.column + step_x(side) * inset, vertex.row + step_y(side) * inset});
    }
  } else if (const std::optional<Spot> spot = cheap_side_of(map, vertex)) {
    visit(*spot);
  }
}

/// In the order in which a piece passes them.
NearestFew<Spot, most_bends_of_a_piece> bends_beside(const WalkMap& map, const Spot& from,
                                                     const Spot& to) {
  const Vector way = {to.x - from.x, to.y - from.y, 0};
  const Vector ahead = unit(way);
  const double last = length(way) + overlap;
  const auto offset_of = [&](const Spot& spot) {
    return Vector{spot.x - from.x, spot.y - from.y, 0};
  };
  const Spot middle = between(from, to, 0.5);
  NearestFew<Spot, most_bends_of_a_piece> bends;
  for_each_in({cell_of(middle.x) - reach + 1, cell_of(middle.y) - reach + 1, 2 * reach, 2 * reach},
              [&](std::int32_t column, std::int32_t row) {
                const Vertex vertex = {column, row};
                const Vector offset = offset_of(vertex.spot());
                if (dot(offset, ahead) < -overlap || dot(offset, ahead) >= last ||
                    std::abs(cross(offset, ahead).z) > widest_bend) {
                  return;
                }
                for_each_bend_at(map, vertex, [&](const Spot& spot) {
                  if (is_clear(map, spot)) {
                    bends.offer(dot(offset_of(spot), ahead), spot);
                  }
                });
              });
  return bends;
}

}  // namespace

Refraction::Refraction(const WalkMap& map) : map_(map) {
  points_.reserve(map.costs_differ ? most_points : 0);
}

void Refraction::start(std::span<const Smoother::Corner> route) {
  rest_ = route;
  pieces_done_ = 0;
  last_on_route_ = 0;
  points_.assign(1, {route.front().point});
}

bool Refraction::advance(std::size_t& work) {
  const Spot& from = rest_[0].point.spot;
  const auto& [end, way, is_settled] = rest_[1];
  const double cells = std::max(std::abs(end.spot.x - from.x), std::abs(end.spot.y - from.y));
  const int pieces = way.is_bare ? static_cast<int>(cells / longest_piece) + 1 : 1;
  const bool is_last = ++pieces_done_ == pieces;
  const Point before = points_[last_on_route_];
  Point next = {is_last ? end : PathPoint{between(from, end.spot, 1.0 * pieces_done_ / pieces)},
                before.cost + way.cost, last_on_route_};
  if (way.is_bare) {
    const auto bends = bends_beside(map_, before.point.spot, next.point.spot);
    for (const auto& [along, spot] : bends.entries()) {
      add({{spot}, infinity}, work);
    }
    next.cost = before.cost + cost_of_clear_way(map_, before.point.spot, next.point.spot);
  }
  add(next, work);
  last_on_route_ = points_.size() - 1;
  if (is_last) {
    rest_ = rest_.subspan(1);
    pieces_done_ = 0;
  }
  return rest_.size() > 1 && points_.size() < most_points;
}

bool Refraction::trace(Path& path) const {
  if (points_.size() == most_points) {
    return false;
  }
  path.assign(1, points_.back().point);
  for (std::size_t index = points_.size() - 1; index > 0;) {
    index = points_[index].parent;
    path.push_back(points_[index].point);
  }
  std::ranges::reverse(path);
  return true;
}

void Refraction::add(Point next, std::size_t& work) {
  const Spot& spot = next.point.spot;
  for (std::size_t index = points_.size() - std::min(points_.size(), points_behind);
       index < points_.size() && !next.point.is_drop; ++index) {
    const Point& before = points_[index];
    const double least = map_.lattice.distance(before.point.spot, spot) * map_.least_cost();
    if (before.cost + least < next.cost) {
      ++work;
      const std::optional<StraightWay> way = judge_way(map_, before.point.spot, spot).way;
      if (way && before.cost + way->cost < next.cost) {
        next = {next.point, before.cost + way->cost, index};
      }
    }
  }
  if (next.cost < infinity && points_.size() < most_points) {
    points_.push_back(next);
  }
}

}  // namespace terrain::detail::navigation
