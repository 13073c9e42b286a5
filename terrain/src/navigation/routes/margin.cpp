#include "navigation/routes/margin.hpp"

#include "base/up_axis.hpp"
#include "navigation/ground/clearance.hpp"
#include "navigation/search/nearest_few.hpp"
#include "navigation/search/trail_search.hpp"
#include "navigation/walking/firm_ground.hpp"
#include "navigation/walking/rehearsal.hpp"
#include "navigation/walking/standing.hpp"
#include "navigation/walking/straight_way.hpp"
#include "terrain/proximity.hpp"

namespace terrain::detail::navigation {
namespace {

/// How far from a place its route may end, in radii.
constexpr double greatest_shortfall = 2;
/// How many spots of open ground are tried for a place in the margin.
constexpr std::size_t most_ways_out = 48;

/// The grid on which a footing is sought, in radii, and how many of its points are tried.
constexpr double footing_spacing = 1.0 / 4;
constexpr std::size_t most_footings = 32;

/// How far a walk from open ground into the margin keeps a sure footing, if that is near enough to
/// its end. Whether the controller holds a character on the corner of a steep face depends on its
/// pace, so no rehearsal can vouch for that.
std::optional<Spot> last_sure_footing(const WalkMap& map, const Spot& from, const Spot& to) {
  const double distance = map.lattice.distance(from, to);
  const double spacing = map.body.radius * arrival_in_radii;
  constexpr double most_samples = 256;
  const int count = static_cast<int>(std::min(distance / spacing, most_samples)) + 1;
  for (int sample = 1; sample <= count && !from.is_raised() && !to.is_raised(); ++sample) {
    const Spot spot = between(from, to, 1.0 * sample / count);
    const Vector place = map.lattice.place_of(spot);
    const Answer<Surface> rest = rest_at(map.terrain, place.x, place.y, map.settings.radius);
    if (!rest ||
        (!map.body.can_stand_on(to_z_up(rest->normal, map.up())) && !is_clear(map, spot))) {
      // A follower may overshoot by less than one sample.
      const Spot last = between(from, to, std::max(sample - 2.0, 0.0) / count);
      return map.lattice.distance(last, to) <= greatest_shortfall * map.body.radius
                 ? std::optional(last)
                 : std::nullopt;
    }
  }
  return to;
}

/// Once a steep face deflects a character, a small change of its pace can take it anywhere. So no
/// route sets out on such a walk.
bool can_get_to_footing(const WalkMap& map, const Spot& place, const Spot& footing,
                        Assurance assurance) {
  return can_get(map, place, footing, assurance,
                 assurance == Assurance::every_pace ? Strictness::undeflected : Strictness::margin);
}

/// Where a straight walk from sure ground to a place has to end, if the character can walk there
/// and back, and can get there from the place.
std::optional<Spot> approach(const WalkMap& map, const Spot& from, const Spot& place,
                             Assurance assurance) {
  const std::optional<Spot> footing = last_sure_footing(map, from, place);
  if (!footing || !(*footing == place || can_get_to_footing(map, place, *footing, assurance))) {
    return std::nullopt;
  }
  const bool leads_on = assurance == Assurance::every_pace
                            ? rehearse(map, *footing, from, Strictness::margin).has_value()
                            : can_get(map, *footing, from, assurance);
  return leads_on ? footing : std::nullopt;
}

/// Firm spots near a place, the nearest first. They lie on a fixed grid, so that a character which
/// heads for one, and asks again on its way, is offered the same.
class Footings {
 public:
  Footings(const WalkMap& map, const Spot& place, Assurance assurance)
      : map_(map), place_(place), assurance_(assurance) {
    const double step_x = footing_spacing * map.body.radius / map.lattice.pitch_x;
    const double step_y = footing_spacing * map.body.radius / map.lattice.pitch_y;
    const double column = std::round(place.x / step_x);
    const double row = std::round(place.y / step_y);
    constexpr int reach = static_cast<int>(greatest_shortfall / footing_spacing);
    for_each_in({-reach, -reach, 2 * reach + 1, 2 * reach + 1}, [&](int x, int y) {
      const Spot spot = {(column + x) * step_x, (row + y) * step_y};
      const double distance = map.lattice.distance(place, spot);
      if (distance <= greatest_shortfall * map.body.radius && is_firm(map, spot)) {
        spots_.offer(distance, spot);
      }
    });
  }

