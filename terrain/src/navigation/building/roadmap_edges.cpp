#include "navigation/building/roadmap_edges.hpp"

#include <map>

#include "navigation/search/open_list.hpp"
#include "navigation/walking/standing.hpp"
#include "navigation/walking/straight_way.hpp"

namespace terrain::detail::navigation {
namespace {

constexpr int directions = 16;
/// How many of the nearest stops are looked at, at least.
constexpr std::size_t neighbours_wanted = 192;
/// How many ways in one direction may wait for a rehearsal.
constexpr int most_doubtful_ways = 2;
std::pair<std::uint32_t, std::uint32_t> ends_of(const Roadmap::Rehearsed& way) {
  return {way.from, way.to};
}

/// A way is not rehearsed if there is one already that is at most this many times as long, plus
/// this many radii.
constexpr double greatest_stretch = 1.15;
constexpr double greatest_detour = 3;

/// Not quite equal sectors, with no trigonometry.
int direction_of(double x, double y) {
  constexpr double tangent_of_a_sixteenth = 0.4142;
  const double lesser = std::min(std::abs(x), std::abs(y));
  const double greater = std::max(std::abs(x), std::abs(y));
  return int{x < 0} | int{y < 0} << 1 | int{std::abs(x) < std::abs(y)} << 2 |
         int{lesser < greater * tangent_of_a_sixteenth} << 3;
}

/// The rehearsals of a patch's last roadmap, by the nodes of its next.
class Recollection {
 public:
  Recollection(const Patch& patch, std::span<const Spot> stops, std::span<const GridRect> changed)
      : old_(patch.roadmap.get()), stops_(stops), changed_(changed) {
    const auto key = [](const Spot& spot) {
      return std::tuple(spot.x, spot.y, spot.is_raised() ? spot.z : infinity);
    };
    std::map<decltype(key({})), NodeIndex> old_nodes;
    for (NodeIndex node = 0; old_ != nullptr && node < old_->nodes.size(); ++node) {
      old_nodes.emplace(key(old_->nodes[node].spot), node);
    }
    for (const Spot& stop : stops) {
      const auto found = old_nodes.find(key(stop));
      old_nodes_.push_back(found == old_nodes.end() ? std::nullopt : std::optional(found->second));
    }
  }

  std::optional<float> cost_of(NodeIndex from, NodeIndex to) const {
    const auto [left, right] = std::minmax(stops_[from].x, stops_[to].x);
    const auto [bottom, top] = std::minmax(stops_[from].y, stops_[to].y);
    const GridRect cells = {cell_of(left), cell_of(bottom), cell_of(right) - cell_of(left) + 1,
                            cell_of(top) - cell_of(bottom) + 1};
    if (!old_nodes_[from] || !old_nodes_[to] ||
        std::ranges::any_of(changed_, [&](const GridRect& change) {
          return !is_empty(intersection(change, cells));
        })) {
      return std::nullopt;
    }
    const std::pair ends(*old_nodes_[from], *old_nodes_[to]);
    const auto found = std::ranges::lower_bound(old_->rehearsed, ends, {}, ends_of);
    return found != old_->rehearsed.end() && ends_of(*found) == ends ? std::optional(found->cost)
                                                                     : std::nullopt;
  }

 private:
  const Roadmap* old_;
  std::span<const Spot> stops_;
  std::span<const GridRect> changed_;
  std::vector<std::optional<NodeIndex>> old_nodes_;
};

class Joiner {
 public:
  struct Link {
    Joint ends;
    Roadmap::Edge edge;
  };

  Joiner(const WalkMap& map, const Patch& patch, std::span<const Spot> stops,
         const std::vector<bool>& sinks)
      : map_(map),
        stops_(stops),
        corner_(patch.corner()),
        joined_(stops.size()),
        regions_(stops.size()),
        lengths_(stops.size(), infinity),
        climb_(std::sqrt(1 - map.body.least_normal_z * map.body.least_normal_z) /
               map.body.least_normal_z) {
    for (NodeIndex node = 0; node < stops.size(); ++node) {
      soles_.push_back(sole_at(map, stops[node]));
      if (!sinks[node]) {
        by_cell_.emplace_back(cell_at(stops[node]), node);
      }
    }
    std::sort(by_cell_.begin(), by_cell_.end());
  }

