// A flow field is a finished search from the goal. A position's step is the farthest of the next
// few points on its node's way there that it can walk straight to.
#include "base/guarded.hpp"
#include "base/up_axis.hpp"
#include "navigation/routes/margin.hpp"
#include "navigation/routes/pass_flow.hpp"
#include "navigation/walking/rehearsal.hpp"
#include "navigation/walking/standing.hpp"
#include "navigation/walking/straight_way.hpp"

namespace terrain {

namespace navigation = detail::navigation;

namespace detail::navigation {
namespace {

/// How many points ahead a step looks: among cells, where their costs differ, and in a roadmap.
constexpr std::size_t points_ahead = 12;
constexpr std::size_t points_ahead_on_mixed_ground = 3;
constexpr std::size_t nodes_ahead = 6;

}  // namespace

class Flow final : Watcher {
 public:
  Flow(const WalkMap& map, const Place& goal, double max_cost)
      : map_(map), goal_(goal), max_cost_(max_cost), search_(map), watch_(map, *this) {
    if (goal.is_anchored()) {
      search_.reserve_nodes(max_cost < infinity ? 1 : map.patches().size());
      search_.start(goal.anchor, Heading::inwards, NodeSearch::Range::everywhere);
      const auto limit = static_cast<float>(std::min<double>(max_cost, infinity));
      while (search_.advance(limit)) {
      }
      passes_.spread(map, search_, goal.anchor.spot, limit);
      search_.finish();
    }
  }

  Answer<FlowStep> step_at(const AnyPosition& position) const {
    if (right_below_ == 0 || state_of(&map_) != Status::ok) {
      return Status::outdated;
    }
    const Vector from = to_z_up(position, map_.up());
    if (const Answer<Spot> floor = floor_at(map_, from); floor && !floor->is_raised()) {
      if (const std::optional<PassFlow::Step> step = step_on_a_trail(*floor)) {
        return step->cost <= max_cost_ ? Answer(step_to(from, {step->target}, step->cost))
                                       : Status::too_far;
      }
    }
    const Place place = place_at(from);
    if (place.status != Status::ok) {
      return place.status;
    }
    if (is_last_leg(place.spot)) {
      const double rest = map_.lattice.distance(place.spot, goal_.spot);
      FlowStep step = step_to(from, {goal_.spot}, rest);
      step.direction =
          rest <= arrival_distance(map_, goal_.is_in_margin()) ? Vec3(0, 0, 0) : step.direction;
      return step;
    }
    const auto [node, cost] = place.is_anchored() && goal_.is_anchored()
                                  ? search_.best_link(place.anchor)
                                  : std::pair(NodeSearch::none, infinity);
    if (cost >= right_below_ || cost > max_cost_) {
      return why_no_step_from(from);
    }
    if (has_seen_a_repair_ && passes_.leads(node)) {
      return Status::outdated;
    }
    const PathPoint target = target_from(place.anchor, node);
    // A node is open ground, though a spot that is as good as at it may not be.
    if (place.is_in_margin() && place.anchor.patch->roadmap && is_at(place.spot, target.spot)) {
      const Anchor there = anchor_at(map_, target.spot, 1, &search_);
      if (const NodeSearch::Id next = search_.best_link(there).first; next != NodeSearch::none) {
        return step_to(from, target_from(there, next), cost);
      }
    }
    // A way among props may lead through spots that are not open ground, so it goes on if it can.
    const bool must_leave_margin =
        place.is_in_margin() && !is_at(place.spot, place.anchor.spot) &&
        !(place.anchor.patch->roadmap && !target.is_drop &&
          rehearse(map_, place.spot, target.spot, Strictness::undeflected));
    return step_to(from, must_leave_margin ? PathPoint{next_on_way_out(place)} : target, cost);
  }

  std::size_t memory_bytes() const {
    return sizeof(*this) + search_.memory_bytes() + passes_.memory_bytes();
  }

 private:
  /// A way that is cheaper than any to the changed ground neither meets it nor can gain by it.
  void notice_repair(const ChangedPatches& changed) override {
    if (right_below_ == 0 || changed.are_all() || changed.are_near(goal_.spot, goal_.anchor.spot)) {
      right_below_ = 0;
      return;
    }
    right_below_ = std::min(right_below_, search_.least_cost_near(changed).value_or(infinity));
    search_.close_patches_near(changed);
    goal_.area = area_of(map_, goal_.anchor);
    has_seen_a_repair_ = true;
  }

  void notice_new_ground(const WalkMap* /*map*/) noexcept override { right_below_ = 0; }