  /// The nearest that the character can get to, and from which a firm way leads on to a spot.
  std::optional<Spot> on_way_to(const Spot& onwards) {
    for (std::size_t index = 0; index < spots_.entries().size() && !onwards.is_raised(); ++index) {
      const Spot& spot = spots_.entries()[index].value;
      if (is_barred_[index] || !is_firm_way(map_, spot, onwards)) {
        continue;
      }
      is_barred_[index] = !can_get_to_footing(map_, place_, spot, assurance_);
      if (!is_barred_[index] && approach(map_, onwards, spot, assurance_) == spot) {
        return spot;
      }
    }
    return std::nullopt;
  }

 private:
  const WalkMap& map_;
  Spot place_;
  Assurance assurance_;
  NearestFew<Spot, most_footings> spots_;
  std::array<bool, most_footings> is_barred_ = {};
};

/// What is asked of a way out, and of its anchor.
struct Terms {
  /// Whether to look no further. Else a pocket with no way out is the last choice, if any will do.
  bool are_met_by(const WalkMap& map, const Place& place) const {
    return place.is_anchored() && (goal == nullptr ? place.area.has_value()
                                                   : check_reach(map, place, *goal) == Status::ok);
  }

  /// Where the way from a place to a spot on sure ground has its footing, if there is such a way.
  std::optional<Spot> footing_between(const WalkMap& map, const Spot& place,
                                      const Spot& sure) const {
    return footings != nullptr ? footings->on_way_to(sure) : approach(map, sure, place, assurance);
  }

  std::size_t most_links;
  Assurance assurance = Assurance::every_pace;
  const Place* goal = nullptr;   ///< If it must lead there.
  Footings* footings = nullptr;  ///< If it is to bend at one of them.
};

/// Spots around one in the margin that may be open ground.
NearestFew<Spot, most_ways_out> ways_out_of_margin(const WalkMap& map, const Spot& spot,
                                                   int reach) {
  const Lattice& lattice = map.lattice;
  NearestFew<Spot, most_ways_out> nearest;
  const Vector sole = sole_at(map, spot);
  const auto offer = [&](const Vector& place) {
    const Answer<Spot> floor = floor_at(map, {place.x, place.y, sole.z});
    if (floor && is_open(map, *floor)) {
      nearest.offer(lattice.distance(spot, *floor), *floor);
    }
  };

  const GridRect around = {cell_of(spot.x) - reach, cell_of(spot.y) - reach, 2 * reach + 1,
                           2 * reach + 1};
  for_each_in(around, [&](std::int32_t column, std::int32_t row) {
    if (const std::optional<Spot> clear = nearest_clear_spot(map, column, row, spot)) {
      offer(lattice.place_of(*clear));
    }
  });
  if (map.props() != nullptr && map.patch_at(spot).roadmap) {
    for (const double radii : {0.25, 1.0, 2.5}) {
      for_each_in({-1, -1, 3, 3}, [&](double x, double y) {
        offer(sole + unit({x, y, 0}) * (radii * map.body.radius));
      });
    }
  }
  return nearest;
}

void leave_straight(const WalkMap& map, Place& place, const Terms& terms, int reach) {
  const NearestFew<Spot, most_ways_out> ways_out = ways_out_of_margin(map, place.spot, reach);
  for (const auto& [distance, spot] : ways_out.entries()) {
    // Among props an anchor may take many rehearsals, so the one of the way there comes first.
    const std::optional<Spot> footing = terms.footing_between(map, place.spot, spot);
    const Anchor anchor = footing ? anchor_at(map, spot, terms.most_links) : Anchor{};
    if (anchor.link_count == 0) {
      continue;
    }
    const Place found = {Status::ok, place.spot, *footing, anchor, area_of(map, anchor)};
    const bool is_enough = terms.are_met_by(map, found);
    if (is_enough || !place.is_anchored()) {
      place = found;
    }
    if (is_enough) {
      return;
    }
  }
}

/// Looks for a trail from any vertex near a place to any open ground.
class TrailOut final : TrailSearch::Ends {
 public:
  TrailOut(const WalkMap& map, const Place& place, const Terms& terms)
      : map_(map),
        found_(place),
        takes_any_(!place.is_anchored() && terms.goal == nullptr),
        terms_(terms) {}

