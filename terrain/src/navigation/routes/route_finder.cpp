#include "navigation/routes/route_finder.hpp"

#include <bit>

#include "base/up_axis.hpp"
#include "navigation/walking/rehearsal.hpp"

namespace terrain::detail::navigation {
namespace {

/// Among props or costs, ends that are at most this many cells apart are searched cell by cell,
/// since a detour through a gate would be much of their way. That is given up after this many
/// cells.
constexpr double near_cells = 48;
constexpr std::size_t most_near_cells = 2048;
constexpr std::size_t near_patches = 25;
/// Gates err by more where costs are mixed between the ends, and no search over corners checks
/// them.
constexpr double near_cells_of_mixed_costs = 128;
constexpr std::size_t most_near_cells_of_mixed_costs = 16384;

/// Over mixed costs a gate may be far from the cheapest place to cross a border, and no smoothing
/// finds that. So the way through this many patches is searched as one, without their gates.
constexpr std::size_t longest_corridor = 6;

/// A route may cost this many times the least.
constexpr double greatest_excess = 1.029;

/// A path is smoothed in parts, each of which ends once it has this many points, or rows.
constexpr std::size_t part_size = 4096;
/// A move between cells is three points at most.
constexpr std::size_t points_of_a_move = 3;

/// What joining both ends to the ground takes, in the steps of a budget.
constexpr std::size_t placing_work = 8;

bool has_mixed_cells(const Patch& patch) { return !patch.roadmap && !patch.has_one_cost(); }

}  // namespace

RouteFinder::RouteFinder(const WalkMap& map, std::vector<Waypoint>& waypoints)
    : map_(map),
      cells_(map),
      gates_(map),
      tips_(map),
      local_(map),
      smoother_(map),
      refraction_(map),
      itinerary_(map),
      writer_(map, waypoints) {
  corners_.reserve(RouteWriter::most_waypoints);
  corridor_.reserve(longest_corridor);
  fit();
  // After a repair that has failed, the passes and the areas need not agree.
  if (state_of(&map) == Status::ok) {
    itinerary_.fit();
  }
}

void RouteFinder::fit() {
  cells_.reserve(near_patches);
  gates_.fit();
  local_.fit();
  static_assert(most_near_cells_of_mixed_costs >= longest_corridor * patch_cells * patch_cells);
  const std::size_t moves = map_.costs_differ ? most_near_cells_of_mixed_costs : most_near_cells;
  const std::size_t points =
      part_size + std::max(points_of_a_move * moves, std::bit_ceil(map_.most_in_a_patch().nodes));
  path_.reserve(points);
  smoother_.reserve(points);
}

void RouteFinder::forget() {
  stage_ = Stage::placing;
  has_seen_a_repair_ = takes_passes_ = false;
  cells_.clear();
  gates_.clear();
  corridor_.clear();
  smoother_.clear();
  corners_.clear();
  cost_ = 0;
}

void RouteFinder::start(const RouteRequest& request) noexcept {
  start_position_ = to_z_up(request.start, map_.up());
  goal_position_ = to_z_up(request.goal, map_.up());
  options_ = request.options;
  forget();
}

Route RouteFinder::resume() noexcept {
  if (const Status state = state_of(&map_); state != Status::ok) {
    return {state};
  }
  for (work_ = 0; stage_ != Stage::done && has_budget();) {
    stage_ = advance();
  }
  return stage_ == Stage::done ? route_ : Route{Status::unfinished};
}

void RouteFinder::notice_repair(const ChangedPatches& changed) {
  has_seen_a_repair_ = true;
  itinerary_.fit();
  if (stage_ == Stage::placing || stage_ == Stage::done || is_affected_by(changed)) {
    forget();
  }
  fit();
}

/// If it is not, this also brings the ends' areas up to date.
bool RouteFinder::is_affected_by(const ChangedPatches& changed) {
  const auto is_near = [&](const Place& place) {
    return place.status == Status::ok && changed.are_near(place.spot, place.anchor.spot);
  };
  const auto is_near_way = [&](std::span<const Smoother::Corner> corners) {
    return std::ranges::adjacent_find(corners, [&](const auto& from, const auto& to) {
             return changed.are_near(from.point.spot, to.point.spot);
           }) != corners.end();
  };
  if (changed.are_all() || takes_passes_ || is_near(first_) || is_near(last_) ||
      (stage_ == Stage::nearest && nearest_->nearest() && changed.are_near(*nearest_->nearest())) ||
      cells_.least_cost_near(changed) || gates_.has_been_near(changed) || is_near_way(corners_) ||
      std::ranges::any_of(smoother_.drafts(), is_near_way)) {
    return true;
  }
  first_.area = area_of(map_, first_.anchor);
  // A route to the nearest point holds only while the goal is missed for the same reason.
  if (route_.status != Status::ok &&
      reach_of(find_place(map_, goal_position_, Anchor::most_links)).status != route_.status) {
    return true;
  }
  if (stage_ == Stage::nearest) {
    return false;
  }
  last_.area = area_of(map_, last_.anchor);
  if (check_reach(map_, first_, last_) != Status::ok) {
    return true;
  }
  itinerary_.plan(first_, last_);
  return !itinerary_.empty();
}

RouteFinder::Stage RouteFinder::advance() {
  switch (stage_) {
    case Stage::placing:
      return place_ends();
    case Stage::nearest:
      return look_for_nearest();
    case Stage::aiming:
      return aim();
    case Stage::cells:
      return search_cells();
    case Stage::gates:
      return search_gates();
    case Stage::refining:
      return refine();
    case Stage::corridor:
      return search_corridor();
    case Stage::smoothing:
      return smooth();
    case Stage::widening:
      return widen();
    case Stage::refracting:
      return refract();
    default:
      return improve();
  }
}

RouteFinder::Stage RouteFinder::place_ends() {
  work_ += placing_work;
  first_ = find_place(map_, start_position_, Anchor::most_links);
  if (first_.status != Status::ok) {
    route_ = {first_.status, RouteEnd::start};
    return Stage::done;
  }
  last_ = find_place(map_, goal_position_, Anchor::most_links);
  route_ = reach_of(last_);
  if (route_.status == Status::ok) {
    return set_out();
  }
  if (!options_.or_nearest || route_.status == Status::invalid) {
    return Stage::done;
  }
  nearest_.emplace(map_, goal_position_, infinity, &first_);
  return Stage::nearest;
}

Route RouteFinder::reach_of(const Place& goal) const {
  if (goal.status != Status::ok) {
    return {goal.status, RouteEnd::goal};
  }
  const Status reach = check_reach(map_, first_, goal);
  return {reach, reach == Status::ok || first_.is_anchored() ? RouteEnd::neither : RouteEnd::start};
}

RouteFinder::Stage RouteFinder::look_for_nearest() {
  if (first_.is_anchored() && nearest_->advance(work_)) {
    return Stage::nearest;
  }
  last_ = first_;
  if (const std::optional<Spot>& spot = nearest_->nearest()) {
    const Place found = place_on_open_ground(map_, *spot);
    if (check_reach(map_, first_, found) == Status::ok && nearest_->is_nearer(*spot, first_.spot)) {
      last_ = found;
    } else if (has_seen_a_repair_ && check_reach(map_, first_, found) != Status::ok) {
      forget();
      return Stage::placing;
    }
  }
  return set_out();
}

RouteFinder::Stage RouteFinder::set_out() {
  writer_.begin(first_.spot, start_position_, goal_position_);
  if (first_.spot == last_.spot) {
    writer_.add(last_.spot, false, 0);
    writer_.finish(route_);
    return Stage::done;
  }
  if (first_.is_in_margin()) {
    writer_.add_course(first_.way_out(), 1, first_.anchor.spot);
  }
  work_ += itinerary_.plan(first_, last_);
  takes_passes_ = !itinerary_.empty();
  start_ = first_;
  return start_section();
}

RouteFinder::Stage RouteFinder::start_section() {
  corners_.clear();
  cost_ = 0;
  goal_ = itinerary_.empty() ? last_ : place_on_open_ground(map_, itinerary_.next_pass()[0]);
  return Stage::aiming;
}

RouteFinder::Stage RouteFinder::aim() {
  const Spot& from = start_.anchor.spot;
  const Spot& to = goal_.anchor.spot;
  path_.assign(1, {from});
  const std::optional<StraightWay> way =
      from == to ? StraightWay{} : straight_way(map_, from, to, work_);
  constexpr double rounding = 1e-6;
  if (way && way->cost <= map_.lattice.distance(from, to) * map_.least_cost() * (1 + rounding)) {
    corners_.assign({{{from}, {}}, {{to}, *way}});
    return finish_section();
  }
  cells_left_ = cells_worth_searching();
  if (cells_left_ == 0) {
    return start_gates();
  }
  // Two ends that shared a link would be joined straight.
  const bool are_apart = std::max(std::abs(to.x - from.x), std::abs(to.y - from.y)) >= 2;
  leg_start_ = are_apart ? with_cells_around(map_, start_.anchor) : start_.anchor;
  leg_end_ = are_apart ? with_cells_around(map_, goal_.anchor) : goal_.anchor;
  cells_.start(leg_end_, Heading::inwards, NodeSearch::Range::everywhere, &leg_start_);
  return Stage::cells;
}

std::size_t RouteFinder::cells_worth_searching() const {
  const Spot& from = start_.anchor.spot;
  const Spot& to = goal_.anchor.spot;
  const double apart = std::max(std::abs(to.x - from.x), std::abs(to.y - from.y));
  if (apart > (map_.costs_differ ? near_cells_of_mixed_costs : near_cells)) {
    return 0;
  }
  const Patch& one = *start_.anchor.patch;
  const Patch& other = *goal_.anchor.patch;
  bool is_plain = map_.has_one_cost();
  bool is_mixed = false;
  for_each_in({std::min(one.column, other.column), std::min(one.row, other.row),
               std::abs(one.column - other.column) + 1, std::abs(one.row - other.row) + 1},
              [&](std::int32_t column, std::int32_t row) {
                is_plain = is_plain && !map_.patch(column, row).roadmap;
                is_mixed = is_mixed || has_mixed_cells(map_.patch(column, row));
              });
  if (is_mixed) {
    return most_near_cells_of_mixed_costs;
  }
  return is_plain || apart > near_cells ? 0 : most_near_cells;
}

RouteFinder::Stage RouteFinder::search_cells() {
  ++work_;
  if (--cells_left_ == 0 || !cells_.has_room()) {
    return start_gates();
  }
  if (cells_.advance()) {
    return Stage::cells;
  }
  append_found_way(cells_, leg_start_, leg_end_, path_);
  return start_smoothing(Draft::only);
}

RouteFinder::Stage RouteFinder::start_gates() {
  work_ += gates_.start(start_.anchor, goal_.anchor, local_);
  return Stage::gates;
}

RouteFinder::Stage RouteFinder::search_gates() {
  while (has_budget()) {
    if (!gates_.advance(work_)) {
      gates_.trace();
      rows_of_path_ = 0;
      return Stage::refining;
    }
  }
  return Stage::gates;
}

RouteFinder::Stage RouteFinder::refine() {
  using Leg = GateSearch::Leg;
  const Leg leg = gates_.next_leg();
  const Patch& patch = *leg.patch;
  if (corridor_.empty()) {
    leg_start_ = leg.from == Leg::no_gate ? start_.anchor : anchor_of_gate(patch, leg.from);
  }
  is_last_leg_ = leg.to == Leg::no_gate;
  leg_end_ = is_last_leg_ ? goal_.anchor : anchor_of_gate(patch, leg.to);
  if (!has_mixed_cells(patch)) {
    work_ += local_.append_way(leg_start_, leg_end_, path_);
    return finish_leg();
  }
  corridor_.push_back(&patch);
  if (!is_last_leg_ && corridor_.size() < longest_corridor &&
      has_mixed_cells(map_.neighbour(patch, patch.side_of_gate(leg.to)))) {
    return Stage::refining;
  }
  cells_.start(leg_end_, Heading::inwards, NodeSearch::Range::everywhere, &leg_start_, corridor_);
  return Stage::corridor;
}

RouteFinder::Stage RouteFinder::search_corridor() {
  ++work_;
  if (cells_.advance()) {
    return Stage::corridor;
  }
  append_found_way(cells_, leg_start_, leg_end_, path_);
  corridor_.clear();
  return finish_leg();
}

RouteFinder::Stage RouteFinder::finish_leg() {
  rows_of_path_ += std::abs(leg_end_.spot.y - leg_start_.spot.y);
  if (is_last_leg_) {
    return start_smoothing(Draft::last_part);
  }
  return static_cast<double>(path_.size()) + rows_of_path_ < part_size
             ? Stage::refining
             : start_smoothing(Draft::part);
}

RouteFinder::Stage RouteFinder::start_smoothing(Draft draft) {
  draft_ = draft;
  const float cost = map_.patch_at(path_.front().spot).least_cost;
  const bool is_all_plain = map_.has_one_cost() && map_.most_in_a_patch().nodes == 0;
  const bool is_plain = is_all_plain || std::ranges::all_of(path_, [&](const PathPoint& point) {
                          return map_.patch_at(point.spot).is_plain(cost);
                        });
  const bool is_taut = draft == Draft::taut_rival;
  smoother_.start(path_, is_taut    ? Smoother::Kind::taut
                         : is_plain ? Smoother::Kind::plain
                                    : Smoother::Kind::any);
  return Stage::smoothing;
}

RouteFinder::Stage RouteFinder::smooth() {
  while (smoother_.advance(work_)) {
    if (!has_budget()) {
      return Stage::smoothing;
    }
  }
  const std::span<const Smoother::Corner> part = smoother_.corners();
  double cost = 0;
  for (const Smoother::Corner& corner : part) {
    cost += corner.way.cost;
  }
  if (draft_ == Draft::taut_rival || draft_ == Draft::bent_rival) {
    if (cost < cost_) {
      corners_.assign(part.begin(), part.end());
    }
    return finish_section();
  }
  // The search's own legs have been tested before, so the world is no longer what was built.
  if (cost == infinity) {
    return fail(Status::outdated);
  }
  if (corners_.size() + part.size() > RouteWriter::most_waypoints) {
    return fail(Status::out_of_memory);
  }
  const bool is_first = corners_.empty();
  corners_.insert(corners_.end(), part.begin() + int{!is_first}, part.end());
  cost_ += cost;
  if (draft_ == Draft::part) {
    path_.erase(path_.begin(), path_.end() - 1);
    rows_of_path_ = 0;
    return Stage::refining;
  }
  const auto is_on_mixed_ground = [&](const Smoother::Corner& corner) {
    return !map_.patch_at(corner.point.spot).has_one_cost();
  };
  if (map_.costs_differ && std::ranges::any_of(corners_, is_on_mixed_ground)) {
    refraction_.start(corners_);
    return Stage::refracting;
  }
  return draft_ == Draft::last_part && is_first ? doubt() : finish_section();
}

/// A route through gates is good enough if it is nearly straight, or long beside their error.
RouteFinder::Stage RouteFinder::doubt() {
  const double bound = cost_ / greatest_excess;
  const double least = map_.lattice.distance(start_.anchor.spot, goal_.anchor.spot) * unit_cost();
  return bound > least && cost_ - bound < CornerSearch::error_of_gates(map_, bound, unit_cost())
             ? Stage::widening
             : finish_section();
}

RouteFinder::Stage RouteFinder::widen() {
  const auto bound = static_cast<float>(cost_ / greatest_excess);
  if (gates_.advance(work_, bound + CornerSearch::error_of_gates(map_, bound, unit_cost()))) {
    return Stage::widening;
  }
  tips_.start(gates_, start_.anchor.spot, goal_.anchor.spot, bound, unit_cost());
  return Stage::improving;
}

RouteFinder::Stage RouteFinder::improve() {
  if (tips_.advance(work_)) {
    return Stage::improving;
  }
  if (!tips_.has_found()) {
    return finish_section();
  }
  path_.assign(1, {start_.anchor.spot});
  tips_.append_way(path_);
  return start_smoothing(Draft::taut_rival);
}

RouteFinder::Stage RouteFinder::refract() {
  if (refraction_.advance(work_)) {
    return Stage::refracting;
  }
  return refraction_.trace(path_) ? start_smoothing(Draft::bent_rival) : finish_section();
}

RouteFinder::Stage RouteFinder::fail(Status status) {
  route_ = {status};
  return Stage::done;
}

RouteFinder::Stage RouteFinder::finish_section() {
  for (const Smoother::Corner& corner : std::span(corners_).subspan(1)) {
    writer_.add(corner.point.spot, corner.point.is_drop, corner.way.cost);
  }
  if (itinerary_.empty()) {
    if (last_.is_in_margin()) {
      writer_.add_course(last_.way_out().reversed(), 1, last_.anchor.spot);
    }
    writer_.finish(route_);
    return Stage::done;
  }
  const Course pass = itinerary_.next_pass();
  itinerary_.pop();
  // One that is in the pass already does not go back to its entrance.
  const std::optional<std::size_t> next =
      first_.is_in_margin() && !first_.spot.is_raised()
          ? pass.next_from(map_.lattice, first_.spot, straying_in_radii * map_.body.radius)
          : std::nullopt;
  if (next) {
    writer_.begin(first_.spot, start_position_, goal_position_);
  }
  writer_.add_course(pass, next.value_or(1), pass[0]);
  start_ = place_on_open_ground(map_, pass.back());
  return start_section();
}

}  // namespace terrain::detail::navigation