  Status why_no_step_from(const Vector& from) const {
    const Status reach = check_reach(map_, find_place(map_, from, 1), goal_);
    const bool is_whole = right_below_ == infinity || right_below_ > max_cost_;
    return reach != Status::ok ? reach : is_whole ? Status::too_far : Status::outdated;
  }

  bool is_at(const Spot& spot, const Spot& target) const {
    return map_.lattice.distance(spot, target) <= straying_in_radii * map_.body.radius &&
           (!(spot.is_raised() || target.is_raised()) ||
            std::abs(sole_at(map_, spot).z - sole_at(map_, target).z) < map_.settings.height);
  }

  /// A way out of the margin may cross a pocket, from which the character has to go on.
  Place place_at(const Vector& position) const {
    Place place = find_anchor(map_, position, 1, &search_);
    if (place.status != Status::ok ||
        (place.is_anchored() && search_.best_link(place.anchor).second < infinity)) {
      return place;
    }
    place.area = area_of(map_, place.anchor);
    if (place.is_in_margin() || !place.area) {
      find_way_on(map_, place, goal_);
    }
    return place;
  }

  Spot next_on_way_out(const Place& place) const {
    const Course way = place.way_out();
    std::size_t next = 0;
    while (next + 1 < way.size() && is_at(place.spot, way[next])) {
      ++next;
    }
    return way[next];
  }

  /// On the goal's own trail, short of its last leg, or in a pass.
  std::optional<PassFlow::Step> step_on_a_trail(const Spot& spot) const {
    const Lattice& lattice = map_.lattice;
    if (goal_.trail) {
      const Course way = goal_.way_out().reversed();
      const std::optional<std::size_t> next =
          way.next_from(lattice, spot, straying_in_radii * map_.body.radius);
      if (next && *next + 1 < way.size() && !is_at(spot, goal_.spot)) {
        return {{way[*next], lattice.distance(spot, way[*next]) + way.length_from(lattice, *next)}};
      }
    }
    const std::optional<PassFlow::Step> step =
        has_seen_a_repair_ ? std::nullopt : passes_.step_at(map_, search_, spot);
    return step && !is_last_leg(spot) ? step : std::nullopt;
  }

  /// Whether a spot is at the goal, or on the straight way to it through the margin.
  bool is_last_leg(const Spot& spot) const {
    const Lattice& lattice = map_.lattice;
    const Spot open = goal_.trail ? goal_.trail->start.spot() : goal_.anchor.spot;
    if (is_at(spot, goal_.spot) || is_at(spot, open)) {
      return true;
    }
    if (lattice.distance(spot, goal_.spot) >= lattice.distance(open, goal_.spot)) {
      return false;
    }
    // A rehearsal may pass from one spot and fail from the next. So none is asked on the leg
    // itself, and none makes a short cut: it serves only a character that the leg has deflected.
    const double aside = lattice.distance(spot, lattice.nearest_on_way(open, goal_.spot, spot));
    const bool has_one_floor = !spot.is_raised() && !open.is_raised() && !goal_.spot.is_raised();
    return (has_one_floor && aside <= straying_in_radii * map_.body.radius) ||
           (aside <= map_.body.radius && rehearse(map_, spot, goal_.spot, Strictness::margin));
  }

  /// Whether one point is behind a character that can walk straight on to the next.
  bool has_passed(const Spot& spot, const Spot& point, const Spot& next) const {
    const Lattice& lattice = map_.lattice;
    const Vector here = lattice.place_of(spot);
    if (dot(horizontal(lattice.place_of(point) - here),
            horizontal(lattice.place_of(next) - here)) >= 0) {
      return false;
    }
    const double aside = lattice.distance(spot, lattice.nearest_on_way(point, next, spot));
    return judge_way(map_, spot, next).way ||
           (aside <= straying_in_radii * map_.body.radius && can_get(map_, spot, next));
  }

