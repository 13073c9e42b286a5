#include "navigation/routes/route_planner.hpp"

#include "base/up_axis.hpp"
#include "navigation/walking/rehearsal.hpp"
#include "navigation/walking/standing.hpp"

namespace terrain::detail::navigation {
namespace {

/// Ends that are at most this many cells apart are searched cell by cell, since a detour through
/// a gate would be much of their way. That is given up after this many cells.
constexpr double near_cells = 48;
constexpr std::size_t most_near_cells = 2048;

// The room that is taken at first.
constexpr std::size_t near_patches = 25;
constexpr std::size_t pages_of_a_roadmap = 4;
constexpr std::size_t points_for_each_cell_of_side = 4;
constexpr std::size_t most_reserved_points = std::size_t{1} << 16;

/// What joining both ends to the ground takes, in the steps of a budget.
constexpr std::size_t placing_work = 8;

}  // namespace

RoutePlanner::RoutePlanner(const WalkMap& map)
    : map_(map),
      cells_(map),
      gates_(map),
      local_(map),
      smoother_(map),
      itinerary_(map),
      revision_(map.revision) {
  const auto sides = static_cast<std::size_t>(map.lattice.columns + map.lattice.rows);
  const std::size_t points = std::min(points_for_each_cell_of_side * sides, most_reserved_points);
  cells_.reserve(near_patches);
  gates_.fit();
  local_.reserve(pages_of_a_roadmap);
  smoother_.reserve(points);
  entries_.reserve(points / 8);
  path_.reserve(points);
  waypoints_.reserve(points / 2);
}

Route RoutePlanner::find(const Vector& start, const Vector& goal,
                         const RouteOptions& options) noexcept {
  start_position_ = start;
  goal_position_ = goal;
  options_ = options;
  stage_ = Stage::placing;
  has_request_ = true;
  return resume();
}

Route RoutePlanner::resume() noexcept {
  if (!has_request_) {
    return {};
  }
  if (const Status state = state_of(&map_); state != Status::ok) {
    return {state};
  }
  if (std::exchange(revision_, map_.revision) != map_.revision) {
    stage_ = Stage::placing;
  }
  try {
    for (work_ = 0; stage_ != Stage::done && has_budget();) {
      stage_ = advance();
    }
  } catch (const std::bad_alloc&) {
    stage_ = Stage::placing;
    return {Status::out_of_memory};
  }
  return stage_ == Stage::done ? route_ : Route{Status::unfinished};
}

RoutePlanner::Stage RoutePlanner::advance() {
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
    default:
      return smoother_.advance(work_) ? Stage::smoothing : finish_section();
  }
}

RoutePlanner::Stage RoutePlanner::place_ends() {
  work_ += placing_work;
  first_ = find_place(map_, start_position_, Anchor::most_links);
  if (first_.status != Status::ok) {
    route_ = {first_.status, RouteEnd::start};
    return Stage::done;
  }
  last_ = find_place(map_, goal_position_, Anchor::most_links);
  route_ = last_.status == Status::ok ? Route{check_reach(map_, first_, last_)}
                                      : Route{last_.status, RouteEnd::goal};
  if (route_.status == Status::ok) {
    return set_out();
  }
  if (!options_.or_nearest || route_.status == Status::invalid) {
    return Stage::done;
  }
  nearest_.emplace(map_, goal_position_, infinity, &first_);
  return Stage::nearest;
}

RoutePlanner::Stage RoutePlanner::look_for_nearest() {
  if (first_.is_anchored() && nearest_->advance(work_)) {
    return Stage::nearest;
  }
  last_ = first_;
  if (const std::optional<Spot>& spot = nearest_->nearest()) {
    const Place found = place_on_open_ground(map_, *spot);
    if (check_reach(map_, first_, found) == Status::ok && nearest_->is_nearer(*spot, first_.spot)) {
      last_ = found;
    }
  }
  return set_out();
}

RoutePlanner::Stage RoutePlanner::set_out() {
  waypoints_.clear();
  route_.length = route_.cost = 0;
  written_to_ = first_.spot;
  add_waypoint(first_.spot, false, 0);
  if (first_.spot == last_.spot) {
    add_waypoint(last_.spot, false, 0);
    route_.waypoints = waypoints_;
    return Stage::done;
  }
  if (first_.is_in_margin()) {
    add_course(first_.way_out(), 1, first_.anchor.spot);
  }
  work_ += itinerary_.plan(first_, last_);
  start_ = first_;
  return start_section();
}

