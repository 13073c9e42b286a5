#include "navigation/routes/pass_flow.hpp"

#include "navigation/ground/clearance.hpp"
#include "navigation/walking/rehearsal.hpp"
#include "navigation/walking/straight_way.hpp"

namespace terrain::detail::navigation {
namespace {

/// Of a unit of length in a pass.
double cost_in_pass(const WalkMap& map, const Course& course) {
  return map.cost_in(cell_of(course[0].x), cell_of(course[0].y));
}

}  // namespace

void PassFlow::spread(const WalkMap& map, NodeSearch& search, const Spot& goal, float max_cost) {
  const std::span<const Pass> passes = map.passes.all();
  std::vector<Mouths> waiting;
  for (std::uint32_t index = 0; index < passes.size(); ++index) {
    const Pass& pass = passes[index];
    const auto is_near = [&](int end) {
      const double distance = map.lattice.distance(*end_of(map, pass, end), goal);
      return distance * map.least_cost() <= max_cost;
    };
    if (pass.is_usable() && map.passes.area_of(map, pass, 0) != map.passes.area_of(map, pass, 1) &&
        (is_near(0) || is_near(1))) {
      waiting.push_back(
          {index,
           {anchor_at(map, *end_of(map, pass, 0), 1), anchor_at(map, *end_of(map, pass, 1), 1)}});
    }
  }
  if (waiting.empty()) {
    return;
  }
  uses_.resize(passes.size());
  round_of_area_.resize(map.passes.area_count());
  for (std::uint32_t round = 1; start_round(map, search, max_cost, round, waiting); ++round) {
    while (search.advance(max_cost)) {
    }
  }
  // Of the passes that start at one node, the last is the cheapest.
  std::ranges::reverse(sources_);
  std::ranges::stable_sort(sources_, {}, &Source::first);
  std::vector<NodeSearch::Id> entrances(sources_.size());
  std::ranges::transform(sources_, entrances.begin(), &Source::first);
  led_ = search.reached_from(entrances);
}

/// Returns whether any pass leads on.
bool PassFlow::start_round(const WalkMap& map, NodeSearch& search, float max_cost,
                           std::uint32_t round, std::vector<Mouths>& waiting) {
  std::vector<Mouths> starting;
  std::erase_if(waiting, [&](const Mouths& mouths) {
    const std::array costs = {search.best_link(mouths.anchors[0]).second,
                              search.best_link(mouths.anchors[1]).second};
    const auto is_covered = [&](int end) {
      return costs[end] <= max_cost && costs[end] < infinity;
    };
    if (is_covered(0) != is_covered(1)) {
      const int entrance = int{is_covered(0)};
      uses_[mouths.pass] = {round, entrance, costs[1 - entrance]};
      starting.push_back(mouths);
    }
    return is_covered(0) || is_covered(1);
  });
  for (const auto& [index, anchors] : starting) {
    const Pass& pass = map.passes.all()[index];
    const Use& use = uses_[index];
    const Course course = course_of(map, pass, use.entrance);
    const Anchor& anchor = anchors[use.entrance];
    const double cost =
        use.cost_beyond + course.length_from(map.lattice, 0) * cost_in_pass(map, course);
    if (search.add_source(anchor, static_cast<float>(cost))) {
      sources_.emplace_back(search.best_link(anchor).first, index);
    }
    round_of_area_[map.passes.area_of(map, pass, use.entrance)] = round;
  }
  return !starting.empty();
}

std::optional<Spot> PassFlow::entrance_at(const WalkMap& map, NodeSearch::Id source) const {
  const auto found = std::ranges::lower_bound(sources_, source, {}, &Source::first);
  return found == sources_.end() || found->first != source
             ? std::nullopt
             : end_of(map, map.passes.all()[found->second], uses_[found->second].entrance);
}

std::optional<PassFlow::Step> PassFlow::step_at(const WalkMap& map, const NodeSearch& search,
                                                const Spot& spot) const {
  if (uses_.empty()) {
    return std::nullopt;
  }
  const Lattice& lattice = map.lattice;
  const double near = straying_in_radii * map.body.radius;
  const TileIndex patch = {cell_of(spot.x) >> patch_shift, cell_of(spot.y) >> patch_shift};
  std::optional<Step> best;
  std::uint32_t best_round = 0;
  map.passes.for_each_near(patch, [&](const Pass& pass) {
    const Use& use = uses_[&pass - map.passes.all().data()];
    const Spot start = pass.trail.start.spot();
    if (use.round == 0 || (best && use.round > best_round) ||
        std::max(std::abs(spot.x - start.x), std::abs(spot.y - start.y)) >
            pass.trail.step_count() + 2) {
      return;
    }
    const Course course = course_of(map, pass, use.entrance);
    const std::optional<std::size_t> next = course.next_from(lattice, spot, near);
    if (!next) {
      return;
    }
    const double rest = lattice.distance(spot, course[*next]) + course.length_from(lattice, *next);
    const double cost = use.cost_beyond + rest * cost_in_pass(map, course);
    if (lattice.distance(spot, course.back()) > near &&
        (!best || use.round < best_round || cost < best->cost)) {
      best = {course[*next], cost};
      best_round = use.round;
    }
  });
  // A pass may touch open ground that is nearer to the goal than its entrance is.
  return best && touches_area_before(map, search, spot, best_round) ? std::nullopt : best;
}

/// A follower that keeps to the very edge of open ground, or has just come to it, may be a little
/// short of it.
bool PassFlow::touches_area_before(const WalkMap& map, const NodeSearch& search, const Spot& spot,
                                   std::uint32_t round) const {
  bool touches = false;
  for_each_in({cell_of(spot.x) - 1, cell_of(spot.y) - 1, 3, 3}, [&](std::int32_t column,
                                                                    std::int32_t row) {
    const std::optional<Spot> open = nearest_clear_spot(map, column, row, spot);
    if (!touches && open &&
        map.lattice.distance(spot, *open) <= straying_in_radii * map.body.radius &&
        is_open(map, *open)) {
      const Anchor anchor = anchor_at(map, *open, 1);
      const std::optional<Passes::Area> area = area_of(map, anchor);
      touches = area && round_of_area_[*area] < round && search.best_link(anchor).second < infinity;
    }
  });
  return touches;
}

}  // namespace terrain::detail::navigation