  std::optional<Place> find() {
    // One that is on its way may have left the cell from which it saw its trail.
    const int near = map_.lattice.halo + 1 + int{terms_.goal != nullptr};
    const int reach = std::min(near + Trail::most_steps, patch_mask);
    const Window window = {{cell_of(found_.spot.x) - reach, cell_of(found_.spot.y) - reach},
                           2 * reach + 1};
    WindowSet starts;
    for_each_in({reach - near, reach - near, 2 * near + 2, 2 * near + 2},
                [&](int column, int row) { starts.add(column, row); });
    WindowSet ends = window.corners_of(window.free_cells(map_));
    found_.trail = TrailSearch(map_, window, TrailSearch::Steps::firm).find(starts, ends, *this);
    return found_.trail ? std::optional(found_) : std::nullopt;
  }

 private:
  bool can_start(const Vertex& vertex) override {
    const std::optional<Spot> footing = terms_.footing_between(map_, found_.spot, vertex.spot());
    found_.footing = footing.value_or(found_.spot);
    // Unlike open ground, a vertex may have a wall beside it that stops the character short.
    return footing && can_get(map_, *footing, vertex.spot(), terms_.assurance);
  }

  bool can_end(const Vertex& vertex) override {
    for (int corner = 0; corner < 4; ++corner) {
      if (const std::optional<Spot> open = firm_way_into_cell(map_, vertex, corner)) {
        found_.anchor = anchor_at(map_, *open, terms_.most_links);
        found_.area = area_of(map_, found_.anchor);
        if (found_.anchor.link_count > 0 && (takes_any_ || terms_.are_met_by(map_, found_))) {
          return true;
        }
      }
    }
    return false;
  }

  const WalkMap& map_;
  Place found_;
  bool takes_any_;  ///< Even a pocket with no way out is better than what the place has.
  Terms terms_;
};

void leave_by_any_way(const WalkMap& map, Place& place, const Terms& terms) {
  // In cells. The foot of a wall is beside open ground, and a crease may lead well away from it.
  for (const int reach : {map.lattice.halo + 1, 3 * map.lattice.halo + 4}) {
    if (!terms.are_met_by(map, place)) {
      leave_straight(map, place, terms, reach);
    }
  }
  if (!terms.are_met_by(map, place) && !place.spot.is_raised()) {
    place = TrailOut(map, place, terms).find().value_or(place);
  }
}

/// Straight down from a perch on a steep face the character may slide, where it can walk aslant.
void leave_aslant(const WalkMap& map, Place& place, const Terms& terms) {
  if (!terms.are_met_by(map, place) && !place.spot.is_raised()) {
    Footings footings(map, place.spot, terms.assurance);
    leave_by_any_way(map, place, {terms.most_links, terms.assurance, terms.goal, &footings});
  }
}

}  // namespace

void leave_margin(const WalkMap& map, Place& place, std::size_t most_links) {
  leave_by_any_way(map, place, {most_links});
  if (!place.area && !is_firm(map, place.spot)) {
    leave_aslant(map, place, {most_links});
  }
}

void find_way_on(const WalkMap& map, Place& place, const Place& goal) {
  // A straight way that it is on comes before any bend, which could lead it back.
  for (const auto leave : {leave_by_any_way, leave_aslant}) {
    for (const Assurance assurance : {Assurance::every_pace, Assurance::some_pace}) {
      leave(map, place, {1, assurance, &goal});
    }
  }
}

}  // namespace terrain::detail::navigation
