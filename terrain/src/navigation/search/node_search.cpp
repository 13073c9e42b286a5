#include "navigation/search/node_search.hpp"

#include "navigation/search/wavefront.hpp"

namespace terrain::detail::navigation {
namespace {

/// A diagonal move is traced through a third cell, and smoothing takes it most of the way out
/// again.
constexpr float share_of_a_grazed_cell = 0.25F;

constexpr std::uint8_t then(unsigned move, Side side) {
  return static_cast<std::uint8_t>(move << 2 | side);
}

bool is_on_side(NodeIndex cell, Side side) {
  const NodeIndex across =
      (side & 1U) == 0 ? cell & patch_mask : (cell >> patch_shift) & patch_mask;
  return across == (side < west ? patch_mask : 0);
}

}  // namespace

NodeSearch::NodeSearch(const WalkMap& map) : map_(map) {
  const auto length = [&](double x, double y) {
    return static_cast<float>(map.lattice.distance({}, {x, y}));
  };
  straight_lengths_ = {length(1, 0), length(0, 1)};
  knight_lengths_ = {length(2, 1), length(1, 2)};
  diagonal_length_ = length(1, 1);
}

/// From a corner, one move can open three patches, and the search starts with a fourth.
std::size_t NodeSearch::pages_of_a_move() const {
  return 4 * ((map_.most_in_a_patch().nodes >> page_shift) + 1);
}

void NodeSearch::reserve(std::size_t patches) {
  room_ = patches + pages_of_a_move();
  nodes_.reserve(room_ << page_shift);
  pages_.reserve(room_);
  open_.reserve(2 * room_ << page_shift);
  index_pages();
}

void NodeSearch::clear() {
  nodes_.clear();
  pages_.clear();
  open_.clear();
}

std::optional<float> NodeSearch::least_cost_near(const ChangedPatches& changed) const {
  std::optional<float> least;
  for (std::size_t page = 0; page < pages_.size(); ++page) {
    const Patch* const patch = pages_[page].patch;
    if (patch != nullptr && changed.are_near(patch->column, patch->row)) {
      const auto nodes = std::span(nodes_).subspan(page << page_shift, 1 << page_shift);
      least = std::min(least.value_or(infinity), std::ranges::min(nodes, {}, &Node::cost).cost);
    }
  }
  return least;
}

void NodeSearch::close_patches_near(const ChangedPatches& changed) {
  for (Page& page : pages_) {
    if (page.patch != nullptr && changed.are_near(page.patch->column, page.patch->row)) {
      page.patch = nullptr;
    }
  }
  index_pages();
}

void NodeSearch::index_pages() {
  first_of_patch_.resize(map_.patches().size());
  for (const Page& page : pages_) {
    if (page.patch != nullptr) {
      first_of_patch_[page.patch->index] = page.first;
    }
  }
}

void NodeSearch::start(const Anchor& source, Heading heading, Range range, const Anchor* goal,
                       std::span<const Patch* const> corridor) {
  corridor_ = corridor;
  heading_ = heading;
  range_ = range;
  goal_ = goal;
  goal_cost_ = infinity;
  estimate_scale_ = range == Range::one_patch ? source.patch->least_cost : map_.least_cost();
  clear();
  if (range == Range::everywhere) {
    index_pages();
  }
  add_source(source, 0);
}

bool NodeSearch::add_source(const Anchor& source, float cost) {
  const Id first = open(*source.patch);
  const float before = best_link(source).second;
  for (const Anchor::Link& link : source.all_links()) {
    reach(first + link.node, none, cost + link.cost, linked);
  }
  return best_link(source).second < before;
}

bool NodeSearch::advance(float limit) {
  while (!open_.empty() && open_.least_key() <= limit && open_.least_key() < goal_cost_) {
    const Id id = open_.pop();
    if (std::exchange(nodes_[id].is_settled, true)) {
      continue;
    }
    const Patch& patch = *page_of(id).patch;
    if (goal_ != nullptr && goal_->patch == &patch) {
      goal_cost_ = best_link(*goal_).second;
    }
    patch.roadmap ? expand_roadmap_node(id) : expand_cell(id);
    return true;
  }
  return false;
}

void NodeSearch::finish() {
  open_ = {};
  nodes_.shrink_to_fit();
}

NodeSearch::Id NodeSearch::find(const Patch& patch, NodeIndex node) const {
  const Id first = range_ == Range::one_patch ? 0 : first_of_patch_[patch.index];
  const bool is_open = first < nodes_.size() && page_of(first).patch == &patch;
  return is_open ? page_of(first).first + node : none;
}

std::pair<NodeSearch::Id, float> NodeSearch::best_link(const Anchor& anchor) const {
  std::pair<Id, float> best = {none, infinity};
  for (const Anchor::Link& link : anchor.all_links()) {
    const Id id = find(*anchor.patch, link.node);
    if (cost_of(id) + link.cost < best.second) {
      best = {id, cost_of(id) + link.cost};
    }
  }
  return best;
}

NodeSearch::Id NodeSearch::source_of(Id id) const {
  while (nodes_[id].parent != none) {
    id = nodes_[id].parent;
  }
  return id;
}

std::vector<bool> NodeSearch::reached_from(std::span<const Id> sources) const {
  std::vector<bool> reached(nodes_.size());
  for (const Id source : sources) {
    reached[source] = nodes_[source].parent == none;
  }
  std::vector<bool> is_known(nodes_.size());
  for (Id id = 0; id < nodes_.size(); ++id) {
    Id known = id;
    while (!is_known[known] && nodes_[known].parent != none) {
      known = nodes_[known].parent;
    }
    for (Id node = id; node != known; node = nodes_[node].parent) {
      reached[node] = reached[known];
      is_known[node] = true;
    }
  }
  return reached;
}

std::size_t NodeSearch::memory_bytes() const {
  return bytes_of(nodes_) + bytes_of(pages_) + bytes_of(first_of_patch_);
}

bool NodeSearch::may_enter(const Patch& patch) const {
  return range_ == Range::everywhere &&
         (corridor_.empty() || std::ranges::find(corridor_, &patch) != corridor_.end());
}

NodeSearch::Id NodeSearch::open(const Patch& patch) {
  if (const Id known = find(patch, 0); known != none) {
    return known;
  }
  const auto first = static_cast<Id>(nodes_.size());
  const std::size_t pages = patch.roadmap ? (patch.roadmap->nodes.size() >> page_shift) + 1 : 1;
  pages_.resize(pages_.size() + pages, {&patch, first});
  nodes_.resize(pages_.size() << page_shift);
  if (range_ == Range::everywhere) {
    first_of_patch_[patch.index] = first;
  }
  if (!patch.roadmap) {
    fill_cells(patch, &nodes_[first]);
  }
  return first;
}

void NodeSearch::fill_cells(const Patch& patch, Node* nodes) const {
  const Passages passages(map_, patch);
  const std::int32_t left = patch.column * patch_cells;
  const std::int32_t bottom = patch.row * patch_cells;
  for_each_in({0, 0, patch_cells, patch_cells}, [&](int column, int row) {
    const NodeIndex cell = node_of_cell(column, row);
    nodes[cell].exits = static_cast<std::uint8_t>(passages.exits(cell));
    nodes[cell].material = map_.costs_differ ? map_.material(left + column, bottom + row) : 0;
  });
  for (const Side side : all_sides) {
    if (const Patch& next = map_.neighbour(patch, side); next.roadmap || !may_enter(next)) {
      continue;
    }
    for (int along = 0; along < patch_cells; ++along) {
      const auto [column, row] = cell_on_side(side, along);
      if (map_.is_open(left + column, bottom + row, side)) {
        nodes[node_of_cell(column, row)].exits |= static_cast<std::uint8_t>(1U << side);
      }
    }
  }
}

/// For a cell it is the middle, which may be blocked.
Spot NodeSearch::spot_of(Id id) const {
  const auto& [patch, first] = page_of(id);
  const NodeIndex node = id - first;
  return patch->roadmap ? patch->roadmap->nodes[node].spot
                        : Spot{patch->corner().x + (node & patch_mask) + 0.5,
                               patch->corner().y + (node >> patch_shift) + 0.5};
}

ShortList<Spot, 3> NodeSearch::spots_back_from(Id id) const {
  ShortList<Spot, 3> spots;
  Spot spot = spot_of(id);
  if (page_of(id).patch->roadmap) {
    spots.add(spot);
  }
  for (unsigned move = nodes_[id].move; move > linked; move >>= 2) {
    const Side back = opposite(static_cast<Side>(move & 3U));
    spots.add({spot.x + 0.5 * step_x(back), spot.y + 0.5 * step_y(back)});
    spot = {spot.x + step_x(back), spot.y + step_y(back)};
  }
  return spots;
}

inline NodeSearch::Id NodeSearch::step(Id id, Side side) {
  if (((nodes_[id].exits >> side) & 1U) == 0) {
    return none;
  }
  const int offset = step_x(side) + step_y(side) * patch_cells;
  if (!is_on_side(id, side)) [[likely]] {
    return id + static_cast<Id>(offset);
  }
  const auto [patch, first] = page_of(id);
  return open(map_.neighbour(*patch, side)) + id - first - static_cast<Id>(offset * patch_mask);
}

inline float NodeSearch::key_of(Id id) const {
  const double rest = goal_ == nullptr ? 0 : map_.lattice.distance(spot_of(id), goal_->spot);
  return nodes_[id].cost + static_cast<float>(rest) * estimate_scale_;
}

inline void NodeSearch::reach(Id id, Id parent, float cost, std::uint8_t move) {
  Node& node = nodes_[id];
  if (cost < node.cost && !node.is_settled) {
    node.cost = cost;
    node.parent = parent;
    node.move = move;
    open_.make_room(1, [&](float key, Id other) {
      return nodes_[other].is_settled || key > key_of(other) || other == id;
    });
    open_.push(key_of(id), id);
  }
}

void NodeSearch::expand_cell(Id id) {
  const auto cost_in = [&](Id cell) {
    return std::min(map_.costs[nodes_[cell].material], greatest_material_cost);
  };
  const float cost = nodes_[id].cost;
  const float here = cost_in(id);
  for (const Side side : all_sides) {
    const Id first = step(id, side);
    if (first == none) {
      continue;
    }
    const std::uint8_t straight = then(linked, side);
    const float two_cells = here + cost_in(first);
    reach(first, id, cost + two_cells * straight_lengths_[side & 1U] / 2, straight);
    for (const unsigned turn : {1U, 3U}) {
      const auto sideways = static_cast<Side>((side + turn) & 3U);
      const Id second = step(first, sideways);
      if (second == none) {
        continue;
      }
      const std::uint8_t diagonal = then(straight, sideways);
      const float dearer = std::max(cost_in(first) - std::max(here, cost_in(second)), 0.0F);
      reach(
          second, id,
          cost + (here + cost_in(second) + dearer * share_of_a_grazed_cell) * diagonal_length_ / 2,
          diagonal);
      if (const Id third = step(second, side); third != none) {
        const float four_cells = two_cells + cost_in(second) + cost_in(third);
        reach(third, id, cost + four_cells * knight_lengths_[side & 1U] / 4, then(diagonal, side));
      }
    }
  }
  // A roadmap is entered by its gates.
  const auto [patch, first] = page_of(id);
  for (const Side side : all_sides) {
    if (is_on_side(id, side) && map_.neighbour(*patch, side).roadmap &&
        may_enter(map_.neighbour(*patch, side))) {
      for (auto gate = patch->first_gate_on[side]; gate < patch->first_gate_on[side + 1]; ++gate) {
        if (patch->node_of_gate(gate) == id - first) {
          cross_gate(id, *patch, gate);
        }
      }
    }
  }
}

void NodeSearch::expand_roadmap_node(Id id) {
  using Passage = Roadmap::Passage;
  const auto [patch, first] = page_of(id);
  const Passage barred = heading_ == Heading::outwards ? Passage::up : Passage::down;
  for (const Roadmap::Edge& edge : patch->roadmap->edges_of(id - first)) {
    if (edge.passage != barred) {
      reach(first + edge.to, id, nodes_[id].cost + edge.cost,
            edge.passage == Passage::both_ways ? linked : dropped);
    }
  }
  if (range_ == Range::everywhere && id - first < patch->gates.size()) {
    cross_gate(id, *patch, id - first);
  }
}

void NodeSearch::cross_gate(Id id, const Patch& patch, std::uint32_t gate) {
  const Side side = patch.side_of_gate(gate);
  const Patch& next = map_.neighbour(patch, side);
  const Id twin = open(next) + next.node_of_gate(patch.twin_in(next, side, gate));
  const double length = map_.lattice.distance(spot_of(id), spot_of(twin));
  reach(twin, id, nodes_[id].cost + static_cast<float>(length) * estimate_scale_, linked);
}

}  // namespace terrain::detail::navigation