  PathPoint target_from(const Anchor& anchor, NodeSearch::Id node) const {
    const Patch& patch = *anchor.patch;
    const std::size_t wanted = patch.roadmap          ? nodes_ahead
                               : patch.has_one_cost() ? points_ahead
                                                      : points_ahead_on_mixed_ground;
    // The first of them can be walked to, and so can any that follows one where it is already.
    ShortList<PathPoint, points_ahead + 1> ahead;
    const auto add = [&](const Spot& spot, bool is_drop) {
      if (is_drop && !ahead.empty()) {
        return false;
      }
      if (is_at(anchor.spot, spot)) {
        ahead.shrink_to(0);
      } else {
        ahead.add({spot, is_drop});
      }
      return !is_drop && ahead.size() < wanted;
    };
    if (search_.trace(node, add)) {
      ahead.add({passes_.entrance_at(map_, search_.source_of(node)).value_or(goal_.anchor.spot)});
    }
    PathPoint last_resort = ahead[0];
    if (patch.roadmap) {
      // The nearest node may lead back by one that the character has passed on a long edge.
      for (std::size_t index = ahead.size() - 1; index > 1; --index) {
        if (has_passed(anchor.spot, ahead[index - 1].spot, ahead[index].spot)) {
          return ahead[index];
        }
      }
      // One that has just left the first by a short cut does not go back to it.
      if (ahead.size() > 2 && has_passed(anchor.spot, ahead[0].spot, ahead[2].spot)) {
        last_resort = ahead[2];
      }
      ahead.shrink_to(std::min<std::size_t>(ahead.size(), 2));
    }
    // A way that was rehearsed whole may fail from half-way along, at another pace.
    if (patch.roadmap && ahead.size() > 1 &&
        map_.lattice.distance(
            anchor.spot, map_.lattice.nearest_on_way(ahead[0].spot, ahead[1].spot, anchor.spot)) <=
            straying_in_radii * map_.body.radius) {
      return ahead[1];
    }
    // For that reason no short cut rests on a rehearsal: it would turn back there, over and over.
    for (std::size_t index = ahead.size() - 1; index > 0; index /= 2) {
      if (judge_way(map_, anchor.spot, ahead[index].spot).way) {
        return ahead[index];
      }
    }
    return last_resort;
  }

  FlowStep step_to(const Vector& from, const PathPoint& target, double cost) const {
    const Vector sole = sole_at(map_, target.spot);
    // A cell has one cost, which is none for the goal's, however wide that is.
    const double least =
        map_.lattice.distance(map_.lattice.spot_of(from), goal_.spot) * map_.least_cost();
    return {to_world<float>(unit(horizontal(sole - from)), map_.up()),
            {to_world<double>(sole, map_.up()), target.is_drop},
            std::max(cost, least)};
  }

  const WalkMap& map_;            ///< It may be gone once nothing is right.
  float right_below_ = infinity;  ///< The cost from which on repairs may have changed the ways.
  Place goal_;
  double max_cost_;
  NodeSearch search_;
  PassFlow passes_;
  bool has_seen_a_repair_ = false;  ///< Then the passes have other numbers, and are not used.
  Watch watch_;
};

}  // namespace detail::navigation

Result<FlowField> FlowField::build(const WalkableGround& ground, AnyPosition goal,
                                   double max_cost) noexcept {
  using namespace navigation;
  return detail::guarded([&]() -> Result<FlowField> {
    if (state_of(ground.map()) != Status::ok) {
      return detail::invalid_argument(
          "the walkable ground has been moved from, or its last repair failed");
    }
    if (!detail::is_finite(detail::to_z_up(goal, UpAxis::z))) {
      return detail::invalid_argument("a coordinate of the goal is NaN or infinite");
    }
    if (detail::is_nan(max_cost)) {
      return detail::invalid_argument("max_cost is NaN; give infinity for no limit");
    }
    if (max_cost < 0) {
      return detail::invalid_argument("max_cost must be 0 or more");
    }
    const WalkMap& map = *ground.map();
    const Place place = find_place(map, detail::to_z_up(goal, map.up()), Anchor::most_links);
    if (place.status != Status::ok) {
      return detail::invalid_argument("the character cannot stand at the goal (" +
                                      std::string(name_of(place.status)) +
                                      "); nearest_standing_place finds a goal where it can");
    }
    // The default is the largest double, since a fast-math host cannot pass infinity.
    const bool is_limited = max_cost < std::numeric_limits<float>::max();
    FlowField field(std::make_unique<Flow>(map, place, is_limited ? max_cost : HUGE_VAL));
    field.goal_ = {goal.x, goal.y, goal.z};
    return field;
  });
}

FlowField::FlowField(std::unique_ptr<navigation::Flow> flow) noexcept : flow_(std::move(flow)) {}
FlowField::FlowField(FlowField&& other) noexcept = default;
FlowField& FlowField::operator=(FlowField&& other) noexcept = default;
FlowField::~FlowField() = default;

Answer<FlowStep> FlowField::step_at(AnyPosition position) const noexcept {
  return flow_ ? flow_->step_at(position) : Status::invalid;
}

std::size_t FlowField::memory_bytes() const noexcept { return flow_ ? flow_->memory_bytes() : 0; }

}  // namespace terrain