  std::vector<Link> join_all(const Recollection& known,
                             std::vector<Roadmap::Rehearsed>& rehearsed) {
    for (const auto& [cell, node] : by_cell_) {
      gather_neighbours(cell, node);
      for (std::vector<Neighbour>& sector : sectors_) {
        join_nearest(node, sector);
      }
    }
    std::sort(doubtful_.begin(), doubtful_.end());
    doubtful_.erase(std::unique(doubtful_.begin(), doubtful_.end()), doubtful_.end());
    for (const auto& [distance, from, to] : doubtful_) {
      if (has_short_way(from, to)) {
        continue;
      }
      const std::optional<float> recalled = known.cost_of(from, to);
      const float cost = recalled ? *recalled : rehearsed_cost(from, to);
      rehearsed.push_back({from, to, cost});
      if (cost < infinity) {
        add(from, to, StraightWay{cost, false});
      }
    }
    std::ranges::sort(rehearsed, {}, [](const Roadmap::Rehearsed& way) {
      return std::pair(ends_of(way), way.cost);
    });
    rehearsed.shrink_to_fit();
    return std::move(links_);
  }

 private:
  using Neighbour = std::pair<double, NodeIndex>;  ///< With its distance.

  NodeIndex cell_at(const Spot& spot) const {
    return node_of_cell(std::clamp(cell_of(spot.x - corner_.x), 0, patch_mask),
                        std::clamp(cell_of(spot.y - corner_.y), 0, patch_mask));
  }

  float rehearsed_cost(NodeIndex from, NodeIndex to) const {
    const std::optional<StraightWay> way =
        is_floored(from, to) ? straight_way(map_, stops_[from], stops_[to]) : std::nullopt;
    return way ? static_cast<float>(way->cost) : infinity;
  }

  /// Takes a square of cells that has enough stops, and lists those that are not far above or below
  /// by their direction.
  void gather_neighbours(NodeIndex cell, NodeIndex node) {
    const auto column = static_cast<int>(cell & patch_mask);
    const auto row = static_cast<int>(cell >> patch_shift);
    const auto from = [&](int x, int y) {
      return std::lower_bound(by_cell_.begin(), by_cell_.end(),
                              std::pair(static_cast<NodeIndex>(y * patch_cells + x), NodeIndex{0}));
    };
    const double step = highest_step(map_);
    std::size_t count = 0;
    for (int reach = 2; reach <= patch_cells && count < neighbours_wanted; reach *= 2) {
      count = 0;
      for (std::vector<Neighbour>& sector : sectors_) {
        sector.clear();
      }
      for (int y = std::max(row - reach, 0); y <= std::min(row + reach, patch_mask); ++y) {
        const auto end = from(std::min(column + reach + 1, patch_cells), y);
        for (auto entry = from(std::max(column - reach, 0), y); entry != end; ++entry) {
          const Vector way = soles_[entry->second] - soles_[node];
          const double run = length(horizontal(way));
          if (entry->second != node && std::abs(way.z) <= 2 * climb_ * run + step) {
            // Other floors come late.
            sectors_[direction_of(way.x, way.y)].emplace_back(run + std::abs(way.z), entry->second);
            ++count;
          }
        }
      }
    }
  }

  /// Takes the stops of one direction from the nearest on, until there is a way to one.
  void join_nearest(NodeIndex node, std::vector<Neighbour>& sector) {
    for (int tries = most_doubtful_ways; tries > 0 && !sector.empty();) {
      const auto [distance, other] =
          std::exchange(*std::ranges::min_element(sector), Neighbour(sector.back()));
      sector.pop_back();
      const NodeIndex from = std::min(node, other);
      const NodeIndex to = std::max(node, other);
      bool is_joined = std::ranges::find(joined_[from], to) != joined_[from].end();
      if (!is_joined) {
        const Verdict verdict = judge_way(map_, stops_[from], stops_[to]);
        is_joined = add(from, to, verdict.way);
        if (verdict.needs_rehearsal) {
          doubtful_.emplace_back(distance, from, to);
          --tries;
        } else if (verdict.wall) {
          forget_those_behind({*map_.props(), *verdict.wall}, node, sector);
        }
      }
      // A stop in the same place says nothing about any direction.
      tries = is_joined && distance > map_.body.feel() ? 0 : tries;
    }
  }

  /// A wall hides most of a direction, and is far quicker to test than a whole way.
  void forget_those_behind(const Outline& wall, NodeIndex node,
                           std::vector<Neighbour>& sector) const {
    std::erase_if(sector, [&](const Neighbour& neighbour) {
      const auto [from, to] = std::minmax(node, neighbour.second);
      return is_walled_off(map_, wall, soles_[from], soles_[to],
                           stops_[from].is_raised() || stops_[to].is_raised());
    });
  }

  bool add(NodeIndex from, NodeIndex to, const std::optional<StraightWay>& way) {
    if (way) {
      links_.push_back(
          {{from, to},
           {to, static_cast<float>(way->cost), Roadmap::Passage::both_ways, way->is_bare}});
      joined_[from].push_back(to);
      joined_[to].push_back(from);
      regions_.join(from, to);
    }
    return way.has_value();
  }

