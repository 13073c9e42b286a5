#include "navigation/search/trail_search.hpp"

#include "navigation/walking/firm_ground.hpp"

namespace terrain::detail::navigation {
namespace {

/// How often a search starts again before it gives up.
constexpr int most_tries = 48;

/// The turns from the last direction, in the order that keeps trails straightest.
constexpr std::array<unsigned, Vertex::directions> turns = {0, 1, 7, 2, 6, 3, 5, 4};

/// Whether two neighbours are the ends of a side or a diagonal that no free half has.
bool is_between_blocked_halves(const WalkMap& map, const Vertex& one, const Vertex& other) {
  const std::int32_t column = std::min(one.column, other.column);
  const std::int32_t row = std::min(one.row, other.row);
  if (one.row == other.row) {
    return !map.reaches(column, row, south) && !map.reaches(column, row - 1, north);
  }
  if (one.column == other.column) {
    return !map.reaches(column, row, west) && !map.reaches(column - 1, row, east);
  }
  const int anti = int{other.column - one.column != other.row - one.row};
  return anti == map.lattice.anti_bit(column, row) && !map.is_free(column, row, 0) &&
         !map.is_free(column, row, 1);
}

}  // namespace

WindowSet Window::corners_of(const WindowSet& set) const {
  WindowSet corners;
  for (int row = 0; row < cells; ++row) {
    const std::uint64_t both = set.rows[row] | set.rows[row] << 1;
    corners.rows[row] |= both;
    corners.rows[row + 1] = both;
  }
  return corners;
}

std::optional<Trail> TrailSearch::find(WindowSet& starts, WindowSet& ends, Ends& judge) {
  for (int tries = 0; tries < most_tries; ++tries) {
    const std::optional<Trail> trail = spread(starts, ends, judge);
    if (!trail) {
      break;
    }
    if (!holds(*trail)) {
      continue;
    }
    if (judge.can_start(trail->start)) {
      return trail;
    }
    starts.remove(trail->start.column - window_.first.column, trail->start.row - window_.first.row);
  }
  return std::nullopt;
}

Vertex TrailSearch::vertex_of(Node node) const {
  return {window_.first.column + node % 64, window_.first.row + node / 64};
}

TrailSearch::Node TrailSearch::node_of(const Vertex& vertex) const {
  return static_cast<Node>((vertex.row - window_.first.row) * 64 + vertex.column -
                           window_.first.column);
}

bool TrailSearch::is_firm_at(const Vertex& vertex) {
  const int column = vertex.column - window_.first.column;
  const int row = vertex.row - window_.first.row;
  if (!sampled_.has(column, row)) {
    sampled_.add(column, row);
    if (is_firm(map_, vertex.spot())) {
      firm_.add(column, row);
    }
  }
  return firm_.has(column, row);
}

/// Such a step is tested in full at once.
bool TrailSearch::is_edging(const Vertex& from, const Vertex& to) const {
  return steps_ == Steps::firm_or_along_borders && is_along_border(map_, from.spot(), to.spot());
}

bool TrailSearch::is_promising(const Vertex& from, unsigned direction) {
  const Vertex to = from.neighbour(direction);
  if (is_edging(from, to)) {
    return can_edge_along(map_, from.spot(), to.spot());
  }
  return (steps_ != Steps::along_crests || (is_between_blocked_halves(map_, from, to) &&
                                            is_gentle_crest(map_, from.spot(), to.spot()))) &&
         is_firm_at(from) && is_firm_at(to) && is_firm(map_, between(from.spot(), to.spot(), 0.5));
}

bool TrailSearch::may_step(Node from, unsigned direction) {
  const auto bit = static_cast<std::uint8_t>(1U << direction);
  if (((promising_[from] | barred_[from]) & bit) == 0) {
    (is_promising(vertex_of(from), direction) ? promising_ : barred_)[from] |= bit;
  }
  return (barred_[from] & bit) == 0;
}

std::optional<Trail> TrailSearch::spread(const WindowSet& starts, WindowSet& ends, Ends& judge) {
  struct Visit {
    Node node;
    std::uint16_t parent;  ///< Its place in the queue.
    std::uint8_t direction;
    std::uint8_t steps;
  };
  ShortList<Visit, node_count> queue;
  WindowSet reached = starts;
  for (int row = 0; row <= window_.cells; ++row) {
    for (std::uint64_t rest = starts.rows[row]; rest != 0; rest &= rest - 1) {
      queue.add({static_cast<Node>(row * 64 + std::countr_zero(rest)), 0, 0, 0});
    }
  }
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const Visit visit = queue[next];
    const Vertex here = {visit.node % 64, visit.node / 64};
    if (ends.has(here.column, here.row)) {
      if (is_firm_at(vertex_of(visit.node)) && judge.can_end(vertex_of(visit.node))) {
        Trail trail = {vertex_of(visit.node)};
        for (Visit back = visit; back.steps > 0; back = queue[back.parent]) {
          trail.prepend(back.direction);
        }
        return trail;
      }
      ends.remove(here.column, here.row);
    }
    for (const unsigned turn : turns) {
      const unsigned direction = (visit.direction + turn) % Vertex::directions;
      const auto [column, row] = here.neighbour(direction);
      if (visit.steps < Trail::most_steps && std::min(column, row) >= 0 &&
          std::max(column, row) <= window_.cells && !reached.has(column, row) &&
          may_step(visit.node, direction)) {
        reached.add(column, row);
        queue.add({static_cast<Node>(row * 64 + column), static_cast<std::uint16_t>(next),
                   static_cast<std::uint8_t>(direction),
                   static_cast<std::uint8_t>(visit.steps + 1)});
      }
    }
  }
  return std::nullopt;
}

/// Tests every step, so that all of those that fail are barred at once.
bool TrailSearch::holds(const Trail& trail) {
  bool is_whole = true;
  Vertex from = trail.start;
  for (int step = 0; step < trail.step_count(); ++step) {
    const Vertex to = from.neighbour(trail.direction(step));
    const auto bit = static_cast<std::uint8_t>(1U << trail.direction(step));
    const bool is_sound = (proved_[node_of(from)] & bit) != 0 || is_edging(from, to) ||
                          is_firm_way(map_, from.spot(), to.spot());
    (is_sound ? proved_ : barred_)[node_of(from)] |= bit;
    is_whole &= is_sound;
    from = to;
  }
  return is_whole;
}

}  // namespace terrain::detail::navigation