RoutePlanner::Stage RoutePlanner::start_section() {
  goal_ = itinerary_.empty() ? last_ : place_on_open_ground(map_, itinerary_.next_pass()[0]);
  return Stage::aiming;
}

RoutePlanner::Stage RoutePlanner::aim() {
  const Spot& from = start_.anchor.spot;
  const Spot& to = goal_.anchor.spot;
  path_.assign(1, {from});
  const std::optional<StraightWay> way =
      from == to ? StraightWay{} : straight_way(map_, from, to, work_);
  constexpr double rounding = 1e-6;
  if (way && way->cost <= map_.lattice.distance(from, to) * map_.least_cost() * (1 + rounding)) {
    path_.push_back({to});
    return start_smoothing();
  }
  if (std::max(std::abs(to.x - from.x), std::abs(to.y - from.y)) > near_cells) {
    return start_gates();
  }
  cells_.start(goal_.anchor, Heading::inwards, NodeSearch::Range::everywhere, &start_.anchor);
  cells_settled_ = 0;
  return Stage::cells;
}

RoutePlanner::Stage RoutePlanner::search_cells() {
  ++work_;
  if (cells_.advance()) {
    return ++cells_settled_ < most_near_cells ? Stage::cells : start_gates();
  }
  append_found_way(cells_, start_.anchor, goal_.anchor, path_);
  return start_smoothing();
}

RoutePlanner::Stage RoutePlanner::start_gates() {
  work_ += gates_.start(start_.anchor, goal_.anchor, local_);
  return Stage::gates;
}

RoutePlanner::Stage RoutePlanner::search_gates() {
  for (; has_budget(); ++work_) {
    if (!gates_.advance()) {
      gates_.list_entries(entries_);
      refined_to_ = start_.anchor;
      return Stage::refining;
    }
  }
  return Stage::gates;
}

RoutePlanner::Stage RoutePlanner::refine() {
  if (entries_.empty()) {
    work_ += local_.append_way(refined_to_, goal_.anchor, path_);
    return start_smoothing();
  }
  const GateSearch::Entry entry = entries_.back();
  const GateSearch::Entry exit = gates_.twin_of(entry);
  entries_.pop_back();
  work_ += local_.append_way(refined_to_, anchor_of_gate(*exit.patch, exit.gate), path_);
  refined_to_ = anchor_of_gate(*entry.patch, entry.gate);
  return Stage::refining;
}

RoutePlanner::Stage RoutePlanner::start_smoothing() {
  const float cost = map_.patch_at(path_.front().spot).least_cost;
  smoother_.start(path_, std::all_of(path_.begin(), path_.end(), [&](const PathPoint& point) {
                    return map_.patch_at(point.spot).is_plain(cost);
                  }));
  return Stage::smoothing;
}

RoutePlanner::Stage RoutePlanner::finish_section() {
  for (const Smoother::Corner& corner : smoother_.corners().subspan(1)) {
    add_waypoint(corner.point.spot, corner.point.is_drop, corner.way.cost);
  }
  if (itinerary_.empty()) {
    if (last_.is_in_margin()) {
      add_course(last_.way_out().reversed(), 1, last_.anchor.spot);
    }
    route_.waypoints = waypoints_;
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
    waypoints_.resize(1);
    route_.length = route_.cost = 0;
    written_to_ = first_.spot;
  }
  add_course(pass, next.value_or(1), pass[0]);
  start_ = place_on_open_ground(map_, pass.back());
  return start_section();
}

void RoutePlanner::add_waypoint(const Spot& spot, bool is_drop, double cost) {
  const Lattice& lattice = map_.lattice;
  Vector place = lattice.place_of(spot);
  // An end that is where it was asked for keeps every bit of that.
  const Vector& asked = waypoints_.empty() ? start_position_ : goal_position_;
  if (lattice.distance(spot, lattice.spot_of(asked)) == 0) {
    place = asked;
  }
  waypoints_.push_back({to_world<double>(sole_at(map_, spot, place), up()), is_drop});
  route_.length += lattice.distance(std::exchange(written_to_, spot), spot);
  route_.cost += cost;
}

/// From one of its points on, at the cost of the open ground at one of its ends.
void RoutePlanner::add_course(const Course& course, std::size_t first, const Spot& open) {
  const double cost = map_.cost_in(cell_of(open.x), cell_of(open.y));
  for (std::size_t index = first; index < course.size(); ++index) {
    add_waypoint(course[index], false, map_.lattice.distance(written_to_, course[index]) * cost);
  }
}

}  // namespace terrain::detail::navigation