  /// A* over the ways so far, which goes no farther than would do.
  bool has_short_way(NodeIndex from, NodeIndex to) {
    const auto distance = [&](NodeIndex one, NodeIndex other) {
      return static_cast<float>(length(soles_[other] - soles_[one]));
    };
    const double limit = greatest_stretch * distance(from, to) + greatest_detour * map_.body.radius;
    const auto reach = [&](NodeIndex node, float so_far) {
      if (so_far < lengths_[node] && so_far + distance(node, to) <= limit) {
        lengths_[node] = so_far;
        reached_.push_back(node);
        open_.push(so_far + distance(node, to), node);
      }
    };
    open_.clear();
    if (regions_.find(from) == regions_.find(to)) {
      reach(from, 0);
    }
    while (!open_.empty() && lengths_[to] == infinity) {
      const NodeIndex node = open_.pop();
      for (const NodeIndex next : joined_[node]) {
        reach(next, lengths_[node] + distance(node, next));
      }
    }
    const bool is_found = lengths_[to] < infinity;
    for (; !reached_.empty(); reached_.pop_back()) {
      lengths_[reached_.back()] = infinity;
    }
    return is_found;
  }

  /// Whether there is a floor near the straight line at a few places. That rules out most ways
  /// from one floor to another, and a longer way that it wrongs has stops along it.
  bool is_floored(NodeIndex from, NodeIndex to) const {
    constexpr std::array shares = {0.5, 0.25, 0.75};
    return std::all_of(shares.begin(), shares.end(), [&](double share) {
      const double height = soles_[from].z + (soles_[to].z - soles_[from].z) * share;
      const Spot spot = spot_on_floor(map_, between(stops_[from], stops_[to], share), height);
      return std::abs(sole_at(map_, spot).z - height) <= highest_step(map_);
    });
  }

  const WalkMap& map_;
  std::span<const Spot> stops_;
  Spot corner_;
  std::vector<std::vector<NodeIndex>> joined_;
  DisjointSets regions_;
  std::vector<float> lengths_;  ///< Infinity, but during a search.
  std::vector<NodeIndex> reached_;
  OpenList open_;
  double climb_;  ///< The greatest rise over run that is walkable. Stairs may be twice as steep.
  std::vector<Vector> soles_;
  std::vector<std::pair<NodeIndex, NodeIndex>> by_cell_;
  std::array<std::vector<Neighbour>, directions> sectors_;
  std::vector<std::tuple<double, NodeIndex, NodeIndex>> doubtful_;
  std::vector<Link> links_;
};

}  // namespace

std::uint32_t join_stops(const WalkMap& map, const Patch& patch, std::span<const Spot> stops,
                         std::span<const Joint> drops, const std::vector<bool>& sinks,
                         std::span<const GridRect> changed, Roadmap& roadmap) {
  using Passage = Roadmap::Passage;
  std::vector<Joiner::Link> links =
      Joiner(map, patch, stops, sinks)
          .join_all(Recollection(patch, stops, changed), roadmap.rehearsed);
  DisjointSets regions(stops.size());
  for (const Joiner::Link& link : links) {
    regions.join(link.ends.from, link.ends.to);
  }
  for (const Joint& drop : drops) {
    const Spot& top = stops[drop.from];
    const double cost =
        map.lattice.distance(top, stops[drop.to]) * map.cost_in(cell_of(top.x), cell_of(top.y));
    links.push_back({drop, {drop.to, static_cast<float>(cost), Passage::down}});
  }

  // Each node's edges are counted, and then filled in from the back.
  std::vector<std::uint32_t> region_of;
  const std::uint32_t count = regions.number_into(region_of);
  roadmap.nodes.resize(stops.size());
  roadmap.edges.resize(2 * links.size());
  for (const Joiner::Link& link : links) {
    ++roadmap.nodes[link.ends.from].first_edge;
    ++roadmap.nodes[link.ends.to].first_edge;
  }
  std::uint32_t end = 0;
  for (NodeIndex node = 0; node < stops.size(); ++node) {
    end += roadmap.nodes[node].first_edge;
    roadmap.nodes[node] = {stops[node], end, region_of[node]};
  }
  for (auto [ends, edge] : links) {
    roadmap.edges[--roadmap.nodes[ends.from].first_edge] = edge;
    edge.to = ends.from;
    edge.passage = edge.passage == Passage::down ? Passage::up : edge.passage;
    roadmap.edges[--roadmap.nodes[ends.to].first_edge] = edge;
  }
  return count;
}

}  // namespace terrain::detail::navigation
